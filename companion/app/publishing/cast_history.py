"""The cast as it began, and who joined it later."""

from companion.press.book.manuscript import CastMember
from companion.rules.engine.cards import SUITS
from companion.rules.grimoire.state import State
from companion.rules.grimoire.view import View
from companion.rules.wizard import Person, role


class CastHistory:
    def __init__(self, state: State, table: View) -> None:
        """`table` is the public view of `state`, and gives every name."""
        self._holders: dict[str, list[Person]] = {suit: [] for suit in SUITS}  # in their order
        for relationship, person in zip(state.departures, table.departed, strict=True):
            self._holders[relationship.suit].append(person)
        for suit, holder in table.slots.items():
            self._holders[suit] += [holder] if holder else []

    def member(self, then: State, suit: str) -> CastMember | None:
        """Who held a slot in an earlier state, under the name that they have now."""
        earlier = sum(each.suit == suit for each in then.departures)
        if not then.slots[suit] or earlier >= len(self._holders[suit]):
            return None
        person = self._holders[suit][earlier]
        return CastMember(person.name or "Someone", f"A {role(suit)}", person.fragment, suit)
