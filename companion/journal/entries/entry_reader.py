"""Gather a game's entries from its pages, as they stand now."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from companion.base.errors import UserError
from companion.journal.entries.entry import Copy, PageContents, ParsedPage
from companion.journal.entries.entry_folding import EntryAssembler
from companion.journal.folder_scan import TAG, stamp_of
from companion.journal.logs.log import Log
from companion.journal.logs.log_lines import MoveLine, Record
from companion.journal.night import night_of_file
from companion.journal.pages import escaping, page_parser
from companion.journal.pages.page_catalogue import Catalogue, unreadable
from companion.journal.pages.page_parser import Parts, Piece


class _CachedReading(NamedTuple):
    """The last reading, and the state of the log at the time."""

    reading: PageContents
    assembler: EntryAssembler
    head: str
    generation: int
    records: int  # how many the log had
    extensible: bool  # later blocks can be added to it, with no need to read it all again


class EntryReader:
    """Reads one game's pages. Of what has only been added to, it reads only the addition."""

    def __init__(self, catalogue: Catalogue, log: Log) -> None:
        self.catalogue, self.log, self.tag = catalogue, log, log.tag
        self.root = catalogue.root
        self._pages: dict[str, ParsedPage] = {}
        self._pages_in_log: set[str] = set()
        self._text = ("", "")  # the page last read, and its text
        self._last: _CachedReading | None = None
        # Whether `steady` is in force, and whether the pages have been read since it came to be.
        self.is_steady, self._fresh = False, False

    @contextmanager
    def steady(self, wanted: bool = True) -> Iterator[None]:
        """Within this, take the pages to be unchanged unless the log changes, and read them once.

        With `wanted` false, it suspends an outer `steady`.
        """
        was, self.is_steady = self.is_steady, wanted
        self._fresh &= was == wanted
        try:
            yield
        finally:
            self.is_steady, self._fresh = was, self._fresh and was == wanted

    def read(self, head: MoveLine) -> PageContents:
        """The game's pages as they stand, with their entries in reading order."""
        last, now = self._last, (head.id, self.log.generation, len(self.log.records))
        if self._fresh and last and (last.head, last.generation, last.records) == now:
            return last.reading
        # Some disks do not date a folder finely enough to show that we have begun a page in it.
        named = self.log.pages.keys() - self._pages_in_log
        self._pages_in_log |= named
        self.catalogue.refresh()
        if any(self.catalogue.tags(n) is None and stamp_of(self.root / n) for n in named):
            self.catalogue.refresh(thoroughly=True)
        pages, unread = self._parse_pages()
        if self._markers_are_gone(pages):
            self._text = ("", "")
            self.catalogue.refresh(thoroughly=True)  # cut from one page, and pasted into another?
            pages, unread = self._parse_pages()
        self._pages, reading = pages, PageContents(pages, unread)
        self._last = self._assemble_additions(reading, head) or self._assemble_all(reading, head)
        self._fresh = self.is_steady
        return self._last.reading

    def _assemble_all(self, reading: PageContents, head: MoveLine) -> _CachedReading:
        """Build every entry anew from the parsed pages."""
        log, order = self.log, self._group_into_blocks(reading)
        assembler = EntryAssembler(self.root, log, reading)
        assembler.add_blocks(reading, order, log.moves_in_force(head))
        pieces = (piece for page in reading.pages.values() for piece in page.scan.pieces)
        known = all(piece.id in log.records or not (piece.id or piece.head) for piece in pieces)
        marked = all(page.scan.pieces[-1].id for page in reading.pages.values())
        extensible = known and marked and log.is_head(head)
        return _CachedReading(
            reading, assembler, head.id, log.generation, len(log.records), extensible
        )

    def _assemble_additions(self, reading: PageContents, head: MoveLine) -> _CachedReading | None:
        """The last reading with the blocks saved since; or None if anything else has changed."""
        last, log = self._last, self.log
        if not last or (last.generation, last.reading.unread) != (log.generation, reading.unread):
            return None
        old = last.reading.pages
        changed = [name for name, page in reading.pages.items() if old.get(name) is not page]
        if not old.keys() <= reading.pages.keys():
            return None
        if not changed and (last.head, last.records) == (head.id, len(log.records)):
            return last
        in_force = log.moves_in_force(head)
        if not (last.extensible and log.in_force(log.moves[last.head]).id in in_force):
            return None
        added: list[tuple[str, Copy]] = []
        for name in changed:
            if (more := self._additions(name, old.get(name), reading.pages[name])) is None:
                return None
            added += more
        saved = [copy.piece.id for _, copy in added if copy.piece.id]
        if saved != list(islice(log.records, last.records, None)) or not log.is_head(head):
            return None
        reading.copies = last.reading.copies | {block: [copy] for block, copy in added}
        last.assembler.add_blocks(reading, [block for block, _ in added], in_force)
        return last._replace(reading=reading, head=head.id, records=len(log.records))

    def _additions(
        self, name: str, old: ParsedPage | None, page: ParsedPage
    ) -> list[tuple[str, Copy]] | None:
        """The blocks that a page has gained at its end, unless more than that has happened."""
        known = len(old.parts) if old else 1
        pieces, parts = page.scan.pieces[known:], page.parts[known:]
        if not pieces or page.scan.conflict or any(each.unclosed for each in parts):
            return None
        if not all(piece.id in self.log.records for piece in pieces):
            return None
        added = [(p.id, Copy(name, p, each)) for p, each in zip(pieces, parts, strict=True)]
        if old:
            before = page.scan.pieces[: known - 1], page.scan.pieces[known - 1].id
            same = before == (old.scan.pieces[:-1], old.scan.pieces[-1].id)
            return added if same and page.parts[:known] == old.parts else None
        if _without_title(page.parts[0].prose, {self.log.records[pieces[0].id].title}):
            return None
        return [(f"loose-{pieces[0].id}", Copy(name, page.scan.pieces[0], Parts())), *added]

    def _markers_are_gone(self, pages: dict[str, ParsedPage]) -> bool:
        """Whether some entry of the last reading is on none of these pages."""

        def ids(some: dict[str, ParsedPage], others: dict[str, ParsedPage]) -> set[str]:
            changed = (page for name, page in some.items() if others.get(name) is not page)
            return {piece.id for page in changed for piece in page.scan.pieces if piece.id}

        return bool(ids(self._pages, pages) - ids(pages, self._pages))

    def _parse_pages(self) -> tuple[dict[str, ParsedPage], dict[str, str]]:
        """The game's pages by name, parsed again only if changed; and why any could not be read."""
        hints = self.log.pages
        # A page that has lost every marker is still known by the name that it was given.
        names = [*self.catalogue.unmarked(hints), *self.catalogue.pages(self.tag)]
        names.sort(key=lambda name: (name not in hints, len(name), name))
        pages, unread, root = {}, {}, f"{self.root}/"
        for name in names:
            page, now = self._pages.get(name), stamp_of(root + name)
            try:
                pages[name] = page if page and page.stamp == now else self._parse(name, now, page)
            except FileNotFoundError:
                continue
            except OSError as error:
                unread[name] = unreadable(self.root / name, error)
            except UserError as error:
                unread[name] = error.message
        return pages, unread

    def _parse(self, name: str, stamp: str, old: ParsedPage | None) -> ParsedPage:
        """Parse one page. If it was the last one read and has only grown, parse only its end."""
        path = self.root / name
        text, (last, before) = page_parser.text_of(page_parser.read(path)), self._text
        grown = page_parser.scan_appended(old.scan, before, text) if old and last == name else None
        kept = old.parts[:-1] if old and grown else []
        found = grown or page_parser.scan(text)
        parts = [*kept, *map(page_parser.parts, found.pieces[len(kept) :])]
        self._text = (name, text)
        return ParsedPage(stamp, found, parts, path)

    def _group_into_blocks(self, reading: PageContents) -> list[str]:
        """Fill `reading.copies` with this game's pieces, and return the blocks' ids in order.

        The order is the log's. A block that the log lacks follows the piece above it on its page,
        and the player's text outside any entry gets an id that begins with `loose-`.
        """
        records = self.log.records
        ranks: dict[str, tuple[float, int]] = {name: (i, 0) for i, name in enumerate(records)}
        marked = {piece.id for page in reading.pages.values() for piece in page.scan.pieces}
        unmarked = [record for record in records.values() if record.id not in marked]
        given = self.log.pages
        unlogged = {id for id in marked if id[:TAG] == self.tag and id not in records}
        own = records.keys() | (unlogged - self._of_namesakes() if unlogged else set())
        for name, page in reading.pages.items():
            ours, last, lost = True, "", unmarked
            titles = {records[piece.id].title for piece in page.scan.pieces if piece.id in records}
            titles.update([given[name]] if name in given else [])
            named: list[tuple[str, Piece, Parts]] = []
            for piece, parts in zip(page.scan.pieces, page.parts, strict=True):
                if piece.id:
                    ours = piece.id in own
                    block = piece.id
                elif piece.head is None:
                    ours, block, lost = True, "", list(unmarked)
                    parts = replace(parts, prose=_without_title(parts.prose, titles))
                else:
                    block = self._id_by_heading(piece, name, lost, last) if ours else ""
                if ours:
                    named.append((block, piece, parts))
                    last = block
            first = next((block for block, _, _ in named if block), "")
            opener = next((piece.id for piece in page.scan.pieces if piece.id), "")
            known = next((block for block, _, _ in named if block in records), "")
            # A fractional rank puts the text at the top of the page before the page's first entry.
            if known:
                place = (ranks[known][0] - 0.5, 0)
            else:
                night = night_of_file(self.root / name)
                place = (sum(record.night <= night for record in records.values()) - 0.75, 0)
            for block, piece, parts in named:
                if not block and opener and opener not in own:
                    continue  # the page opens with another game's entry
                block = block or f"loose-{first or escaping.fingerprint(name)}"
                place = ranks.setdefault(block, (place[0], len(ranks)))
                reading.copies.setdefault(block, []).append(Copy(name, piece, parts))
        return sorted(reading.copies, key=ranks.__getitem__)

    def _of_namesakes(self) -> set[str]:
        """The blocks of other games with this tag, which two devices may draw by chance."""
        found: set[str] = set()
        for folder in self.log.folder.parent.glob(f"*-{self.tag}"):
            if folder != self.log.folder:
                with suppress(UserError):
                    (other := Log(folder)).read()
                    if other.moves.keys().isdisjoint(self.log.moves):  # or it is a copy of ours
                        found.update(other.records)
        return found

    def _id_by_heading(self, piece: Piece, page: str, lost: list[Record], last: str) -> str:
        """The id of an entry whose marker is gone: the next in the log with that heading.

        `lost` has the records with no marker on any page, and the one that is found is removed from
        it. `last` is the block above on the page. With no match, the piece is loose text.
        """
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


def _without_title(text: str, titles: set[str]) -> str:
    """The text above a page's first entry, less its title. `titles` are fingerprints."""

    def given(line: str) -> bool:
        if not titles:  # the page has synced, and its log has not
            return bool(page_parser.TITLE.fullmatch(line))
        return line.startswith("#") and escaping.fingerprint(line) in titles

    lines = text.split("\n")
    kept = [line for line in lines if not given(line)]
    return text if kept == lines else re.sub(r"\n{3,}", "\n\n", escaping.trim(kept))
