"""Read one machine's log, and after that only what it gains."""

import os
import zlib
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from companion.base import encoding
from companion.base.messages import joined, remedy
from companion.journal.folder_scan import stamp
from companion.journal.logs.log_lines import MoveLine, NewerFormat, NoteLine, decode
from companion.journal.logs.stored_state import StoredState

NumberedLines = dict[int, MoveLine | NoteLine]  # by their numbers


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


class LogFile:
    """One log file's lines, and its damage."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: NumberedLines = {}
        self.damage: list[Damage] = []
        self._states: dict[str, StoredState] = {}  # by the ids of their moves
        self.torn = False  # its last line has no end
        self._stamp = ""
        self._size = self._sum = self._count = 0  # of what has been read: bytes, their CRC, lines

    def read(self) -> NumberedLines | None:
        """The lines that are new; or None if more has changed than whole lines being added."""
        if stamp(os.stat(self.path)) == self._stamp:  # noqa: PTH116
            return {}
        with self.path.open("rb") as file:
            now, data = stamp(os.fstat(file.fileno())), file.read()
        self._stamp = now
        if data.startswith((b"\xff\xfe", b"\xfe\xff")):
            data = encoding.decode(data).encode()
        same = len(data) >= self._size and zlib.crc32(memoryview(data)[: self._size]) == self._sum
        if same and len(data) == self._size:
            return {}
        if same and not self.torn:
            return self._parse_appended(data[self._size :])
        self.lines, self.damage, self._states = {}, [], {}
        self._size = self._sum = self._count = 0
        self._parse_appended(data)
        return None

    def appended(self, data: bytes) -> NumberedLines | None:
        """As `read`, just after this process has read the file and then added these bytes."""
        status = self.path.stat()
        if self.torn or status.st_size != self._size + len(data):
            return self.read()
        self._stamp = stamp(status)
        return self._parse_appended(data)

    def last_two_states(self) -> dict[str, StoredState]:
        """By the ids of their moves, the older first."""
        return dict(reversed(list(islice(reversed(self._states.items()), 2))))

    def _linked(self, line: MoveLine | NoteLine) -> MoveLine | NoteLine:
        """The line, with its state's patch linked to its base.

        Raises ValueError if that is gone.
        """
        # No patch is built on a line of format 1, whose sum may be wrong.
        if isinstance(line, MoveLine) and line.format > 1:
            if not line.stored.link(self._states):
                raise ValueError("both of the moves that it is a patch on are gone")
            self._states.setdefault(line.id, line.stored)
        return line

    def _parse_appended(self, data: bytes) -> NumberedLines | None:
        """Parse bytes that follow those already read.

        Returns their lines, or None on new damage.
        """
        rows, known = data.split(b"\n"), len(self.damage)
        new: NumberedLines = {}
        for number, raw in enumerate(rows, self._count + 1):
            if not raw or raw.isspace():
                continue
            try:
                new[number] = self._linked(decode(raw))
            except ValueError as error:
                kind = "torn" if number == self._count + len(rows) else "damaged"
                kind = "newer" if isinstance(error, NewerFormat) else kind
                mark = f"{zlib.crc32(raw.strip()):08x}"
                self.damage.append(Damage(self.path, number, kind, mark))
        self.lines |= new
        self._size, self._sum = self._size + len(data), zlib.crc32(data, self._sum)
        self._count, self.torn = self._count + len(rows) - 1, bool(rows[-1])
        return new if len(self.damage) == known else None
