"""Work through one answer: the state so far, and the events that explain it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from companion.rules.engine import cards
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.cards import Card
from companion.rules.engine.chance import Chance
from companion.rules.engine.protocol import HEADING_SEPARATOR, EntryHead, Event
from companion.rules.grimoire.entry import GrimoireEntry
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story_state import Story
from companion.rules.packs.pack import Pack
from companion.rules.wizard import role

T = TypeVar("T")

COUNTERS = {"coin": "Coin", "wounds": "Wound", "corruption": "Corruption"}


def amount(counter: str, change: int) -> str:
    """`+1 Wound`, `−2 Coin`"""
    plural = "s" if counter == "wounds" and abs(change) != 1 else ""
    return f"{'+' if change > 0 else '−'}{abs(change)} {COUNTERS[counter]}{plural}"


def without(pile: tuple[T, ...], item: T) -> tuple[T, ...]:
    at = pile.index(item)
    return pile[:at] + pile[at + 1 :]


class Move:
    """One answer being worked out. Steps change its `state` and add to its `events`."""

    def __init__(self, state: State, pack: Pack) -> None:
        self.before = state
        self.state = state
        self.pack = pack
        self.events: list[Event] = []

    def set(self, **changes: Any) -> None:
        self.state = self.state.changed(**changes)

    def then(self, *steps: Step) -> None:
        """Do these steps next, before those already planned."""
        self.set(agenda=steps + self.state.agenda)

    def tell(self, event: str, text: str = "", /, **data: Any) -> None:
        """Add an event, with the sentence that the player is shown, if any."""
        self.events.append(Event(event, text, data))

    def note(self, event: str, text: str, /, **data: Any) -> None:
        """Tell of something, and keep it for the next entry in the journal."""
        self.tell(event, text, **data)
        self.set(notes=(*self.state.notes, text))

    def roll(self, limit: int) -> int:
        roll = Chance(self.state.seed, self.state.rolls).below(limit)
        self.set(rolls=self.state.rolls + 1)
        return roll

    def choose(self, items: Sequence[T]) -> T:
        return items[self.roll(len(items))]

    def shuffled(self, pile: Iterable[Card]) -> tuple[Card, ...]:
        if self.state.paper:
            return tuple(sorted(pile))
        chance = Chance(f"{self.state.seed}:shuffle:{self.state.shuffles}")
        self.set(shuffles=self.state.shuffles + 1)
        return chance.shuffled(sorted(pile))

    def count(self, counter: str, change: int, why: str = "") -> None:
        """Change Coin, Wounds or Corruption. [House] A counter stops at 0."""
        before = getattr(self.state, counter)
        if counter == "coin" and self.state.story:
            change = self._after_debt(change, why)
        after = max(0, before + change)
        if after != before:
            self.set(**{counter: after})
            text = f"{why}{': ' if why else ''}{amount(counter, after - before)}, now {after}."
            self.note(counter, text, change=after - before, total=after)

    def _after_debt(self, change: int, why: str) -> int:
        """Update the debt for a change of Coin, and return the change that is left for the purse.

        [House] In a located game what cannot be paid is owed, and earnings repay it first.
        """
        owed = self.story.debt
        debt = max(0, owed - self.state.coin - change) if change < 0 or owed else 0
        if debt != owed:
            self.set_story(debt=debt)
            what = f"You owe {debt} Coin" if debt else "Your debt is paid"
            text = f"{why}: {what[0].lower()}{what[1:]}." if why else f"{what}."
            self.note("debt", text, change=debt - owed, total=debt)
        return change + debt - owed

    @property
    def story(self) -> Story:
        assert self.state.story is not None
        return self.state.story

    def surely_present(self) -> list[str]:
        """The suits of those who are here, unless the player's writing hints otherwise."""
        state = self.state
        if not state.story:
            return list(state.present)
        people = ((suit, state.entities[who.id]) for suit, who in state.present.items())
        return [suit for suit, person in people if not self.pack.in_doubt(person)]

    def set_story(self, **changes: Any) -> None:
        """Change the story."""
        self.set(story=replace(self.story, **changes))

    def discard(self, *lost: Card, source: str) -> None:
        """Put cards on the discard pile. They come from the `hand`, or from a `spell`."""
        if lost:
            hand = tuple(card for card in self.state.hand if card not in lost)
            self.set(hand=hand, discard=self.state.discard + lost)
            self.tell("discarded", cards=list(lost), source=source)

    def revise(self, spell: Spell, **changes: Any) -> Spell:
        """Change an open spell."""
        new = replace(spell, **changes)
        self.set(spells=tuple(new if s.number == new.number else s for s in self.state.spells))
        return new

    def heading(self, *parts: str) -> str:
        return HEADING_SEPARATOR.join((f"Turn {self.state.turn}", *filter(None, parts)))

    def enter(self, entry: EntryHead) -> None:
        """Add an entry to the journal, with all that has happened since the last."""
        state = self.state
        if not state.introduced:
            self.events.append(Event("entry", entry=introduction(self.before)))
        if state.story:
            entry = replace(entry, about={"act": state.story.act, **entry.about})
        now: dict[str, Any] = {"turn": state.turn, "notes": state.notes, "sketch": state.sketch}
        entry = GrimoireEntry(**vars(entry) | now)
        self.events.append(Event("entry", entry=entry))
        self.set(notes=(), sketch=None, introduced=True)


def introduction(state: State) -> EntryHead:
    """The opening entry, which records the wizard, their values and their cast."""
    wizard = state.wizard
    where = f" · {state.story.setting.name}" if state.story else ""
    notes = [f"{wizard.name} ({wizard.pronouns}){where}. The goal: {wizard.goal}"]
    for suit in cards.SUITS:
        line = f"{cards.SUIT_SIGNS[suit]} {wizard.values[suit]}."
        if person := state.slots[suit]:
            line += f" A {role(suit)}, {person.name} ({person.pronouns}). {person.fragment}"
        notes.append(line.strip())
    return EntryHead("wizard", "The wizard", state.turn, notes=tuple(notes))


# What a step does: it asks a question, or happens by itself.
Steps = dict[str, DecisionStep[State, Move, Step] | Callable[[Move, Step], None]]
