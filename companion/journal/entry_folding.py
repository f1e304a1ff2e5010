"""Make entries of the blocks on a game's pages: copies are joined, and amendments folded in."""

from collections.abc import Container, Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

from companion.base.prose import spanned
from companion.journal import escaping
from companion.journal.entries import Copy, Entry, Origin, PageContents, ParsedPage
from companion.journal.entry_order import in_order
from companion.journal.log import Log
from companion.journal.log_lines import Dating, Record
from companion.journal.merge import join
from companion.journal.night import night_of_file
from companion.journal.page_parser import Parts, Piece


class EntryAssembler:
    """Takes blocks in the order of writing."""

    def __init__(self, root: Path, log: Log, reading: PageContents) -> None:
        self._root, self._log = root, log
        pages = reading.pages.values()
        self._hidden = {piece.id for page in pages for piece in _in_private_span(page)}
        self._entries: dict[str, Entry] = {}
        self._count = 0
        self._hides = False

    def fold(self, reading: PageContents, blocks: list[str], in_force: Container[str]) -> None:
        """Take more blocks, and give the reading all the entries so far."""
        for block in blocks:
            self._count += 1
            if entry := self._entry(reading, block, in_force):
                self._entries[entry.id] = entry
                self._hides = self._hides or any(entry.marked_texts())
        reading.entries = in_order(list(self._entries.values()), self._dating)
        reading.hides = self._hides

    def _dating(self, entry: Entry) -> Dating:
        record = self._log.records.get(entry.id)
        return self._log.dating(record) if record else "player"

    def _entry(self, reading: PageContents, block: str, in_force: Container[str]) -> Entry | None:
        """The entry that a block makes, or what it makes of the one that it amends."""
        copies, record, entries = reading.copies[block], self._log.records.get(block), self._entries
        best = next((copy for copy in copies if copy.piece.head), copies[0])
        parts, path = reading.parts(block), reading.pages[best.page].path or self._root / best.page
        prose = parts.prose
        if record and (record.remark or record.amends in entries):
            prose = join(_added_to_head(parts, record, entries.get(record.amends)), prose)
        night = record.night if record else self._night(reading, best.page)
        origin = _origin(self._count, copies, hidden=block in self._hidden)
        if not record and (old := entries.get(best.piece.amends)):  # its log has yet to sync
            shared = (*old.origin.copies, *(text for text in (prose,) if "%%" in text))
            entries[old.id] = replace(old, origin=old.origin._replace(copies=shared))
            origin = origin._replace(copies=(*origin.copies, *old.marked_texts()))
        if (record and record.remark) or (block.startswith("loose") and not best.piece.head):
            loose = Entry(block, night, path, prose=prose, loose=True, origin=origin)
            return loose if prose else None
        if record and (old := entries.get(record.amends)):
            return _amended(old, prose, origin, rewords=record.replaces)
        move = self._log.made_by.get(block)
        undone = move is not None and move not in in_force
        return Entry(
            block,
            night,
            path,
            parts.heading,
            parts.prompt,
            parts.notes,
            prose,
            record.about if record else {},
            undone=undone,
            waiting=bool(record and record.wanted and not record.words) and not (prose or undone),
            loose=block.startswith("loose"),
            glyph=parts.glyph,
            origin=origin,
        )

    def _night(self, reading: PageContents, name: str) -> date:
        """The night of a page, for text on it that the log knows nothing of."""
        for piece in reading.pages[name].scan.pieces:
            if record := self._log.records.get(piece.id):
                return record.night
        return night_of_file(self._root / name)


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


def _in_private_span(page: ParsedPage) -> Iterator[Piece]:
    return (page.scan.pieces[at] for at in spanned([parts.unclosed for parts in page.parts]))


def _added_to_head(parts: Parts, record: Record, amended: Entry | None) -> str:
    """What the player has written above the prose mark of a block that is folded away."""
    given = escaping.fingerprint(f"## {parts.heading}") == record.heading or not parts.heading
    lines = [] if given else [f"## {parts.heading}"]
    if escaping.fingerprint(parts.prompt) != (record.prompt or escaping.fingerprint("")):
        asked = amended.prompt if amended else ""
        said = " ".join(asked.split())
        lines += [f"> {line}" for line in parts.prompt.split("\n") if line not in said]
    return "\n".join(lines)
