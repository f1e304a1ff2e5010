"""A game's logs, one for each machine, read as one history.

Each move names its parent, so the moves make a tree, and a head is a move with no child. An undo is
a move too: it `restores` an earlier one. The moves in force are those that lead to a head, less any
that were taken back.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from companion.base.errors import UserError
from companion.base.messages import joined, remedy
from companion.journal import disk
from companion.journal.folder_scan import TAG
from companion.journal.logs.log_file import Damage, LogFile, NumberedLines
from companion.journal.logs.log_lines import Dating, MoveLine, NoteLine, Record, encode
from companion.journal.logs.stored_state import StoredState

OBSIDIAN = (
    "Obsidian Sync carries logs (.jsonl) only if “Sync all other types” is on, on each device."
)
SYNC_ADVICE = f"Wait for the sync, or copy the games folder here. {OBSIDIAN}"


@dataclass(frozen=True)
class Branch:
    """One place from which a game could go on."""

    id: str  # of its last move
    time: datetime
    state: dict[str, Any]
    here: bool  # it was played on this machine


class Fork(UserError):
    """The game has more than one head, and the player must choose."""

    def __init__(self, message: str, game: str, branches: list[Branch]) -> None:
        super().__init__(message)
        self.game = game
        self.branches = branches  # latest first


class Unsynced(UserError):
    """Some moves follow one that has not arrived."""

    def __init__(self, message: str, game: str, branches: list[Branch]) -> None:
        super().__init__(message)
        self.game = game
        self.branches = branches  # where to go on from, if the rest is lost for good


class Log:
    """Every whole line of one game, and what follows from them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files: dict[Path, LogFile] = {}
        self.generation = 0  # changes whenever more has happened than lines being added
        self._rebuild()

    def read(self) -> None:
        """Catch up with the files."""
        try:
            names = sorted(filter(is_log, os.listdir(self.folder)))  # noqa: PTH208
            whole = names != [path.name for path in self._files]
            if whole:
                paths = [self.folder / name for name in names]
                self._files = {path: self._files.get(path) or LogFile(path) for path in paths}
            try:
                for file in self._files.values():
                    new = file.read()
                    whole = whole or not self._extend(file, new)
            finally:
                if whole:
                    self._rebuild()
        except (FileNotFoundError, NotADirectoryError) as error:
            raise UserError(disk.write_failure_message(error, self.folder)) from error
        except OSError as error:
            raise UserError(
                f"{error.filename} cannot be read ({error.strerror}). Check its permissions."
            ) from error

    def _rebuild(self) -> None:
        """Work everything out anew from the lines of all the files."""
        self.generation += 1
        self.moves: dict[str, MoveLine] = {}
        self.records: dict[str, Record] = {}  # in the order of writing
        self.made_by: dict[str, str] = {}  # of each record, the id of its move
        self.order: dict[str, int] = {}  # of each record, the `n` of its line
        self.originals: dict[str, str] = {}  # of each amendment, the entry that it goes back to
        self.rewordings: dict[str, str] = {}  # of each entry that was reworded, the latest block
        self.nights: dict[date, list[Record]] = {}
        self.pages: dict[str, str] = {}  # each page written to, and its title's fingerprint
        self.latest_night = date.min  # of those that the player did not choose
        self.count = 0  # the highest `n` of any line
        self._locations: dict[str, tuple[Path, int]] = {}  # of each move, its file and line
        self._noted: dict[str, set[str]] = {}
        self._lineage: dict[str, MoveLine] = {}
        self.heads: list[MoveLine] = []
        lines: list[MoveLine | NoteLine] = []
        for file in self._files.values():
            for number, line in file.lines.items():
                lines.append(line)
                self._index_line(line, file.path, number)
        for line in sorted(lines, key=lambda line: line.n):
            self._index_records(line)
        self._damage = [each for file in self._files.values() for each in file.damage]
        self._link_moves()
        root = next((line.id for line in self.moves.values() if line.parent is None), None)
        self._tag = (root or next(iter(self.records), None) or self.folder.name[-TAG:])[:TAG]

    def _extend(self, file: LogFile, new: NumberedLines | None) -> bool:
        """Index new lines without a rebuild. Returns False if they need one, as after a fork."""
        for number, line in (new or {}).items():
            if (line.entries or isinstance(line, MoveLine)) and line.n <= self.count:
                return False
            if any(record.id in self.records for record in line.entries):
                return False
            if isinstance(line, MoveLine):
                known = line.id in self.moves or line.id in self._awaited
                if known or line.closes or line.parent not in self.moves:
                    return False
                self._parents[line.id] = line.parent
                self.heads = [line, *(head for head in self.heads if head.id != line.parent)]
            self._index_line(line, file.path, number)
            self._index_records(line)
        return new is not None

    def _index_line(self, line: MoveLine | NoteLine, path: Path, number: int) -> None:
        if isinstance(line, NoteLine):
            self._noted.setdefault(line.kind, set()).update(line.of)
        elif line.id not in self.moves:
            self.moves[line.id] = line
            self._locations[line.id] = (path, number)
            for record in line.entries:
                self.made_by[record.id] = line.id

    def _index_records(self, line: MoveLine | NoteLine) -> None:
        self.count = max(self.count, line.n)
        for record in line.entries:
            if record.id not in self.records:
                self.records[record.id] = record
                self.order[record.id] = line.n
                if record.amends and not record.remark:
                    self.originals[record.id] = self.originals.get(record.amends, record.amends)
                if record.replaces:
                    self.rewordings[self.originals.get(record.id, "")] = record.id
                self.nights.setdefault(record.night, []).append(record)
                self.pages.setdefault(record.page, record.title)
                if self.dating(record) != "player":
                    self.latest_night = max(self.latest_night, record.night)

    def dating(self, record: Record) -> Dating:
        """Who chose a record's night. If the log does not say, the time of its move may."""
        move = self.moves.get(self.made_by.get(record.id, ""))
        if record.dated or move is None:
            return record.dated
        behind = (move.time.date() - record.night).days
        return "clock" if behind == 0 or (behind == 1 and move.time.hour < 12) else "player"

    def _link_moves(self) -> None:
        """Find each move's parent, and from that the heads.

        A move whose parent is on a damaged or lost line follows the nearest move before it. One
        whose parent is in a log that has not synced is an orphan.
        """
        closed = {each for line in self.moves.values() for each in line.closes}
        self._awaited = closed | {line.parent for line in self.moves.values()} - self.moves.keys()
        self._parents: dict[str, str | None] = {}
        self._orphans: list[MoveLine] = []
        ordered = sorted(self.moves.values(), key=lambda line: (line.n, line.time))
        for index, line in enumerate(ordered):
            parent = line.parent
            if parent is not None and parent not in self.moves:
                path, number = self._locations[line.id]
                spoilt = {d.path for d in self._damage if d.kind in ("damaged", "newer")}
                if line.elsewhere and not spoilt - {path} and parent not in closed:
                    self._orphans.append(line)
                    self._parents[line.id] = None
                    continue
                if not line.elsewhere and path not in spoilt:
                    self._damage.append(Damage(path, number, "lost", parent))
                before = [each.id for each in ordered[:index] if each.n < line.n]
                beside = [each for each in before if self._locations[each][0] == path]
                parent = next(reversed(before if line.elsewhere else beside or before), None)
            self._parents[line.id] = parent
        passed = closed | set(self._parents.values())
        self.heads = [line for line in reversed(ordered) if line.id not in passed]

    def head(self) -> MoveLine:
        """The one move that nothing follows. Raises `UserError` if there is not exactly one."""
        game = self.folder.name
        if not self.heads:
            if self.newer:
                raise UserError(str(self.newer))
            raise UserError(
                f"{next(iter(self._files), self.folder)} holds no whole move. If it is still "
                "syncing, wait; otherwise restore it from a backup. The pages are untouched."
            )
        if self._orphans:
            path, _ = self._locations[self._orphans[0].id]
            raise Unsynced(
                joined(
                    f"{path} follows a move from another machine's "
                    "log, which has not synced yet. Wait for the sync to finish.",
                    OBSIDIAN,
                    remedy("accept-lost-log", game=game, branch=self.heads[0].id),
                ),
                game,
                self.branches(),
            )
        if len(self.heads) > 1:
            ways = " or ".join(
                f"{each.id} ({'this' if each.here else 'another'} machine, "
                f"{each.time.astimezone():%Y-%m-%d %H:%M})"
                for each in self.branches()
            )
            raise Fork(
                joined(
                    f"Two machines played {game} on from the same move.",
                    remedy("choose-branch", game=game, ways=ways),
                    "The writing of both is kept.",
                ),
                game,
                self.branches(),
            )
        return self.heads[0]

    def branches(self) -> list[Branch]:
        """The heads, latest first."""
        found = [Branch(h.id, h.time, h.state, self.is_own(h.id)) for h in self.heads]
        return sorted(found, key=lambda branch: branch.time, reverse=True)

    def missing(self) -> list[str]:
        """The ids of the moves that are named as a parent, and have not synced."""
        return [line.parent for line in self._orphans if line.parent]

    @property
    def tag(self) -> str:
        """The digits that begin the id of each of the game's entries."""
        return self._tag

    def is_head(self, line: MoveLine) -> bool:
        return any(head.id == line.id for head in self.heads)

    def in_force(self, line: MoveLine) -> MoveLine:
        """The move that a line stands for: itself, unless it is an undo or a choice."""
        return self.moves.get(line.restores, line)

    def before(self, line: MoveLine) -> MoveLine | None:
        """The move that was in force when this one was made."""
        parent = self._parents.get(line.id)
        return self.in_force(self.moves[parent]) if parent else None

    def lineage(self, head: MoveLine) -> list[MoveLine]:
        """The moves in force at a head, root first."""
        return list(self.moves_in_force(head).values())

    def moves_in_force(self, head: MoveLine) -> Mapping[str, MoveLine]:
        """The moves in force at a head, by their ids, root first.

        The mapping is a cache that the next call changes, which walks back only to a move in it.
        """
        found: dict[str, MoveLine] = {}
        line: MoveLine | None = self.in_force(head)
        while line and line.id not in found and line.id not in self._lineage:
            found[line.id] = line
            line = self.before(line)
        while self._lineage and (not line or next(reversed(self._lineage)) != line.id):
            self._lineage.popitem()
        self._lineage.update(reversed(found.items()))
        return self._lineage

    def noted(self, kind: str) -> set[str]:
        """Every id that the notes of one kind name. See `NoteLine.kind`."""
        return self._noted.get(kind, set())

    @property
    def newer(self) -> Damage | None:
        """The first line from a later version, if there is one."""
        return next((each for each in self._damage if each.kind == "newer"), None)

    def damage(self) -> list[Damage]:
        """The lines that cannot be read, but for those that the player has accepted."""
        known = self.noted("damage")
        found = [d for d in self._damage if d.kind != "newer" and d.mark not in known]
        return [self.newer, *found] if self.newer else found

    def is_own(self, move: str) -> bool:
        """Whether this machine made a move."""
        try:
            return self._locations[move][0].name == self._own_file.name
        except OSError:
            return False

    def _as_stored(self, whole: StoredState) -> StoredState:
        """A whole state as it would be stored next in this machine's log: whole, or as a patch."""
        file = self._files.get(self._own_file)
        return StoredState.after(file.last_two_states() if file else {}, whole)

    @cached_property
    def _own_file(self) -> Path:
        return self.folder / f"{disk.machine_id()}.jsonl"

    @contextmanager
    def adding(self, line: MoveLine | NoteLine) -> Iterator[None]:
        """Add a line to this machine's log, and take it back if the `with` block fails."""
        if self.newer:
            raise UserError(str(self.newer))
        if isinstance(line, MoveLine):
            line = replace(line, stored=self._as_stored(line.stored))
        path, data = self._own_file, encode(line)
        file = self._files.get(path)
        if file and file.torn:
            torn = tuple(each.mark for each in file.damage if each.kind == "torn")
            data = b"\n" + (encode(NoteLine("damage", torn)) if torn else b"") + data
        if file:
            with path.open("rb") as old:
                wide = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(old.read(2))
            data = data.decode().encode(wide) if wide else data
        with disk.appended(path, data):
            yield
        try:
            if not (file and self._extend(file, file.appended(data))):
                self._rebuild()
        except OSError:
            file = None
        if not file:
            self.read()

    def add(self, line: MoveLine | NoteLine) -> None:
        """Add a line to this machine's log."""
        with self.adding(line):
            pass


def is_log(name: str) -> bool:
    """Whether a file in a game's folder is a log. A sync tool's copy of one counts too."""
    return name.endswith(".jsonl") and not name.startswith(".")
