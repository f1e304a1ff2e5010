"""What a located game remembers. The fields are the stored format: only add to them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from companion.rules.added_fields import ADDED

LoreKind = Literal["person", "place", "thing", "promise", "spell", "other"]
LORE_KINDS: tuple[LoreKind, ...] = get_args(LoreKind)
Origin = Literal["named", "added", "link", "cast", "heir"]

CALM_TURNS = 3  # at the start, in which a joker is no omen


@dataclass(frozen=True)
class Lore:
    """Something that the player has named. What they wrote of it stays on the page."""

    number: int
    name: str
    kind: LoreKind
    origin: Origin
    turn: int  # on which it was named
    seen: int  # and on which it last came back
    prompt: str = ""  # the id of the prompt that gave it
    part: str = ""  # `home` or `treasure`, from the opening
    mark: str = ""  # a word for what the story has done to it, such as `watched`
    aliases: tuple[str, ...] = ()  # its earlier names, and those joined to it
    lost: bool = False
    pinned: bool = False  # it comes back before any other
    retired: bool = False  # it never does
    # The words of its names that were taken from an entry, and how each was spelt there. It is
    # known only by those that still stand in public. None if that has not been recorded.
    taken: Mapping[str, str] | None = field(default=None, metadata=ADDED)

    @property
    def addressed(self) -> str:
        """Its name as the game says it: `my ring` is `your ring`, unless it is inherited."""
        first, space, rest = self.name.partition(" ")
        whose = "the last wizard's" if self.origin == "heir" else "your"
        return f"{whose} {rest}" if space and first.lower() in ("my", "our") else self.name

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)


@dataclass(frozen=True)
class Arc:
    """How far one relationship has come."""

    id: str
    suit: str
    tenure: int  # how many had left the slot before this person came to it
    name: str
    beats: int = 0
    length: int = 5
    turn: int = 0  # of the last beat
    outcome: str = ""  # how it closed, to follow the name: `left by the river gate`


@dataclass(frozen=True)
class DueBeat:
    """A beat that waits to take the place of a plain prompt."""

    kind: Literal["trial", "friend", "foe", "value"]
    turn: int  # the earliest
    suit: str = ""  # empty for whichever friend or foe has most to say


@dataclass(frozen=True)
class Setting:
    """What a game keeps of its location, so that it can go on if the files are changed or gone."""

    id: str
    name: str
    threat: str
    acts: tuple[str, ...]
    folder: str = ""  # of a player's own


@dataclass(frozen=True)
class Story:
    setting: Setting
    first_values: Mapping[str, str]  # by suit
    ancestor_game: str = ""
    act: int = 1
    arcs: tuple[Arc, ...] = ()
    flags: tuple[str, ...] = ()  # set by what the player chose
    due: tuple[DueBeat, ...] = ()
    debt: int = 0
    last_turn: int = 0  # once the last omen has come
    milestones: int = 0
    spells_cast: tuple[int, ...] = ()
    tested: tuple[str, ...] = ()  # the suits whose values have been, and `corruption`
    departure: str = ""  # the id of the prompt with which the present Quest set out

    # The rhythm of the prompts
    dealt: int = 0
    namings: int = 0
    remembering: int = 0  # how many in a row have held something of the player's
    plot_turn: int = 0  # when the goal or the threat was last spoken of
    beat_turn: int = 0
    consort_turn: int = 0
    stranger_turn: int = 0
    spells_noted: int = 0

    boast: str = field(default="", metadata=ADDED)  # still to be proved, as `KEY:two orcs`
    seconds: tuple[str, ...] = field(default=(), metadata=ADDED)  # friends who have stood as one
