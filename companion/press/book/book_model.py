"""The one model of the book, which every format sets.

Nothing private is left in it. Its strings are plain text, never markup of any format.
"""

from dataclasses import dataclass
from datetime import date

from companion.base.language import is_right_to_left
from companion.press.prose.prose_tree import Nodes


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
    remark: str = ""  # of lore: its kind
    mention: str = ""  # of lore: the `arg` of its mentions in the prose
    places: tuple[tuple[str, str], ...] = ()  # the id and the title of each section that has one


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
    night: date | None = None


@dataclass(frozen=True)
class Chapter:
    id: str  # wizard, journal or act-1, ending, spells, duelling, unfinished, failed, lore...
    title: str
    subtitle: str
    sections: tuple[Section, ...]

    @property
    def kind(self) -> str:
        return "journal" if self.id.startswith("act-") else self.id

    @property
    def full_title(self) -> str:
        return f"{self.title}: {self.subtitle}" if self.id.startswith("act-") else self.title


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
    colophon: Nodes  # may be empty
    files: dict[str, bytes]
    warnings: tuple[str, ...]
    own_title: str = ""  # the player's, which goes above `title`
    dedication: Nodes = ()
    only_mine: bool = False

    @property
    def name(self) -> str:
        return self.own_title or self.title

    @property
    def right_to_left(self) -> bool:
        """Whether it is bound on the right."""
        return is_right_to_left(self.language)
