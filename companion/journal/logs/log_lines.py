"""Encode and decode the lines of a log, format 1: moves, and notes about the pages."""

import json
import os
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

FORMAT = 1
_ID = re.compile("[0-9a-f]{8,32}")
_STATE, _SUM = b',"state":', b',"sum":"'

Dating = Literal["player", "clock", ""]  # who chose an entry's night, if that is known


class NewerFormat(ValueError):
    """A line in a later format."""


@dataclass(frozen=True)
class Record:
    """What the log knows of one block on a page. None of it is prose."""

    id: str
    night: date
    page: str  # where it was written, from the journals folder; only ever a hint
    heading: str = ""  # a fingerprint, to know the entry again if its marker is deleted
    prompt: str = ""  # a fingerprint, for an amendment that repeats a prompt
    title: str = ""  # a fingerprint of the title that a page begun by this block has
    about: Mapping[str, Any] = field(default_factory=dict)
    wanted: bool = False  # prose was asked for, and not optional
    words: bool = False  # it was saved with prose
    amends: str = ""
    replaces: bool = False  # an amendment that rewords, rather than adds
    remark: bool = False  # only the note of an undo
    dated: Dating = ""  # "clock" is stored only where the clock has gone back

    def as_json(self) -> dict[str, Any]:
        """The fields that are set."""
        data = vars(self) | {"night": self.night.isoformat(), "about": dict(self.about)}
        return {name: value for name, value in data.items() if value}


@dataclass(frozen=True)
class MoveLine:
    """One move, with the whole state after it."""

    id: str
    parent: str | None
    time: datetime
    answer: dict[str, Any]
    events: list[dict[str, Any]]
    state: dict[str, Any]
    n: int = 0  # one more than the highest in the game so far: an order that needs no clock
    entries: tuple[Record, ...] = ()
    restores: str = ""  # an undo or a choice of branch: the move that is in force again
    closes: tuple[str, ...] = ()  # heads given up, and missing moves done without
    elsewhere: bool = False  # the parent is in another machine's log

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            """A state that `decode` has put off reading is read when it is first wanted."""
            if name != "state" or "_stored" not in vars(self):
                raise AttributeError(name)
            return vars(self).setdefault(name, json.loads(self._stored))


@dataclass(frozen=True)
class NoteLine:
    """A line that is not a move."""

    kind: str  # added, written, forgotten, ahead, or damage
    of: tuple[str, ...] = ()
    n: int = 0
    entries: tuple[Record, ...] = ()


def encode(line: MoveLine | NoteLine) -> bytes:
    """One line of a log: pure ASCII, so that no editor or encoding can spoil it."""
    data: dict[str, Any] = {"v": FORMAT}
    extra: dict[str, Any] = {"n": line.n, "entries": [each.as_json() for each in line.entries]}
    if isinstance(line, NoteLine):
        data |= {"note": line.kind, "of": line.of}
    else:
        data |= {"id": line.id, "parent": line.parent, "time": line.time.isoformat()}
        data |= {"answer": line.answer, "events": line.events}
        extra |= {"restores": line.restores, "closes": line.closes, "elsewhere": line.elsewhere}
    extra = {name: value for name, value in extra.items() if value}
    if isinstance(line, NoteLine):
        return _compact(data | extra) + b"\n"
    state = _compact(line.state)
    rest = _compact({"sum": f"{zlib.crc32(state):08x}"} | extra)
    return _compact(data)[:-1] + _STATE + state + b"," + rest[1:] + b"\n"


def _compact(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode("ascii")


def decode(raw: bytes) -> MoveLine | NoteLine:
    """One line read back. Raises ValueError if it is not whole."""
    start, end = raw.find(_STATE) + len(_STATE), raw.rfind(_SUM)
    stored = raw[start:end] if len(_STATE) < start < end else b""
    # States are nearly all of a log, and few are ever wanted. The sum shows that one is whole.
    if stored[:1] == b"{" and raw.startswith(b"%08x" % zlib.crc32(stored), end + len(_SUM)):
        line = _decoded(raw[:start] + b"{}" + raw[end:])
        vars(line).pop("state", None)
        vars(line)["_stored"] = stored
        return line
    return _decoded(raw)


def _decoded(raw: bytes) -> MoveLine | NoteLine:
    try:
        data = json.loads(raw)
        if _checked(data["v"], int) > FORMAT:
            raise NewerFormat
        n = _checked(data.get("n", 0), int)
        entries = tuple(record_of(each) for each in data.get("entries", ()))
        if "note" in data:
            return NoteLine(_checked(data["note"], str), _ids(data["of"]), n, entries)
        time = datetime.fromisoformat(data["time"])
        return MoveLine(
            _id(data["id"]),
            None if data["parent"] is None else _id(data["parent"]),
            time if time.tzinfo else time.astimezone(),
            _checked(data["answer"], dict),
            _checked(data["events"], list),
            _checked(data["state"], dict),
            n,
            entries,
            _checked(data.get("restores", ""), str),
            _ids(data.get("closes", [])),
            bool(data.get("elsewhere")),
        )
    except (KeyError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise ValueError("not a line of a log") from error


def record_of(data: Mapping[str, Any]) -> Record:
    """A record read back from JSON."""
    return Record(
        _id(data["id"]),
        date.fromisoformat(data["night"]),
        _checked(data.get("page", ""), str),
        _checked(data.get("heading", ""), str),
        _checked(data.get("prompt", ""), str),
        _checked(data.get("title", ""), str),
        _checked(data.get("about", {}), dict),
        bool(data.get("wanted")),
        bool(data.get("words")),
        _checked(data.get("amends", ""), str),
        bool(data.get("replaces")),
        bool(data.get("remark")),
        data["dated"] if data.get("dated") in ("player", "clock") else "",
    )


def last_move(path: Path | str) -> MoveLine | None:
    """The last whole move of a log, found by reading back from its end."""
    with open(path, "rb") as file:  # noqa: PTH123
        size, reach = file.seek(0, os.SEEK_END), 16_384
        while True:
            file.seek(max(0, size - reach))
            for raw in reversed(file.read().split(b"\n")):
                if b'"state"' in raw:
                    try:
                        line = decode(raw)
                    except ValueError:
                        continue
                    if isinstance(line, MoveLine):
                        return line
            if reach >= size:
                return None
            reach *= 8


def _checked(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError(kind)
    return value


def _id(value: Any) -> str:
    if not _ID.fullmatch(value):
        raise ValueError(value)
    return str(value)


def _ids(values: Any) -> tuple[str, ...]:
    return tuple(_checked(value, str) for value in _checked(values, list))
