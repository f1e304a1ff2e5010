"""An entry, and what a game's pages hold."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Literal, NamedTuple

from companion.journal.pages import escaping, page_parser
from companion.journal.pages.merge import join, merge
from companion.journal.pages.page_parser import Parts, Piece


class EntryOrigin(NamedTuple):
    """How an entry was put together, as far as that bears on what of it is public."""

    # What the public part is taken from, if not from the entry as it stands. See `EntryAssembler`.
    publishable: Parts | None = None
    reason: Literal["", "copies", "outdated"] = ""  # why that lacks something, if it does
    marked: bool = False  # whether some wording or copy of it has private text
    above: tuple[str, ...] = ()  # what is private in its heading, prompt and notes
    # Of a public entry: its prose without the sentences that are partly private. None if none are.
    unbroken: str | None = None


@dataclass(frozen=True)
class Entry:
    """An entry as it stands on the page, with its private text unless it is said to be public."""

    id: str
    night: date
    path: Path
    heading: str = ""
    prompt: str = ""
    notes: tuple[str, ...] = ()
    prose: str = ""
    about: Mapping[str, Any] = field(default_factory=dict)
    undone: bool = False  # its move was taken back, or is on a branch that was not chosen
    waiting: bool = False  # left for later, and still unanswered
    loose: bool = False  # the player's own text, outside any entry
    glyph: str = ""  # the picture's link, as the page has it
    earlier: tuple[str, ...] = ()  # wordings that a later one has replaced
    origin: EntryOrigin = field(default=EntryOrigin(), compare=False, repr=False)

    @property
    def publishable(self) -> Parts:
        """Its present wording, with the private text still in it and marked."""
        return self.origin.publishable or Parts(self.heading, self.prompt, self.notes, self.prose)


@dataclass(frozen=True)
class Copy:
    """One occurrence of a block on a page. A sync tool's copy of a page makes a second."""

    page: str
    piece: Piece
    parts: Parts


@dataclass
class ParsedPage:
    """One page cut into pieces, with what each piece says, and the file's stamp at the time."""

    stamp: str
    scan: page_parser.SplitPage
    parts: list[Parts]
    path: Path | None = None


@dataclass
class PageContents:
    """What a game's pages hold."""

    pages: dict[str, ParsedPage]
    unread: dict[str, str]  # page: why not
    copies: dict[str, list[Copy]] = field(default_factory=dict)  # by the block's id
    entries: list[Entry] = field(default_factory=list)

    def parts(self, block: str) -> Parts:
        """What one block says, from every copy of it."""
        return joined_parts(self.copies.get(block, []))

    def prose(self, block: str) -> str:
        """One block's own prose."""
        return self.parts(block).prose


def joined_parts(copies: Sequence[Copy]) -> Parts:
    """All that any of these copies of one block says."""
    if len(copies) == 1:
        return copies[0].parts
    heads = {line for copy in copies for line in copy.piece.head or () if line}
    found = Parts()
    for copy in copies:
        other = copy.parts
        prose = other.prose
        if copy.piece.head is None:  # its prose mark is gone, or a crash cut it short
            prose = escaping.trim([line for line in prose.split("\n") if line not in heads])
        if found.heading and other.heading not in found.heading:
            prose = join(f"## {other.heading}", prose)
        found = Parts(
            found.heading or other.heading,
            merge(found.prompt, other.prompt),
            tuple(dict.fromkeys((*found.notes, *other.notes))),
            merge(found.prose, prose),
            found.glyph or other.glyph,
        )
    return found


def wordings(entries: Iterable[Entry]) -> list[str]:
    """Every present and earlier wording, each on one line."""
    return [" ".join(text.split()) for each in entries for text in (each.prose, *each.earlier)]


def is_among(words: str, texts: Iterable[str]) -> bool:
    """Whether some words, on one line, are already in one of these `wordings`.

    A few words may stand anywhere by chance, so a short text counts only if it opens one.
    """
    return not words or any(
        text.startswith(words) or (len(words) > 40 and words in text) for text in texts
    )
