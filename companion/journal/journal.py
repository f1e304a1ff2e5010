"""Save one game's moves and entries, so that a crash at any point loses no writing.

A save has four steps, each flushed to disk before the next: a copy of the text among the drafts, a
line in the log, the text on the page, and a note in the log that the page has it. `Journal.finish`
completes a save that got as far as the log.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

from companion.base.errors import UserError
from companion.base.limits import ENTRY_LIMIT, check_length, is_over
from companion.base.messages import joined, remedy
from companion.host.interface import Host
from companion.journal import disk
from companion.journal.draft_keys import key_after, key_at, migrate_drafts
from companion.journal.drafts import FREE, Draft, Drafts, PendingSave
from companion.journal.entries.entry import Entry, PageContents
from companion.journal.entries.entry_reader import EntryReader
from companion.journal.entries.undone_prose import undone_prose
from companion.journal.logs.log import OBSIDIAN, Log
from companion.journal.logs.log_lines import Dating, MoveLine, NoteLine, Record
from companion.journal.logs.stored_state import StoredState
from companion.journal.pages import escaping
from companion.journal.pages.entry_format import Block, heading_of, title_of
from companion.journal.pages.page_catalogue import Catalogue
from companion.journal.pages.page_writer import PageWriter


class HeadMoved(UserError):
    """The game was played on elsewhere. The journal's head is now the new one."""


class Journal:
    """The moves, entries and drafts of one game."""

    def __init__(self, catalogue: Catalogue, log: Log, head: MoveLine, host: Host) -> None:
        self._host = host
        self.id = log.folder.name
        self.root = catalogue.root
        self.head = head
        self.log = log
        self.catalogue = catalogue
        self.drafts = Drafts(self.id, self.root)
        self._pages = PageWriter(catalogue, log)
        self._reader = EntryReader(catalogue, log)
        self.steady = self._reader.steady
        self.unfinished = ""  # why an interrupted save could not be finished
        self.chosen_night = False  # whether the player, and not the clock, dates what is saved
        self._pruned = False
        self._cached_key = ("", "")  # a head, and the key of its drafts
        self._unlogged: tuple[int, list[tuple[Draft, PendingSave]]] = (0, [])

    @property
    def warnings(self) -> list[str]:
        """What the player should be told on opening the game."""
        return [*map(joined, self.log.damage()[:3]), *filter(None, [self.unfinished])]

    @property
    def is_steady(self) -> bool:
        return self._reader.is_steady

    def refresh(self) -> None:
        """Read the log again."""
        self.log.read()
        self.head = self.log.head()

    @property
    def key(self) -> str:
        """The key under which the drafts for the head's decision are kept."""
        if self._cached_key[0] != self.head.id:
            migrate_drafts(self.drafts, self.log, self.head)
            self._cached_key = (self.head.id, key_at(self.log, self.head))
        return self._cached_key[1]

    def night_after(self, clock: date) -> date:
        """The night to file under, when the clock says `clock`.

        If the clock has gone back a day or two, as on a journey, it is the latest night so far.
        """
        latest = self.log.latest_night
        return latest if 0 < (latest - clock).days <= 2 else clock

    def lineage(self) -> list[MoveLine]:
        """The moves that lead to the head, without any that were undone, the first first."""
        return self.log.lineage(self.head)

    def reading(self) -> PageContents:
        """Everything found on the game's pages."""
        return self._reader.read(self.head)

    def entries(self) -> list[Entry]:
        """The entries as last edited, in the one order."""
        return list(self.reading().entries)

    def strays(self) -> list[str]:
        """The ids of the entries on the pages that the log knows nothing of."""
        known = self.log.records.keys() | self.log.noted("ahead")
        return [b for b in self.reading().copies if b not in known and not b.startswith("loose")]

    def log_behind_warning(self) -> str:
        """A warning to give before play, if the pages have gone further than the log."""
        if not (strays := self.strays()):
            return ""
        return joined(
            f"{self.reading().copies[strays[0]][0].page} holds writing that is not in the log in "
            f"{self.log.folder}. If you played on another machine, wait for its log to sync "
            "before you play on.",
            OBSIDIAN,
            remedy("accept-ahead"),
        )

    def tonight(self, night: date) -> Path | None:
        """The page that holds a night's latest entry, if it has one."""
        try:
            name = self._pages.of_night(night)
        except OSError as error:
            raise UserError(disk.write_failure_message(error, self.root)) from error
        return self.root / name if name else None

    def save(
        self,
        answer: dict[str, Any],
        events: list[dict[str, Any]],
        state: dict[str, Any],
        blocks: Sequence[Block],
        *,
        night: date,
        title: str,
    ) -> MoveLine:
        """Make a move. After `UserError` the move is not made, and its prose waits as a draft."""
        key = self.key
        line = replace(self._new_move_line(answer, events, state), draft_key=key_after(key, answer))
        self._commit(line, key, [(self._new_record(night), block) for block in blocks], title)
        # A prompt was passed, or a name corrected.
        if not any(block.asked for block in blocks) and (spare := self.unsaved_drafts(key)):
            self.drafts.move_to_key(spare, self.key)
        return self.head

    def undo(self, events: list[dict[str, Any]], *, night: date, title: str) -> MoveLine:
        """Take back the last move in force. Its entries stay, and a note on the page says so."""
        lineage = self.lineage()
        if len(lineage) < 2:
            raise UserError("There is no move to take back.")
        back, undone = lineage[-2:]
        line = replace(self._new_move_line({"undo": True}, events, back.state), restores=back.id)
        blocks = []
        if ids := [record.id for record in undone.entries if not record.remark]:
            gone = [entry for entry in self.entries() if entry.id in ids]
            names = " and ".join(dict.fromkeys(f"“{e.heading}”" for e in gone if e.heading))
            stays = " What was written there stays." if any(e.prose for e in gone) else ""
            note = Block("", notes=(f"Undone: {names or 'the last move'}.{stays}",))
            blocks = [(replace(self._new_record(night), amends=ids[0], remark=True), note)]
        key = self.key
        self._commit(line, FREE, blocks, title)
        if not undone.entries:
            self.drafts.move_to_key(self.unsaved_drafts(key), self.key)
        return self.head

    def add(
        self,
        block: Block,
        *,
        night: date,
        title: str,
        amends: str | None = None,
        rewords: bool | None = None,
    ) -> str:
        """Write a free entry, a late answer or a rewording, and give its id. No move is made.

        Unless `rewords` says otherwise, an amendment replaces prose that is already there.
        """
        if amends and rewords is None:
            rewords = any(entry.id == amends and entry.prose for entry in self.entries())
        record = replace(self._new_record(night), amends=amends or "", replaces=bool(rewords))
        self._commit(NoteLine("added", (record.id,)), FREE, [(record, block)], title)
        return record.id

    def draft(self, prompt: str = "") -> str:
        """The text that waits for the decision at this head: typed, refused, crashed or undone.

        Given the prompt, it also finds undone prose that was reached by other moves.
        """
        key = self.key
        own, spare = self.drafts.own(key), self.unsaved_drafts(key)
        for draft in sorted(spare, key=lambda each: (each.time, each == own), reverse=True):
            if draft == own or draft.text().strip():
                return self.drafts.offer(draft)
        lost = {
            r.id: b
            for d, save in self.saves_lost_from_log()
            if d.key == key
            for r, b in save.blocks
        }
        return undone_prose(self.log, self.head, prompt, lost, self.reading)

    def keep_draft(self, text: str, *, free: bool = False) -> None:
        """Keep what is being typed: for the decision at this head, or else for a free entry."""
        with self._writing_drafts():
            self.drafts.type(FREE if free else self.key, text)

    def line_draft(self) -> str:
        """A one-line answer, such as a name, that was being typed at this head."""
        return self.drafts.line(self.key)

    def keep_line(self, text: str) -> None:
        with self._writing_drafts():
            self.drafts.type_line(self.key, text)

    def draft_file(self, text: str | None = None, *, free: bool = False) -> Path:
        """The draft, or this text in its place, as a file for an editor."""
        with self._writing_drafts():
            if text is None:
                text = "" if free else self.draft()
            return self.drafts.file_for_editor(FREE if free else self.key, text)

    def unsaved_drafts(self, key: str | None = None) -> list[Draft]:
        """The drafts whose text has not reached the log: all, or those with one key."""
        found = self.drafts.all("md", "saving")
        return [each for each in found if key in (None, each.key) and not self.is_logged(each)]

    def saves_lost_from_log(self) -> list[tuple[Draft, PendingSave]]:
        """This machine's copies of whole saves that the log has since lost, oldest first."""
        if self._unlogged[0] != self.log.generation:
            lost = [draft for draft in self.drafts.all("saved") if not self.is_logged(draft)]
            found = [
                (d, save) for d in sorted(lost, key=lambda d: d.time) if (save := d.pending_save())
            ]
            here = [(d, save) for d, save in found if not save.belongs_elsewhere(self.log.folder)]
            self._unlogged = (self.log.generation, here)
        return self._unlogged[1]

    def is_logged(self, draft: Draft) -> bool:
        """Whether a save got as far as the log."""
        return draft.id in self.log.moves or draft.id in self.log.records

    def finish(self) -> None:
        """Finish this machine's saves that a crash interrupted after the log."""
        self.unfinished = ""
        if any(self.is_logged(draft) for draft in self.drafts.all("saving")):
            try:
                with self.writing():
                    self._finish_interrupted()
            except UserError as error:
                self.unfinished = joined("An entry still waits to go on its page.", error)

    def restore(self, title: str, blocks: Sequence[tuple[Record, Block]]) -> Path:
        """Put blocks on their night's page again, under their own ids. Call it while writing."""
        name = self._pages.choose(blocks[0][0].night, title)
        self._pages.write(name, title, blocks)
        return self.root / name

    def restore_to_log(self, title: str, record: Record, block: Block) -> None:
        """Put a block that the log has lost on its night's page, and in the log, again."""
        record = replace(record, dated="player")
        self._commit(NoteLine("added", (record.id,)), FREE, [(record, block)], title)

    def choose(self, others: Sequence[str]) -> None:
        """After a fork, record that the game goes on from this head, and not from the `others`."""
        with self.writing():
            line = self._new_move_line({"branch": self.head.id}, [], self.head.state)
            restores = self.log.in_force(self.head).id
            self.log.add(
                replace(line, n=self.log.count + 1, restores=restores, closes=tuple(others))
            )
        self.refresh()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the lock over a log that is up to date, and word any failure for the player."""
        try:
            with self._host.locked(self.id), self.steady(False):
                self.log.read()
                yield
                self._host.make_durable()
        except OSError as error:
            raise UserError(disk.write_failure_message(error, self.root)) from error

    @contextmanager
    def _writing_drafts(self) -> Iterator[None]:
        """Word any failure to write a draft for the player."""
        try:
            yield
            self._host.make_durable()
        except OSError as error:
            why = disk.write_failure_message(error, self.drafts.folder)
            raise UserError(
                "The draft cannot be written, so copy your text somewhere.", why
            ) from error

    def _new_move_line(
        self, answer: dict[str, Any], events: list[Any], state: dict[str, Any]
    ) -> MoveLine:
        now, elsewhere = datetime.now().astimezone(), not self.log.is_own(self.head.id)
        stored = StoredState.whole(state)
        return MoveLine(
            disk.random_id(), self.head.id, now, answer, events, stored, elsewhere=elsewhere
        )

    def _new_record(self, night: date) -> Record:
        """The record of a new block. `_write_log_and_page` fills in its page and the rest."""
        dated: Dating = "clock" if night < self.log.latest_night else ""
        dated = "player" if self.chosen_night else dated
        return Record(self.log.tag + disk.random_id(), night, "", dated=dated)

    def _commit(
        self, line: MoveLine | NoteLine, key: str, blocks: list[tuple[Record, Block]], title: str
    ) -> None:
        """Do a whole save, from its copy among the drafts onwards. `key` is that of the drafts."""
        for _, block in blocks:
            check_length(block.prose)
        blocks = [(record, replace(b, prose=escaping.clean(b.prose))) for record, b in blocks]
        name = line.id if isinstance(line, MoveLine) else line.of[0]
        draft = None
        if blocks:
            with self._writing_drafts():
                draft = self.drafts.begin(
                    key, name, PendingSave(title, tuple(blocks), str(self.log.folder))
                )
        try:
            if any(is_over(block.prose, ENTRY_LIMIT) for _, block in blocks):
                raise UserError("An entry can hold 1 MB at most. Split this one into several.")
            with self.writing():
                self._write_log_and_page(line, blocks, title)
                if draft:
                    self._mark_written(draft)
        except UserError as error:
            if not (draft and any(block.prose for _, block in blocks)):
                if draft and not self.is_logged(draft):
                    draft.remove()
                raise
            error.args = (joined(error, remedy("draft-kept")),)
            raise
        if isinstance(line, MoveLine):
            self.head = self.log.moves[line.id]
        if draft and not self._pruned:
            self.prune()

    def _write_log_and_page(
        self, line: MoveLine | NoteLine, blocks: list[tuple[Record, Block]], title: str
    ) -> None:
        """Append the line to the log and the blocks to the page. Call it while `writing`."""
        if isinstance(line, MoveLine) and self.log.head().id != line.parent:
            self.head = self.log.head()
            raise HeadMoved(remedy("head-moved"), "Go on from where the game now stands.")
        self._finish_interrupted()
        if not blocks:
            self.log.add(replace(line, n=self.log.count + 1))
            return
        night = blocks[0][0].night
        page = self._pages.choose(night, title)
        described = [
            replace(
                record,
                page=page,
                heading=escaping.fingerprint(heading_of(block)),
                prompt=escaping.fingerprint(block.prompt) if record.amends and block.prompt else "",
                title=escaping.fingerprint(title_of(title, night)),
                about=block.about,
                wanted=block.asked and not block.optional,
                words=bool(block.prose),
            )
            for record, block in blocks
        ]
        with self.log.adding(replace(line, n=self.log.count + 1, entries=tuple(described))):
            self._pages.write(page, title, blocks)

    def _mark_written(self, draft: Draft) -> None:
        """End a save whose page is written: note that in the log, and keep its draft as a copy."""
        with suppress(OSError, UserError):  # the page has it; without the note, we only look again
            if draft.id not in self.log.noted("written"):
                self.log.add(NoteLine("written", (draft.id,)))
            self.drafts.finish(draft, self.unsaved_drafts(draft.key))

    def _finish_interrupted(self) -> None:
        """Write to the pages what saves that reached the log have yet to.

        Call it while `writing`.
        """
        for draft in sorted(self.drafts.all("saving"), key=lambda each: each.time):
            if not self.is_logged(draft) or not (save := draft.pending_save()):
                continue
            if draft.id not in self.log.noted("written"):
                blocks = [(self.log.records.get(r.id, r), block) for r, block in save.blocks]
                if not self._pages.complete(save.title, blocks):
                    reading = self.reading()
                    lacking = [
                        (record, block)
                        for record, block in blocks
                        if record.id not in reading.copies
                        or block.prose not in reading.prose(record.id)
                    ]
                    if lacking:
                        self.restore(save.title, lacking)
            self._mark_written(draft)

    def prune(self) -> None:
        """Drop the copies of old saves, but only of those that are still on a page."""
        self._pruned, forgotten = True, self.log.noted("forgotten")
        self.drafts.sweep()
        for draft in self.drafts.all("saved"):
            if (forgotten or draft.expired) and (save := draft.pending_save()):
                left = [(r.id, block) for r, block in save.blocks if r.id not in forgotten]
                if (draft.expired or not left) and all(self._is_on_a_page(*each) for each in left):
                    draft.remove()

    def _is_on_a_page(self, name: str, block: Block) -> bool:
        reading = self.reading()
        return name in reading.copies and bool(reading.prose(name) or not block.prose)
