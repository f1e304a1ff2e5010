"""The one model of the book, which every format sets.

Nothing private is left in it. Its strings are plain text, never markup of any format.
"""

from dataclasses import dataclass
from typing import Literal

from companion.press.prose_tree import Nodes


@dataclass(frozen=True)
class PrintedEntry:
    """One entry."""

    title: str = ""  # a heading that belongs to the story
    label: str = ""  # one that belongs to the mechanics
    scene: tuple[str, ...] = ()  # the paragraphs in which the game tells of a brunch or a duel
    prompt: str = ""
    notes: tuple[str, ...] = ()
    prose: Nodes = ()
    glyph: str = ""  # a key of Book.files, as are all pictures
    spell: str = ""  # the id of the spell that it announces
    waiting: bool = False
    opens: bool = False  # it holds a section's first prose

    @property
    def written(self) -> bool:
        """Whether it has text for notes to stand beside."""
        return bool(self.prose or self.prompt or self.scene or (self.title and not self.spell))


@dataclass(frozen=True)
class Fact:
    name: str
    text: Nodes
    suit: str = ""  # a suit's sign


@dataclass(frozen=True)
class Plate:
    """What is shown of a spell beside its prose."""

    glyph: str
    cards: tuple[str, ...]
    incantation: str


@dataclass(frozen=True)
class Section:
    """A night, a spell, or a list of facts."""

    id: str
    title: str = ""
    subtitle: str = ""
    passages: tuple[PrintedEntry, ...] = ()
    facts: tuple[Fact, ...] = ()
    plate: Plate | None = None


@dataclass(frozen=True)
class Chapter:
    id: Literal["wizard", "journal", "spells", "unfinished", "failed", "ending", "appendix"]
    title: str
    subtitle: str
    sections: tuple[Section, ...]


@dataclass(frozen=True)
class BookModel:
    id: str
    title: str
    wizard: str
    goal: str
    reputation: str
    dates: str
    language: str
    seal: str
    chapters: tuple[Chapter, ...]
    colophon: Nodes
    files: dict[str, bytes]
    warnings: tuple[str, ...]
