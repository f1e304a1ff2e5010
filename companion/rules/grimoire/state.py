"""The whole state of a game of GRIMOIRE. Its fields are stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from companion.rules.bluff.state import BluffState, Reputation
from companion.rules.duel.state import DuelSpell, DuelState
from companion.rules.engine.cards import FACES, SUITS, Card, suit
from companion.rules.grimoire.entity import Entity, Relationship
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story_state import CALM_TURNS, LAST_ACT, Recall, Story
from companion.rules.packs.consequence import Consequence
from companion.rules.packs.pack import OpenPage
from companion.rules.packs.venue import Venue
from companion.rules.ruleset import Ruleset
from companion.rules.wizard import Person, Wizard

Ending = Literal["win", "wounds", "corruption", "omens", "duel", "retired", "working"]


@dataclass(frozen=True)
class Asking:
    """The prompt being answered, copied here so that an edit to the pack cannot change it."""

    id: str
    table: str
    heading: str
    text: str
    card: Card = ""
    spell: int = 0
    consequences: tuple[Consequence, ...] = ()  # one is left once the player has chosen
    friend: str = ""  # the suits of the slots whose people the prompt means
    foe: str = ""
    optional: bool = False
    stranger: bool = False
    duel: bool = False
    neutral: bool = False
    themes: tuple[str, ...] = ()

    # In a located game
    roles: Mapping[str, str] = field(default_factory=dict)  # the id of the entity in each
    gives: str = ""
    ask: str = ""
    suit: str = ""  # of the arc or the value that it is about
    recalls: tuple[Recall, ...] = ()
    arrives: bool = False  # it is written as a Quest's last stop
    people: Mapping[str, str] = field(default_factory=dict)  # the id of its `friend` and `foe`
    named: tuple[str, ...] = ()  # the ids of everyone and everything that it speaks of
    owed_to: str = ""  # the id of whoever is owed the promise that it gives
    occasion: Step | None = None  # for which it was dealt, less the heading

    # Of a trial
    natures: tuple[str, ...] = ()  # for which it calls; with none, any spell serves
    presses: bool = False  # on a spell's limit
    together: bool = False  # it takes two spells
    ways: tuple[Consequence, ...] = ()  # what comes of a spell that serves, and of one forced


@dataclass(frozen=True)
class State:
    rules: Ruleset
    wizard: Wizard
    seed: int
    kind: Literal["grimoire"] = "grimoire"
    paper: bool = False
    pack: str = ""  # the folder of the player's own pack
    book: str = ""  # empty for any of the bundled books
    ancestor: str = ""  # the wizard whose journal is the book

    # Shuffles are counted apart, so that no choice in the story can change the next card.
    shuffles: int = 0
    rolls: int = 0

    turn: int = 1
    coin: int = 0
    wounds: int = 0
    corruption: int = 0
    omens: int = 0
    ending: Ending | None = None

    deck: tuple[Card, ...] = ()  # top first; in paper play the order means nothing
    faces: tuple[Card, ...] = ()
    under: tuple[Card, ...] = ()  # failed faces, put under the face deck in this order
    hand: tuple[Card, ...] = ()
    discard: tuple[Card, ...] = ()
    removed: tuple[Card, ...] = ()
    spells: tuple[Spell, ...] = ()
    finished: tuple[Spell, ...] = ()  # complete or failed

    entities: Mapping[str, Entity] = field(default_factory=dict)  # by their ids
    entities_made: int = 0
    cast: tuple[Relationship, ...] = ()  # at most one for each suit
    departures: tuple[Relationship, ...] = ()  # in the order in which they ended

    asked: tuple[str, ...] = ()
    spent: tuple[str, ...] = ()  # as `quest:7H`: the card has no prompt left in that table
    agenda: tuple[Step, ...] = ()
    asking: Asking | None = None
    leaf: OpenPage | None = None  # the page of the book, while words of power are being chosen

    interlude: BluffState | DuelState | None = None
    interludes: int = 0  # how many have been begun
    brunched: int = -1  # how many spells were finished at the last brunch
    school: str = ""  # the wizard's, as told at the first brunch
    reputation: Reputation = field(default_factory=Reputation)
    duelled: tuple[str, ...] = ()  # the suits of the present foes that have been called out
    habits: tuple[str, ...] = ()  # the schools that the wizard has lately cast in duels

    notes: tuple[str, ...] = ()  # what has happened since the last entry
    sketch: Spell | None = None  # a spell whose glyph has changed, for the next entry to show
    introduced: bool = False  # whether the wizard's own record is in the journal
    written: bool = False  # whether the player has written anything

    story: Story | None = None  # None in the classic game
    paper_dice: bool = False
    duel_spells: tuple[DuelSpell, ...] = ()

    def changed(self, **changes: Any) -> "State":
        """As `dataclasses.replace`, which would take half of the simulator's time."""
        assert changes.keys() <= _FIELDS, changes
        values = vars(self) | changes
        if "entities" in changes or "cast" in changes:  # or else what is cached still holds
            values.pop("slots", None)
            values.pop("lore", None)
        state = object.__new__(State)
        object.__setattr__(state, "__dict__", values)
        return state

    @cached_property
    def slots(self) -> Mapping[str, Person | None]:
        """Who is in each, by its suit."""
        return dict.fromkeys(SUITS) | {each.suit: self._person_in(each) for each in self.cast}

    @property
    def present(self) -> Mapping[str, Person]:
        """Those in the slots who are here."""
        return {suit: who for suit, who in self.slots.items() if who and not who.condition}

    @property
    def departed(self) -> tuple[Person, ...]:
        return tuple(map(self._person_in, self.departures))

    def _person_in(self, relationship: Relationship) -> Person:
        entity = self.entities[relationship.person]
        return Person(
            entity.name, entity.pronouns, relationship.fragment, entity.id, entity.condition
        )

    def times_vacated(self, suit: str) -> int:
        return sum(each.suit == suit for each in self.departures)

    def is_in_cast(self, entity: Entity) -> bool:
        return any(each.person == entity.id for each in self.cast)

    def was_ever_in_cast(self, entity: Entity) -> bool:
        return any(each.person == entity.id for each in (*self.cast, *self.departures))

    @cached_property
    def lore(self) -> tuple[Entity, ...]:
        """Oldest first."""
        listed = (each for each in self.entities.values() if each.is_lore)
        return tuple(sorted(listed, key=lambda each: int(each.id)))

    @property
    def venue(self) -> Venue:
        return (self.story and self.story.setting.venue) or Venue()

    @property
    def calm(self) -> bool:
        """[House] A located game has no omen in its first turns, or in its last."""
        story = self.story
        return bool(story and (self.turn <= CALM_TURNS or story.last_turn or story.working))

    @property
    def winning_faces(self) -> list[Card]:
        """Those of which any one would achieve the goal."""
        return [face for face in FACES if face not in self.goal and self.would_win(Spell(face))]

    @property
    def may_call_working(self) -> bool:
        story = self.story
        is_time = story and story.act == LAST_ACT and not (story.working or self.ending)
        return bool(is_time and self.goal and self.winning_faces)

    @property
    def is_last_turn(self) -> bool:
        return bool(self.story and self.story.last_turn == self.turn)

    def cost(self, action: str) -> int:
        return 0 if action == "quest" and self.is_last_turn else self.rules.cost(action)

    @property
    def goal(self) -> tuple[Card, ...]:
        """The goal set."""
        return tuple(spell.face for spell in self.completed)

    def spell(self, number: int) -> Spell:
        return next(s for s in self.spells + self.finished if s.number == number)

    def spell_of(self, face: Card) -> Spell:
        return next(s for s in self.spells if s.face == face)

    @property
    def completed(self) -> list[Spell]:
        """The finished spells that did not fail."""
        return [spell for spell in self.finished if spell.fate == "complete"]

    @property
    def castable(self) -> list[Spell]:
        return [spell for spell in self.completed if not spell.given_up]

    def would_win(self, spell: Spell) -> bool:
        """Whether finishing this open spell would achieve the goal."""
        of_suit = sum(suit(face) == suit(spell.face) for face in self.goal)
        return of_suit + 1 >= self.rules.faces_to_win

    def is_spent(self, table: str, card: Card) -> bool:
        return f"{table}:{card}" in self.spent


_FIELDS = State.__dataclass_fields__.keys()
