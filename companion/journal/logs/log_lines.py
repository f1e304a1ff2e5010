"""Encode and decode the lines of a log: moves, and notes about the pages."""

import json
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal

from companion.journal.logs.stored_state import StoredState, compact

FORMAT = 2  # which is written. Every earlier one is read
_ID = re.compile("[0-9a-f]{8,32}")
_STATE = re.compile(rb',"(?:state|patch)":(?={)')
_SUM = b',"sum":"'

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
    """One move, with the state after it."""

    id: str
    parent: str | None
    time: datetime
    answer: dict[str, Any]
    events: list[dict[str, Any]]
    stored: StoredState
    n: int = 0  # one more than the highest in the game so far: an order that needs no clock
    entries: tuple[Record, ...] = ()
    restores: str = ""  # an undo or a choice of branch: the move that is in force again
    closes: tuple[str, ...] = ()  # heads given up, and missing moves done without
    elsewhere: bool = False  # the parent is in another machine's log
    draft_key: str = ""  # of the drafts for the decision that follows it
    format: int = FORMAT

    @property
    def state(self) -> dict[str, Any]:
        return self.stored.value


@dataclass(frozen=True)
class NoteLine:
    """A line that is not a move."""

    # `added`: a block was saved with no move. `written`: a save has reached its page.
    # `forgotten`: the player has deleted an entry. `ahead` and `damage`: the player has accepted
    # an entry that the log lacks, or a damaged line.
    kind: str
    of: tuple[str, ...] = ()  # the ids of what it is about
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
        extra["key"] = line.draft_key
    extra = {name: value for name, value in extra.items() if value}
    if isinstance(line, NoteLine):
        return compact(data | extra) + b"\n"
    stored = line.stored
    opening = compact(data | {"bases": stored.bases} if stored.bases else data)[:-1]
    name = b',"patch":' if stored.bases else b',"state":'
    rest = compact({"sum": _checksum(stored.text)} | extra)[1:]
    return opening + name + stored.text + b"," + rest + b"\n"


def _checksum(text: bytes) -> str:
    return f"{zlib.crc32(text):08x}"


def decode(raw: bytes) -> MoveLine | NoteLine:
    """One line read back. Raises ValueError if it is not whole. A patch is not yet linked."""
    try:
        data, text = _parsed(raw)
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
            _stored_state(data, text),
            n,
            entries,
            _checked(data.get("restores", ""), str),
            _ids(data.get("closes", [])),
            bool(data.get("elsewhere")),
            _id(data["key"]) if "key" in data else "",
            data["v"],
        )
    except (KeyError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise ValueError("not a line of a log") from error


def _parsed(raw: bytes) -> tuple[dict[str, Any], bytes]:
    """A line's fields, and the unparsed text of its state or patch.

    That is left out of the fields if its checksum is right. Otherwise the text is empty, and the
    fields have it.
    """
    found, end = _STATE.search(raw), raw.rfind(_SUM)
    text = raw[found.end() : end] if found and found.end() < end else b""
    if found and text and raw.startswith(_checksum(text).encode(), end + len(_SUM)):
        return json.loads(raw[: found.end()] + b"{}" + raw[end:]), text
    return json.loads(raw), b""


def _stored_state(data: dict[str, Any], text: bytes) -> StoredState:
    bases = _ids(data.get("bases", []))
    value = _checked(data["patch" if bases else "state"], dict)
    if not text:  # some tool has spaced the line otherwise, or it is damaged
        text = compact(value)
        # Later states are built on this one, so none may be wrong. In format 1, each stood alone.
        if data["v"] > 1 and _checksum(text) != data["sum"]:
            raise ValueError("the sum is wrong")
    return StoredState(text, bases)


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
