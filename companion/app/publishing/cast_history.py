"""The cast as it began, who joined it later, and what became of everyone."""

from collections.abc import Iterable, Iterator, Sequence

from companion.app.lore.telling_sentences import reminder
from companion.base.prose.inline import plain
from companion.journal.entries.entry import Entry
from companion.press.book.manuscript import CastMember, Fate
from companion.rules.engine.cards import SUITS
from companion.rules.engine.english import opening
from companion.rules.grimoire.entity import Entity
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

    def fates(self, lore: Iterable[Entity], entries: Sequence[Entry]) -> Iterator[Fate]:
        """Of each person in the `lore` of whom the game or these entries have something to tell."""
        outcomes = {arc.person: arc.outcome for arc in self._table.arcs if arc.outcome}
        for each in (each for each in lore if each.kind == "person"):
            last = reminder(each, entries)
            outcome = f"{opening(outcomes[each.id])}." if each.id in outcomes else ""
            if last or outcome:
                yield Fate(each.name, outcome, plain(last))
