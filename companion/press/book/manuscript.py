"""What the press is handed: a game's facts and its entries, as plain data."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from companion.press.book.choices import BookChoices
from companion.rules.grimoire.spell import Spell

PAPERS = ("a5", "a4", "letter", "6x9")
BINDINGS = ("", "print", "booklet")  # of a PDF: see `ExportOptions.binding`
STOCKS = ("white", "cream", "colour")  # the kinds of paper that a print-on-demand service offers
_CLOSING = ("ending", "farewell", "first-words")  # the kinds of entry that begin the ending


@dataclass(frozen=True)
class ManuscriptEntry:
    night: date
    kind: str  # as the rules name it: research, spell, naming, ending...
    heading: str = ""
    prompt: str = ""
    notes: tuple[str, ...] = ()
    prose: str = ""  # Markdown; the press leaves out any private text that is still in it
    spell: int = 0
    glyph: Spell | None = None  # the spell as it stood, if the entry shows its glyph
    page: Path | None = None
    retitled: bool = False  # the heading is the player's own
    undone: bool = False
    waiting: bool = False  # its prompt has no answer yet
    loose: bool = False  # text that was found on a page, outside any entry
    earlier: tuple[str, ...] = ()  # wordings that `prose` has replaced
    act: int = 0  # in a located game
    turn: int = 0
    id: str = ""
    left_out: bool = False  # by the player. It still counts towards the numbers of the nights
    opens_scene: bool = False  # it is the first of a duel or a brunch; see `scenes`
    news: tuple[str, ...] = ()  # what its notes tell that the story cannot be followed without
    cast: tuple[int, ...] = ()  # the numbers of the spells that were cast in it, if it is a trial
    names: str = ""  # a line that tells what its subject is called, if its prose does not


@dataclass(frozen=True)
class ManuscriptLore:
    """A person, a place or a thing that the player has written of."""

    name: str
    kind: str
    sentence: str  # the first that the player wrote about it
    pattern: re.Pattern[str]  # finds its names in prose
    clues: tuple[str, ...]  # in lower case; prose that has none of them need not be searched
    entry: str = ""  # the id of the entry that it was named for, if no prose uses the name


@dataclass(frozen=True)
class ManuscriptDuelSpell:
    name: str
    school: str
    entry: str  # the id of the one that describes it


@dataclass(frozen=True)
class CastMember:
    """One of the cast."""

    name: str
    role: str
    fragment: str = ""
    suit: str = ""


@dataclass(frozen=True)
class Fate:
    """What became of someone or something."""

    name: str
    outcome: str  # in the game's words; may be empty
    last_words: str  # the player's last sentence about them; may be empty


@dataclass(frozen=True)
class StoryPicture:
    """Who came up on which nights, and what became of each."""

    svg: str
    description: str  # for a reader who cannot see it


@dataclass(frozen=True)
class Manuscript:
    id: str
    folder: Path  # the journals folder: no file outside it is read
    wizard: str
    goal: str
    values: Mapping[str, str]  # by suit, as they began
    location: str = ""  # its name
    cast: tuple[CastMember, ...] = ()  # as it began
    fates: tuple[Fate, ...] = ()
    story_picture: StoryPicture | None = None
    reputation: str = ""
    ending: str = ""  # its title; empty while the game goes on
    record: str = ""  # a sentence on the rules, the turns and the counters
    spells: tuple[Spell, ...] = ()
    entries: tuple[ManuscriptEntry, ...] = ()
    superseded: tuple[ManuscriptEntry, ...] = ()  # undone, or with earlier wordings
    warnings: tuple[str, ...] = ()  # about anything that was left out of it
    notes: Mapping[str, str] = field(default_factory=dict)  # embedded Markdown notes, by target
    acts: tuple[str, ...] = ()  # their names
    act_notes: tuple[str, ...] = ()  # the note with which the game announces each
    lore: tuple[ManuscriptLore, ...] = ()
    own_goal: bool = False  # the player wrote the goal, and the game did not
    duel_spells: tuple[ManuscriptDuelSpell, ...] = ()
    choices: BookChoices = field(default_factory=BookChoices)  # less their private text


@dataclass(frozen=True)
class ExportOptions:
    """Where None may be given, it stands for what the player has chosen for this game's book."""

    spells_only: bool = False
    prompts: bool | None = None
    mechanics: bool | None = None
    paper: str = "a5"
    language: str = ""  # such as `de` or `pt-BR`; found from the prose if empty
    only_mine: bool = False
    title: str | None = None  # it is remembered; empty is none
    dedication: str | None = None  # likewise; Markdown
    since: date | None = None
    until: date | None = None
    binding: str = ""  # of a PDF: `print` on demand, or a `booklet` to fold and sew
    stock: str = "white"  # the paper that it is printed on, which makes the spine thicker
    appendix: bool = False  # also print earlier wordings, and answers that were undone
    design: str | None = None  # it is remembered

    def following(self, choices: BookChoices) -> "ExportOptions":
        """The same, with the player's choice in the place of each None."""
        names = ("prompts", "mechanics", "title", "dedication", "design")
        return replace(self, **{n: getattr(choices, n) for n in names if getattr(self, n) is None})

    @property
    def whole(self) -> bool:
        return not (self.since or self.until)

    def covers(self, night: date) -> bool:
        return (self.since or date.min) <= night <= (self.until or date.max)


def story_and_ending(
    entries: Iterable[ManuscriptEntry],
) -> tuple[list[ManuscriptEntry], list[ManuscriptEntry]]:
    """The entries of the nights; and those of the ending, with all that was written after it."""
    in_story = [e for e in entries if not (e.undone or e.loose or e.kind == "wizard")]
    end = next((at for at, entry in enumerate(in_story) if entry.kind in _CLOSING), len(in_story))
    return in_story[:end], in_story[end:]


def numbered_nights(entries: Iterable[ManuscriptEntry]) -> dict[date, int]:
    """The nights of the story, each with the number that it has in any book of this game."""
    in_story, _ = story_and_ending(entries)
    nights = (
        e.night for e in in_story if e.prose.strip() or e.notes or e.waiting or e.kind == "naming"
    )
    return {night: number for number, night in enumerate(dict.fromkeys(nights), 1)}
