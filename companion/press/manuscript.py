"""What the press is handed: a game's facts and its entries, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from companion.rules.spell import Spell

PAPERS = ("a5", "a4", "letter")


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
    waiting: bool = False
    loose: bool = False
    earlier: tuple[str, ...] = ()  # wordings that `prose` has replaced


@dataclass(frozen=True)
class CastMember:
    """One of the cast."""

    name: str
    role: str
    fragment: str = ""
    suit: str = ""  # empty for one who has left the story


@dataclass(frozen=True)
class Manuscript:
    id: str
    folder: Path  # the journals folder: no file outside it is read
    wizard: str
    goal: str
    values: Mapping[str, str]  # by suit
    pronouns: str = ""
    cast: tuple[CastMember, ...] = ()
    reputation: str = ""
    ending: str = ""  # its title; empty while the game goes on
    record: str = ""  # a sentence on the rules, the turns and the counters
    spells: tuple[Spell, ...] = ()
    entries: tuple[ManuscriptEntry, ...] = ()
    warnings: tuple[str, ...] = ()  # of what it lacks
    notes: Mapping[str, str] = field(default_factory=dict)  # those embedded, by their targets


@dataclass(frozen=True)
class ExportOptions:
    spells_only: bool = False
    prompts: bool = True
    mechanics: bool = True
    paper: str = "a5"
    language: str = ""  # such as `de` or `pt-BR`; found from the prose if empty
