"""The one model of the book, which every format renders.

Nothing private is left in it. Its strings are plain text, never markup of any format.
Whatever a format needs to know is a field or a property here: none takes a title or an id to
pieces. The Typst templates get both, as JSON.
"""

from dataclasses import dataclass
from datetime import date

from companion.base.language import is_right_to_left
from companion.press.prose.prose_tree import Node, Nodes, walk
from companion.rules.engine.protocol import HEADING_SEPARATOR


@dataclass(frozen=True)
class PrintedEntry:
    """One entry of the journal, with only the parts that this book prints."""

    title: str = ""  # a heading that belongs to the story
    label_parts: tuple[str, ...] = ()  # a heading of the mechanics: `Turn 3`, `Quest`, `10♦`
    scene: tuple[str, ...] = ()  # the paragraphs in which the game tells of a brunch or a duel
    prompt: str = ""
    prompt_mentions: tuple[str, ...] = ()  # the `mention` of each fact that the prompt names
    notes: tuple[str, ...] = ()  # the game's record of cards and costs, for the margin
    prose: Nodes = ()
    postscript: str = ""  # a line of the game's, after the prose
    glyph: str = ""  # a key of BookModel.files, as are all pictures
    spell_id: str = ""  # the section of the finished spell that it announces
    unanswered: bool = False
    large_initial: bool = False  # its first letter is enlarged, since it begins a section
    in_scene: bool = False  # of a duel or a brunch, where the game's lines run into the player's
    id: str = ""  # of the journal's entry

    @property
    def label(self) -> str:
        return HEADING_SEPARATOR.join(self.label_parts)

    @property
    def has_page_footnotes(self) -> bool:
        """Whether it has notes that `footnotes` has moved to the foot of the page."""
        return any(isinstance(node, Node) and node.kind == "at_foot" for node in walk(self.prose))

    @property
    def has_text(self) -> bool:
        """Whether it has text for notes to stand beside."""
        return bool(self.prose or self.prompt or self.scene or (self.title and not self.spell_id))


@dataclass(frozen=True)
class Fact:
    """An item in a list: a value, one of the cast, a detail of a spell, or a piece of lore."""

    name: str
    text: Nodes
    suit: str = ""  # a suit's sign
    lore_kind: str = ""  # person, place, thing, promise or spell; empty if it is not printed
    mention: str = ""  # of lore: the `arg` of its mentions in the prose
    places: tuple[tuple[str, str], ...] = ()  # the id and the title of each section that has one


@dataclass(frozen=True)
class PrintedCard:
    rank: str  # as on the card: `10`, `Q`
    suit: str  # its sign
    red: bool


@dataclass(frozen=True)
class SpellArt:
    """What is shown of a spell beside its prose."""

    glyph: str
    cards: tuple[PrintedCard, ...]
    incantation: str


@dataclass(frozen=True)
class Section:
    """A night, a spell, or a list of facts."""

    # night, last, spell or duelling; note, goal, values, cast, preface or essay; fates, chart
    # or names; undone, earlier or loose
    kind: str
    id: str  # what a link to it names
    title: str = ""
    subtitle: str = ""
    entries: tuple[PrintedEntry, ...] = ()
    facts: tuple[Fact, ...] = ()
    spell_art: SpellArt | None = None
    pictures: tuple[tuple[str, str], ...] = ()  # the file and the description of each
    night: date | None = None
    night_number: int = 0
    contents_date: str = ""  # what the table of contents prints after a night's title

    @property
    def has_content(self) -> bool:
        return bool(self.entries or self.facts or self.pictures)


@dataclass(frozen=True)
class Chapter:
    # In order: foreword, note, wizard, journal, ending, afterword, fates, spells, duelling,
    # unfinished, failed, lore, appendix
    kind: str
    title: str
    subtitle: str
    sections: tuple[Section, ...]
    act: int = 0  # a located game has one journal chapter for each act
    listed: bool = True  # in the contents, which must give nothing away
    lists_sections: bool = False  # likewise

    @property
    def id(self) -> str:
        """What a link to it names."""
        return f"act-{self.act}" if self.act else self.kind

    @property
    def full_title(self) -> str:
        """For a table of contents: `Act II: The Knock`."""
        return f"{self.title}: {self.subtitle}" if self.act and self.subtitle else self.title


@dataclass(frozen=True)
class BookModel:
    id: str
    wizard: str
    language: str
    cover: str  # the picture on the title page: a key of `files`, or empty
    chapters: tuple[Chapter, ...]
    colophon: Nodes  # the credits on the last page; may be empty
    files: dict[str, bytes]  # the pictures, by name
    warnings: tuple[str, ...]
    own_title: str = ""  # the player's, which goes above `title`
    author: str = ""
    design: str = "grimoire"
    mechanics: bool = False  # entries may have notes, and so the pages need a wide margin
    dedication: Nodes = ()
    only_mine: bool = False
    spells_only: bool = False

    @property
    def title_prefix(self) -> str:
        """The title page sets this above the wizard's name, in smaller letters."""
        return "The Spells of" if self.spells_only else "The Grimoire of"

    @property
    def title(self) -> str:
        return f"{self.title_prefix} {self.wizard}"

    @property
    def name(self) -> str:
        return self.own_title or self.title

    @property
    def cover_is_glyph(self) -> bool:
        """Whether the cover has the seal or a spell's glyph, and not a picture of the player's."""
        return self.cover.startswith(("seal", "glyph"))

    @property
    def cover_description(self) -> str:
        return "The wizard’s seal" if self.cover.startswith("seal") else "The cover’s picture"

    @property
    def right_to_left(self) -> bool:
        """Whether it is bound on the right."""
        return is_right_to_left(self.language)
