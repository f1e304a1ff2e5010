"""Gather a game's entries from its pages, as they stand now."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from companion.base.errors import UserError
from companion.journal import escaping, page_parser
from companion.journal.log import Log
from companion.journal.log_lines import MoveLine, Record
from companion.journal.merge import join, merge
from companion.journal.night import night_of_file
from companion.journal.page_catalogue import Catalogue, unreadable
from companion.journal.page_files import TAG, stamp_of
from companion.journal.page_parser import Parts, Piece


class Origin(NamedTuple):
    """How an entry was put together, as far as that bears on what of it is private."""

    place: int = 0  # in the order of writing
    copies: tuple[str, ...] = ()  # the texts with `%%` marks that went into it
    joined: bool = False  # its prose is made of texts that differ
    above: tuple[str, ...] = ()  # what is private in its heading, prompt and notes
    hidden: bool = False  # all of it lies between marks that other entries hold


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
    origin: Origin = field(default=Origin(), compare=False, repr=False)

    def marked_texts(self) -> Iterator[str]:
        """Each text of it, in any version or copy, that has a `%%` mark."""
        texts = (self.prose, self.heading, self.prompt, *self.notes, *self.earlier)
        return (text for text in (*texts, *self.origin.copies) if "%%" in text)


@dataclass(frozen=True)
class Copy:
    """One place where a block stands."""

    page: str
    piece: Piece
    parts: Parts


@dataclass
class ParsedPage:
    """One page, read."""

    stamp: str
    scan: page_parser.SplitPage
    parts: list[Parts]


@dataclass
class PageContents:
    """What a game's pages hold."""

    pages: dict[str, ParsedPage]
    unread: dict[str, str]  # page: why not
    copies: dict[str, list[Copy]] = field(default_factory=dict)  # by the block's id
    entries: list[Entry] = field(default_factory=list)

    @cached_property
    def hides(self) -> bool:
        """Whether anything in the game is private."""
        return any(any(entry.marked_texts()) for entry in self.entries)

    def parts(self, block: str) -> Parts:
        """What one block says, from every copy of it."""
        copies = self.copies.get(block, [])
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

    def prose(self, block: str) -> str:
        """One block's own prose."""
        return self.parts(block).prose


class EntryReader:
    """Reads one game's pages, and each again only when it has changed."""

    def __init__(self, catalogue: Catalogue, log: Log) -> None:
        self.catalogue, self.log, self.tag = catalogue, log, log.tag
        self.root = catalogue.root
        self._pages: dict[str, ParsedPage] = {}
        self._named: set[str] = set()
        self._last: tuple[object, PageContents] | None = None

    def read(self, head: MoveLine) -> PageContents:
        """The pages as they stand, with entries in the order of play."""
        # Some disks do not date a folder finely enough to show that we have begun a page in it.
        named = {record.page for record in self.log.records.values()} - self._named
        self._named |= named
        self.catalogue.look()
        if any(self.catalogue.tags(n) is None and stamp_of(self.root / n) for n in named):
            self.catalogue.look(thoroughly=True)
        pages, unread, changed = self._open()
        if changed and self._lost_some(pages):
            self.catalogue.look(thoroughly=True)  # cut from one page, and pasted into another?
            pages, unread, _ = self._open()
        key = (head.id, len(self.log.records), unread, [(n, p.stamp) for n, p in pages.items()])
        if not self._last or self._last[0] != key:
            reading = PageContents(pages, unread)
            order = self._sort(reading)
            reading.entries = self._fold(reading, order, head)
            self._last = (key, reading)
        self._pages = pages
        return self._last[1]

    def _lost_some(self, pages: dict[str, ParsedPage]) -> bool:
        def ids(some: dict[str, ParsedPage]) -> set[str]:
            return {piece.id for page in some.values() for piece in page.scan.pieces}

        return bool(ids(self._pages) - ids(pages))

    def _open(self) -> tuple[dict[str, ParsedPage], dict[str, str], bool]:
        hints = dict.fromkeys(record.page for record in self.log.records.values())
        # A page that has lost every marker is still known by the name that it was given.
        names = [n for n in hints if self.catalogue.tags(n) == []]
        names += self.catalogue.pages(self.tag)
        names.sort(key=lambda name: (name not in hints, len(name), name))
        pages, unread, changed = {}, {}, False
        for name in names:
            path = self.root / name
            page, now = self._pages.get(name), stamp_of(path)
            if not page or page.stamp != now:
                changed = True
                try:
                    found = page_parser.scan(page_parser.text_of(page_parser.read(path), str(path)))
                except FileNotFoundError:
                    continue
                except (OSError, UserError) as error:
                    why = unreadable(path, error) if isinstance(error, OSError) else error.message
                    unread[name] = why
                    continue
                page = ParsedPage(now, found, [page_parser.parts(piece) for piece in found.pieces])
            pages[name] = page
        return pages, unread, changed

    def _sort(self, reading: PageContents) -> list[str]:
        """File each piece under its block, and give the blocks' order."""
        records = self.log.records
        ranks: dict[str, tuple[float, int]] = {name: (i, 0) for i, name in enumerate(records)}
        marked = {piece.id for page in reading.pages.values() for piece in page.scan.pieces}
        unmarked = [record for record in records.values() if record.id not in marked]
        given = {record.page: record.title for record in reversed(records.values())}
        for name, page in reading.pages.items():
            ours, last, lost = True, "", unmarked
            titles = {records[piece.id].title for piece in page.scan.pieces if piece.id in records}
            titles.update([given[name]] if name in given else [])
            named: list[tuple[str, Piece, Parts]] = []
            for piece, parts in zip(page.scan.pieces, page.parts, strict=True):
                if piece.id:
                    ours = piece.id in records or piece.id[:TAG] == self.tag
                    block = piece.id
                elif piece.head is None:
                    ours, block, lost = True, "", list(unmarked)
                    parts = replace(parts, prose=_untitled(parts.prose, titles))
                else:
                    block = self._recognise(piece, name, lost, last) if ours else ""
                if ours:
                    named.append((block, piece, parts))
                    last = block
            first = next((block for block, _, _ in named if block), "")
            opener = next((piece.id for piece in page.scan.pieces if piece.id), "")
            known = next((block for block, _, _ in named if block in records), "")
            if known:
                place = (ranks[known][0] - 0.5, 0)
            else:
                night = self._night(name)
                place = (sum(record.night <= night for record in records.values()) - 0.75, 0)
            for block, piece, parts in named:
                if not block and opener and opener[:TAG] != self.tag and opener not in records:
                    continue  # the page opens with another game's entry
                block = block or f"loose-{first or escaping.fingerprint(name)}"
                place = ranks.setdefault(block, (place[0], len(ranks)))
                reading.copies.setdefault(block, []).append(Copy(name, piece, parts))
        return sorted(reading.copies, key=ranks.__getitem__)

    def _recognise(self, piece: Piece, page: str, lost: list[Record], last: str) -> str:
        """The id of an entry whose marker is gone: the next in the log with that heading."""
        mark = escaping.fingerprint(piece.heading_line)
        order = list(self.log.records)
        after = order.index(last) if last in self.log.records else -1
        for among in (lost, list(self.log.records.values())):
            like = [record for record in among if record.heading == mark]
            like.sort(key=lambda r: (order.index(r.id) <= after, r.page != page))
            if like and (among is lost or order.index(like[0].id) == after + 1):
                if among is lost:
                    lost.remove(like[0])
                return like[0].id
        return f"loose-{last}-{mark}"

    def _fold(self, reading: PageContents, order: list[str], head: MoveLine) -> list[Entry]:
        """Entries from blocks: amendments go into the entries that they name."""
        in_force = {line.id for line in self.log.lineage(head)}
        entries: dict[str, Entry] = {}
        veiled = {piece.id for page in reading.pages.values() for piece in _veiled(page)}
        for place, block in enumerate(order):
            copies, record = reading.copies[block], self.log.records.get(block)
            best = next((copy for copy in copies if copy.piece.head), copies[0])
            parts, path = reading.parts(block), self.root / best.page
            prose = parts.prose
            if record and (record.remark or record.amends in entries):
                prose = join(_added_to_head(parts, record, entries.get(record.amends)), prose)
            night = record.night if record else self._night(best.page, reading)
            origin = _origin(place, copies, hidden=block in veiled)
            if not record and (old := entries.get(best.piece.amends)):  # its log has yet to sync
                shared = (*old.origin.copies, *(text for text in (prose,) if "%%" in text))
                entries[old.id] = replace(old, origin=old.origin._replace(copies=shared))
                origin = origin._replace(copies=(*origin.copies, *old.marked_texts()))
            if (record and record.remark) or (block.startswith("loose") and not best.piece.head):
                if prose:
                    entries[block] = Entry(
                        block, night, path, prose=prose, loose=True, origin=origin
                    )
            elif record and (old := entries.get(record.amends)):
                entries[old.id] = _amended(old, prose, origin, rewords=record.replaces)
            else:
                move = self.log.made_by.get(block)
                undone = move is not None and move not in in_force
                entries[block] = Entry(
                    block,
                    night,
                    path,
                    parts.heading,
                    parts.prompt,
                    parts.notes,
                    prose,
                    record.about if record else {},
                    undone=undone,
                    waiting=bool(record and record.wanted and not record.words)
                    and not (prose or undone),
                    loose=block.startswith("loose"),
                    glyph=parts.glyph,
                    origin=origin,
                )
        return list(entries.values())

    def _night(self, name: str, reading: PageContents | None = None) -> date:
        """The night of a page, for text on it that the log knows nothing of."""
        for piece in reading.pages[name].scan.pieces if reading else ():
            if record := self.log.records.get(piece.id):
                return record.night
        return night_of_file(self.root / name)


def _origin(place: int, copies: list[Copy], *, hidden: bool) -> Origin:
    proses = list(dict.fromkeys(copy.parts.prose for copy in copies))
    marked = [text for text in proses if "%%" in text and len(proses) > 1]
    if hidden:
        marked += [f"%%{text.replace('%%', '  ')}" for text in proses]
    above = tuple(text for copy in copies for text in copy.parts.above)
    return Origin(place, tuple(marked), len(proses) > 1, above, hidden)


def _amended(old: Entry, prose: str, added: Origin, *, rewords: bool) -> Entry:
    copies = (*old.origin.copies, *added.copies)
    joined = old.origin.joined or added.joined
    if rewords and prose:
        old, joined = replace(old, prose="", earlier=(*old.earlier, old.prose)), added.joined
    elif old.prose and prose:
        copies, joined = (*copies, *(text for text in (old.prose, prose) if "%%" in text)), True
    origin = old.origin._replace(copies=copies, joined=joined, above=old.origin.above + added.above)
    prose = join(old.prose, prose)
    return replace(old, prose=prose, waiting=old.waiting and not prose, origin=origin)


def _veiled(page: ParsedPage) -> Iterator[Piece]:
    """The entries after one that leaves a mark open, up to the one that closes it."""
    ends = [at for at, parts in enumerate(page.parts) if parts.unclosed]
    for start, end in zip(ends[::2], ends[1::2], strict=False):
        yield from page.scan.pieces[start + 1 : end + 1]


def _added_to_head(parts: Parts, record: Record, amended: Entry | None) -> str:
    """What the player has written above the prose mark of a block that is folded away."""
    given = escaping.fingerprint(f"## {parts.heading}") == record.heading or not parts.heading
    lines = [] if given else [f"## {parts.heading}"]
    if escaping.fingerprint(parts.prompt) != (record.prompt or escaping.fingerprint("")):
        asked = amended.prompt if amended else ""
        lines += [f"> {line}" for line in parts.prompt.split("\n") if line not in asked]
    return "\n".join(lines)


def _untitled(text: str, titles: set[str]) -> str:
    """The text above a page's first entry, less the title that the page was given."""

    def given(line: str) -> bool:
        if not titles:  # the page has synced, and its log has not
            return bool(page_parser.TITLE.fullmatch(line))
        return line.startswith("#") and escaping.fingerprint(line) in titles

    lines = text.split("\n")
    kept = [line for line in lines if not given(line)]
    return text if kept == lines else re.sub(r"\n{3,}", "\n\n", escaping.trim(kept))
