"""Make entries of the blocks on a game's pages: copies are joined, and amendments folded in.

An entry holds all that its pages do, for the player to see. Less may be publishable:

- Of copies that differ, only those that have private text, if any has.
- Nothing of a wording that was replaced, even if the newer one is gone from the pages.
- Nothing that lies between an open `%%` mark and its partner in a later entry.
"""

from collections.abc import Container, Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

from companion.base.prose import hidden_by_open_mark, parse, public
from companion.journal.entries.entry import (
    Copy,
    Entry,
    EntryOrigin,
    PageContents,
    ParsedPage,
    joined_parts,
)
from companion.journal.entries.entry_order import in_order
from companion.journal.logs.log import Log
from companion.journal.logs.log_lines import Dating, Record
from companion.journal.night import night_of_file
from companion.journal.pages import escaping
from companion.journal.pages.merge import join
from companion.journal.pages.page_parser import Parts, Piece


class EntryAssembler:
    """Builds entries from blocks, which it must be given in the order of writing.

    A block is what one save put on a page: an entry, a late answer or new wording that amends one,
    or the note of an undo.
    """

    def __init__(self, root: Path, log: Log, reading: PageContents) -> None:
        self._root, self._log = root, log
        pages = reading.pages.values()
        self._hidden = {piece.id for page in pages for piece in _in_private_span(page)}
        self._entries: dict[str, Entry] = {}
        self._stand_ins: dict[str, str] = {}  # for an entry that is gone, its first amendment

    def add_blocks(
        self, reading: PageContents, blocks: list[str], in_force: Container[str]
    ) -> None:
        """Take the blocks with these ids, and set `reading.entries` to all the entries so far.

        `in_force` has the ids of the moves that are not undone.
        """
        for block in blocks:
            if entry := self._entry_from(reading, block, in_force):
                self._entries[entry.id] = entry
        reading.entries = in_order(list(self._entries.values()), self._dating)

    def _dating(self, entry: Entry) -> Dating:
        record = self._log.records.get(entry.id)
        return self._log.dating(record) if record else "player"

    def _entry_from(
        self, reading: PageContents, block: str, in_force: Container[str]
    ) -> Entry | None:
        """The entry that a block makes; or, for an amendment, the amended entry.

        It is None if the block leaves nothing to show.
        """
        copies, record, entries = reading.copies[block], self._log.records.get(block), self._entries
        best = next((copy for copy in copies if copy.piece.head), copies[0])
        parts, path = reading.parts(block), reading.pages[best.page].path or self._root / best.page
        origin, prose = self._origin(block, copies, parts), parts.prose
        original = self._log.originals.get(block, block)
        amended = entries.get(self._stand_ins.get(original, original))
        if record and record.remark:
            amended = entries.get(record.amends)
        if record and (record.remark or amended):
            prose = join(_added_to_head(parts, record, amended), prose)
            if shown := origin.publishable:
                added = (
                    "" if origin.reason == "outdated" else _added_to_head(shown, record, amended)
                )
                origin = origin._replace(publishable=Parts(prose=join(added, shown.prose)))
        night = record.night if record else self._night_of_page(reading, best.page)
        if not record and (old := entries.get(best.piece.amends)):
            entries[old.id] = _amended_unlogged(old, parts, origin)
        if (record and record.remark) or (block.startswith("loose") and not best.piece.head):
            loose = Entry(block, night, path, prose=prose, loose=True, origin=origin)
            return loose if prose else None
        if record and amended:
            return _amended(amended, prose, origin, rewords=record.replaces)
        if original != block:
            self._stand_ins[original] = block
        move = self._log.made_by.get(original)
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

    def _origin(self, block: str, copies: list[Copy], parts: Parts) -> EntryOrigin:
        """Work out what of a block may be published, by the rules at the top of this module."""
        marked = [c for c in copies if "%%" in c.parts.prose and parse(c.parts.prose).private]
        above = tuple(text for copy in marked for text in copy.parts.above)
        if block in self._hidden:
            return EntryOrigin(
                Parts(prose=f"%%{parts.prose.replace('%%', '  ')}%%"), "", True, above
            )
        if self._is_outdated(block):
            return EntryOrigin(
                replace(joined_parts(marked or copies), prose=""), "outdated", bool(marked), above
            )
        if marked and any(copy.parts != marked[0].parts for copy in copies):
            shown = _merged_private_copies(marked)
            lacks = public(shown.prose).split() != public(parts.prose).split()
            return EntryOrigin(shown, "copies" if lacks else "", True, above)
        return EntryOrigin(None, "", bool(marked), above)

    def _is_outdated(self, block: str) -> bool:
        """Whether the log knows of a later wording, which takes its place if it is on a page."""
        log = self._log
        latest = log.rewordings.get(log.originals.get(block, block)) if block in log.order else None
        return bool(latest and log.order[latest] > log.order[block])

    def _night_of_page(self, reading: PageContents, name: str) -> date:
        """The night of a page, for text on it that the log knows nothing of."""
        for piece in reading.pages[name].scan.pieces:
            if record := self._log.records.get(piece.id):
                return record.night
        return night_of_file(self._root / name)


def _merged_private_copies(copies: list[Copy]) -> Parts:
    """Merge the copies of a block that have private text, hiding all that any of them hides."""
    from companion.journal.pages.private_copies import hiding_all

    parts, proses = joined_parts(copies), [copy.parts.prose for copy in copies]
    in_head = next((copy.parts for copy in copies if copy.parts.above), parts)
    return replace(in_head, prose=hiding_all(parts.prose, proses))


def _amended(old: Entry, prose: str, added: EntryOrigin, *, rewords: bool) -> Entry:
    """An entry with an amendment's prose added to its own, or in its place if it `rewords`.

    A rewording that has been emptied by hand leaves the old wording, but not publishable.
    """
    before, reason = old.publishable, old.origin.reason
    shown = added.publishable.prose if added.publishable else prose
    if rewords and prose:
        old = replace(old, prose="", earlier=(*old.earlier, old.prose))
        before, reason = replace(before, prose=""), ""
    amended = replace(old, prose=join(old.prose, prose), waiting=old.waiting and not prose)
    now = replace(before, prose=join(before.prose, shown))
    whole = now == Parts(amended.heading, amended.prompt, amended.notes, amended.prose)
    origin = EntryOrigin(
        None if whole else now,
        reason or added.reason,
        old.origin.marked or added.marked,
        old.origin.above + added.above,
    )
    return replace(amended, origin=origin)


def _amended_unlogged(old: Entry, block: Parts, added: EntryOrigin) -> Entry:
    """An entry that a block amends by its marker alone, since its log has yet to sync.

    The block may be a rewording, so the entry's prose stops being publishable. The note of an undo
    marks it undone. The block itself is read as an entry of its own.
    """
    if not block.prose:
        return replace(old, undone=old.undone or bool(block.notes and not block.heading))
    shown, marked = replace(old.publishable, prose=""), old.origin.marked or added.marked
    return replace(old, origin=old.origin._replace(publishable=shown, marked=marked))


def _in_private_span(page: ParsedPage) -> Iterator[Piece]:
    """The pieces of a page that an earlier piece's open `%%` mark hides."""
    return (
        page.scan.pieces[at] for at in hidden_by_open_mark([parts.unclosed for parts in page.parts])
    )


def _added_to_head(parts: Parts, record: Record, amended: Entry | None) -> str:
    """The heading and prompt lines that the player has typed into an amendment or a remark.

    Its head is not shown, so these are kept as prose.
    """
    given = escaping.fingerprint(f"## {parts.heading}") == record.heading or not parts.heading
    lines = [] if given else [f"## {parts.heading}"]
    if escaping.fingerprint(parts.prompt) != (record.prompt or escaping.fingerprint("")):
        asked = amended.prompt if amended else ""
        said = " ".join(asked.split())
        lines += [f"> {line}" for line in parts.prompt.split("\n") if line not in said]
    return "\n".join(lines)
