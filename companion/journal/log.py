"""A game's logs, one for each machine, read as one history."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from companion.base import encoding
from companion.base.errors import UserError
from companion.base.messages import joined, remedy
from companion.journal import disk
from companion.journal.log_lines import MoveLine, NewerFormat, NoteLine, Record, decode, encode
from companion.journal.page_files import TAG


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


@dataclass(frozen=True)
class Damage:
    """A line that cannot be read."""

    path: Path
    number: int
    kind: str  # torn, damaged, lost or newer
    mark: str  # names it in the note that says the player knows

    def __str__(self) -> str:
        return self.message

    @property
    def message(self) -> str:
        where = f"Line {self.number} of {self.path}"
        if self.kind == "newer":
            return f"{where} is from a newer version of grimoire. Upgrade to play this game on."
        what = {
            "torn": "is cut short",
            "damaged": "is damaged",
            "lost": "follows a move that is gone",
        }[self.kind]
        return joined(
            f"{where} {what}.",
            "The game opens at its last whole move, and the line is left as it is.",
            remedy("accept-damage"),
        )


@dataclass
class _File:
    path: Path
    data: bytes = b""
    lines: dict[int, MoveLine | NoteLine] = field(default_factory=dict)
    damage: list[Damage] = field(default_factory=list)

    def read(self) -> bool:
        """Read what is new, and say whether anything was."""
        data = self.path.read_bytes()
        if data.startswith((b"\xff\xfe", b"\xfe\xff")):
            data = encoding.decode(data).encode()
        if data == self.data:
            return False
        if not (self.data.endswith(b"\n") and data.startswith(self.data)):
            self.data, self.lines, self.damage = b"", {}, []
        rows = data[len(self.data) :].split(b"\n")
        first = self.data.count(b"\n") + 1
        for number, raw in enumerate(rows, first):
            if not raw.strip():
                continue
            try:
                self.lines[number] = decode(raw)
            except ValueError as error:
                kind = "torn" if number == first + len(rows) - 1 else "damaged"
                kind = "newer" if isinstance(error, NewerFormat) else kind
                mark = f"{zlib.crc32(raw.strip()):08x}"
                self.damage.append(Damage(self.path, number, kind, mark))
        self.data = data
        return True


class Log:
    """Every whole line of one game, and what follows from them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files: dict[Path, _File] = {}
        self._gather()

    def read(self) -> None:
        """Catch up with the files."""
        try:
            paths = sorted(path for path in self.folder.iterdir() if is_log(path.name))
            changed = paths != list(self._files)
            self._files = {path: self._files.get(path) or _File(path) for path in paths}
            changed |= any([file.read() for file in self._files.values()])  # noqa: C419
        except (FileNotFoundError, NotADirectoryError) as error:
            raise UserError(disk.cause(error, self.folder)) from error
        except OSError as error:
            raise UserError(
                f"{error.filename} cannot be read ({error.strerror}). Check its permissions."
            ) from error
        if changed:
            self._gather()

    def _gather(self) -> None:
        self.moves: dict[str, MoveLine] = {}
        self._homes: dict[str, tuple[Path, int]] = {}
        self._noted: dict[str, set[str]] = {}
        lines: list[MoveLine | NoteLine] = []
        for file in self._files.values():
            for number, line in file.lines.items():
                lines.append(line)
                if isinstance(line, NoteLine):
                    self._noted.setdefault(line.kind, set()).update(line.of)
                elif line.id not in self.moves:
                    self.moves[line.id] = line
                    self._homes[line.id] = (file.path, number)
        lines.sort(key=lambda line: line.n)
        self.count = lines[-1].n if lines else 0
        self.records: dict[str, Record] = {r.id: r for line in lines for r in line.entries}
        self.made_by = {r.id: line.id for line in self.moves.values() for r in line.entries}
        self._damage = [each for file in self._files.values() for each in file.damage]
        self._link()

    def _link(self) -> None:
        """Find each move's parent, bridging damage, and from that the heads."""
        closed = {each for line in self.moves.values() for each in line.closes}
        self._parents: dict[str, str | None] = {}
        self._orphans: list[MoveLine] = []
        ordered = sorted(self.moves.values(), key=lambda line: (line.n, line.time))
        for index, line in enumerate(ordered):
            parent = line.parent
            if parent is not None and parent not in self.moves:
                path, number = self._homes[line.id]
                spoilt = {d.path for d in self._damage if d.kind in ("damaged", "newer")}
                if line.elsewhere and not spoilt - {path} and parent not in closed:
                    self._orphans.append(line)
                    self._parents[line.id] = None
                    continue
                if not line.elsewhere and path not in spoilt:
                    self._damage.append(Damage(path, number, "lost", parent))
                before = [each.id for each in ordered[:index] if each.n < line.n]
                beside = [each for each in before if self._homes[each][0] == path]
                parent = next(reversed(before if line.elsewhere else beside or before), None)
            self._parents[line.id] = parent
        passed = closed | set(self._parents.values())
        self.heads = [line for line in reversed(ordered) if line.id not in passed]

    def head(self) -> MoveLine:
        """The one move that nothing follows. Raises Trouble if there is not exactly one."""
        game = self.folder.name
        if not self.heads:
            if self.newer:
                raise UserError(str(self.newer))
            raise UserError(
                f"{next(iter(self._files), self.folder)} holds no whole move. If it is still "
                "syncing, wait; otherwise restore it from a backup. The pages are untouched."
            )
        if self._orphans:
            raise Unsynced(
                joined(
                    f"{self._homes[self._orphans[0].id][0]} follows a move from another machine's "
                    "log, which has not synced yet. Wait for the sync to finish.",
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
        """The moves that have not synced."""
        return [line.parent for line in self._orphans if line.parent]

    @property
    def tag(self) -> str:
        """The digits that begin the id of each of the game's entries."""
        root = next((line.id for line in self.moves.values() if line.parent is None), None)
        return (root or next(iter(self.records), None) or self.folder.name[-TAG:])[:TAG]

    def in_force(self, line: MoveLine) -> MoveLine:
        """The move that a line stands for: itself, unless it is an undo or a choice."""
        return self.moves.get(line.restores, line)

    def before(self, line: MoveLine) -> MoveLine | None:
        """The move that was in force when this one was made."""
        parent = self._parents.get(line.id)
        return self.in_force(self.moves[parent]) if parent else None

    def lineage(self, head: MoveLine) -> list[MoveLine]:
        """The moves in force at a head, root first."""
        found: dict[str, MoveLine] = {}
        line: MoveLine | None = self.in_force(head)
        while line and line.id not in found:
            found[line.id] = line
            line = self.before(line)
        return list(reversed(found.values()))

    def noted(self, kind: str) -> set[str]:
        """Everything that notes of one kind name."""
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
            return self._homes[move][0].name == f"{disk.machine()}.jsonl"
        except OSError:
            return False

    @contextmanager
    def adding(self, line: MoveLine | NoteLine) -> Iterator[None]:
        """Add a line to this machine's log, and take it back if the body cannot be written."""
        if self.newer:
            raise UserError(str(self.newer))
        path = self.folder / f"{disk.machine()}.jsonl"
        data = encode(line)
        file = self._files.get(path)
        if file and file.data and not file.data.endswith(b"\n"):
            torn = tuple(each.mark for each in file.damage if each.kind == "torn")
            data = b"\n" + (encode(NoteLine("damage", torn)) if torn else b"") + data
        if file:
            with path.open("rb") as old:
                wide = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(old.read(2))
            data = data.decode().encode(wide) if wide else data
        with disk.appended(path, data):
            yield
        self.read()

    def add(self, line: MoveLine | NoteLine) -> None:
        """Add a line to this machine's log."""
        with self.adding(line):
            pass


def is_log(name: str) -> bool:
    """Whether a file in a game's folder is a log. A sync tool's copy of one counts too."""
    return name.endswith(".jsonl") and not name.startswith(".")
