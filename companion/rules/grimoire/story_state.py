"""What a located game remembers. The fields are stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from companion.rules.packs.venue import Venue

CALM_TURNS = 3  # at the start, in which a joker is no omen
LAST_ACT = 3
THREAT_RETURNS = "heir:threat-returns"  # a flag: the ancestor lived in this location too


@dataclass(frozen=True)
class Recall:
    """Something of which the player is reminded, in their own words, under a prompt."""

    kind: Literal["lore", "spell", "limit", "arc", "boast", "goal"]
    id: str  # an entity's id, a spell's number, an arc's id, or the key of a boast's entry
    victims: str = ""  # of a boast, as `two orcs`


@dataclass(frozen=True)
class Arc:
    """How far one relationship has come."""

    id: str
    suit: str
    person: str  # the id of an entity
    beats: int = 0
    length: int = 5
    turn: int = 0  # of the last beat
    outcome: str = ""  # how it closed, to follow the name: `left by the river gate`
    cut: bool = False  # it closed before its time, because its person had died or left
    set_aside: bool = False  # a beat was passed, so no later one can build on it


@dataclass(frozen=True)
class DueBeat:
    """A beat that waits to take the place of a plain prompt."""

    kind: Literal["trial", "friend", "foe", "value"]
    turn: int  # the earliest
    suit: str = ""  # empty for whichever friend or foe has most to say


PriceKind = Literal["spell", "value", "treasure", "friend"]


@dataclass(frozen=True)
class Paid:
    """Something that was given up in the last working."""

    kind: PriceKind
    what: str  # a spell's number, a value, or an entity's id


@dataclass(frozen=True)
class Working:
    """The last working, once it has been called."""

    face: str  # of the spell that would win
    draws: int  # still to come
    treasure: str = ""  # its id, if it may be given up
    paid: tuple[Paid, ...] = ()


@dataclass(frozen=True)
class Setting:
    """What a game keeps of its location, so that it can go on if the files are changed or gone."""

    id: str
    name: str
    threat: str
    acts: tuple[str, ...]
    folder: str = ""  # of a player's own
    venue: Venue | None = None  # of brunch, if it has its own
    voice: str = ""  # of the shared prompts that it is dealt
    facts: Mapping[str, str] = field(default_factory=dict)  # those of `WORLD_FACTS` that it has
    pronouns: Mapping[str, str] = field(default_factory=dict)  # of `threat` and `power`


@dataclass(frozen=True)
class Story:
    setting: Setting
    first_values: Mapping[str, str]  # by suit
    ancestor_game: str = ""
    goal: str | None = None  # its id: empty for a goal of the player's own, None until looked up
    act: int = 1
    arcs: tuple[Arc, ...] = ()
    flags: tuple[str, ...] = ()  # set by what the player chose, and `THREAT_RETURNS`
    passed: tuple[str, ...] = ()  # the ids of the prompts from which nothing may follow
    due: tuple[DueBeat, ...] = ()
    debt: int = 0
    last_turn: int = 0  # once the last omen has come
    milestones: int = 0
    goal_asked: bool = False  # whether the player has been asked for its parts
    working_offered: bool = False
    working: Working | None = None
    spells_cast: tuple[int, ...] = ()
    tested: tuple[str, ...] = ()  # the suits whose values have been, and `corruption`
    departure: str = ""  # the id of the prompt with which the present Quest set out
    met: tuple[str, ...] = ()  # those of `WORLD_ROLES` that have joined the lore

    # The rhythm of the prompts
    dealt: int = 0
    namings: int = 0
    heard: Mapping[str, int] = field(default_factory=dict)  # `dealt`, at each world fact's last use
    remembering: int = 0  # how many in a row have held something of the player's
    plot_turn: int = 0  # when the goal or the threat was last spoken of
    part_turn: int = 0  # and any of the goal's parts
    hurry_turn: int = 0  # of the last omen, or the start of the last act
    trial_turn: int = 0
    beat_turn: int = 0
    consort_turn: int = 0
    stranger_turn: int = 0
    spells_noted: int = 0

    boast: Recall | None = None  # one that is still to be proved
    brunch: tuple[str, ...] = ()  # what happened at the last one: some of `storylet.AT_BRUNCH`
    seconds: tuple[str, ...] = ()  # the ids of the friends who have stood as one
