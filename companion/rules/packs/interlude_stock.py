"""What the interludes need from a pack: written lines, the schools, and the duel's variants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from companion.rules.wizard import Person


@dataclass(frozen=True)
class School:
    id: str
    name: str
    spell: str
    beats: tuple[str, ...] = ()
    usual: bool = True  # whether a wizard knows it without a variant


@dataclass(frozen=True)
class Variant:
    """A change to one duellist, or to both. Several may be laid over each other."""

    id: str
    name: str
    rule: str
    tale: str = ""  # how the scene tells of it, after the duellist's name
    only: tuple[str, ...] = ()  # the schools to which the whole duel is kept
    adds: tuple[str, ...] = ()  # schools known besides the usual ones
    knows: int = 0  # how many of the usual schools are known, if not all
    speciality: tuple[int, ...] = ()  # the sides of the dice that one of them adds
    extra: tuple[int, ...] = ()  # the sides of the dice that every throw adds
    first_die: int = 0  # the sides of the first die, if it differs from the rest
    die: int = 0  # the sides of all the dice, if not six
    weapon: str = ""  # what is used by one who casts nothing
    takes_school: bool = False  # a round won costs the other the school just cast
    roleplay: str = ""  # what is asked for the role-playing die, if not the usual
    voice: str = ""  # the topic under which the lines of one who casts nothing are kept


@dataclass(frozen=True)
class Invention:
    """A new spell that a rival may name and describe."""

    name: str
    text: str


class Stock(Protocol):
    @property
    def schools(self) -> Mapping[str, School]: ...

    @property
    def variants(self) -> Mapping[str, Variant]: ...

    def inventions(self, school: str) -> Sequence[Invention]: ...

    def lines(self, topic: str) -> Sequence[str]:
        """The lines on a topic such as `bluff.boast`. There is at least one."""

    def themes(self, line: str) -> tuple[str, ...]:
        """What a player may veil in a line, or in the text of an invention."""

    def fill(self, line: str, names: Mapping[str, str | Person]) -> str:
        """A line with the names filled in."""
