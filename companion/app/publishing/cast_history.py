"""The cast as it began, who joined it later, and what became of everyone."""

from collections.abc import Iterator

from companion.press.book.manuscript import CastMember, Fate
from companion.rules.engine.cards import SUITS
from companion.rules.engine.english import opening
from companion.rules.grimoire.state import State
from companion.rules.grimoire.view import View
from companion.rules.wizard import Person, role


class CastHistory:
    def __init__(self, state: State, table: View) -> None:
        """`table` is the public view of `state`, and gives every name."""
        self._table = table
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

    def fates(self) -> Iterator[Fate]:
        table = self._table
        present = {person.id: suit for suit, person in table.slots.items() if person}
        outcomes = {arc.person: arc.outcome for arc in table.arcs if arc.outcome}
        for person in {p.id: p for held in self._holders.values() for p in held}.values():
            suit = present.get(person.id)
            usual = f"still a {role(suit)}" if suit else "went out of the story"
            yield Fate(person.name or "Someone", f"{opening(outcomes.get(person.id, usual))}.")
