"""Compare texts by MiniLM's vectors. They are cached by a digest of the text, so an edited
passage is read again and the cache holds no word of any."""

import contextlib
import hashlib
import math
import sqlite3
import threading
from array import array
from collections.abc import Callable, Sequence
from operator import add
from pathlib import Path
from typing import Any

from companion.base.prose import sentences
from companion.host.embedder import WIDTH, Embedder
from companion.muse.calls import Call
from companion.muse.text import keywords

_ALL = "SELECT key, vector FROM vectors"
_AT_ONCE = 4  # texts between reports of progress
_BATCH = 100  # vectors between writes, which is the most that a cancelled call loses


class Embeddings:
    """Compares a query with some texts, which are mostly the same from one query to the next."""

    def __init__(self, model: Embedder, cache: Path, doing: str) -> None:
        """`doing` is what the player is told while texts are read for the first time."""
        self._model, self._cache, self._doing = model, cache, doing
        self._lock = threading.Lock()
        self._vectors: dict[str, bytes] = {}
        self._texts: Sequence[str] = ()
        self._matrix = b""  # the vectors of those texts, end to end

    def likeness(self, query: str, texts: Sequence[str], call: Call) -> list[float]:
        """The cosine of the query with each text."""
        # A prompt's closing question says less of what it is about than the event before it.
        event = " ".join(line for line in sentences(query) if not line.endswith("?"))
        # Its content words alone carry no tone or person, which a journal's entries all share.
        bare = " ".join(keywords.content_words(query))
        with call.holding(self._lock):
            self._learn(texts, call)
            vector = _midway(*self._read([event or query, bare or query]))
            return self._model.cosines(self._matrix, vector)

    def _learn(self, texts: Sequence[str], call: Call) -> None:
        if texts == self._texts:
            return
        new = {_digest(text): text for text in texts if text not in self._vectors}
        look_up = len(new) > 10 or (new and not self._vectors)
        for key, vector in self._in_cache(lambda db: db.execute(_ALL)) if look_up else ():
            if key in new and isinstance(vector, bytes) and len(vector) == WIDTH * 4:
                self._vectors[new.pop(key)] = vector
        unread, rows = list(new.values()), []
        try:
            for done in range(0, len(unread), _AT_ONCE):
                call.report(self._doing, done / len(unread))
                some = unread[done : done + _AT_ONCE]
                for text, vector in zip(some, self._read(some), strict=True):
                    self._vectors[text] = vector
                    rows.append((_digest(text), vector))
                if len(rows) >= _BATCH:
                    self._store(rows)
                    rows = []
        finally:
            self._store(rows)
        self._texts, self._matrix = texts, b"".join(self._vectors[text] for text in texts)

    def _read(self, texts: Sequence[str]) -> list[bytes]:
        return list(self._model.vectors([text.encode(errors="replace").decode() for text in texts]))

    def _store(self, rows: list[tuple[bytes, bytes]]) -> None:
        if rows:
            self._in_cache(lambda db: db.executemany("REPLACE INTO vectors VALUES (?, ?)", rows))

    def _in_cache(self, do: Callable[[sqlite3.Connection], sqlite3.Cursor]) -> list[Any]:
        """A cache that cannot be used only costs time, and a damaged one is begun again."""
        try:
            self._cache.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with contextlib.closing(sqlite3.connect(self._cache, timeout=1)) as db, db:
                db.execute("PRAGMA synchronous = OFF")
                db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
                return do(db).fetchall()
        except (OSError, sqlite3.OperationalError):
            return []
        except sqlite3.DatabaseError:
            with contextlib.suppress(OSError):
                self._cache.unlink()
            return []


def _midway(one: bytes, other: bytes) -> bytes:
    total = list(map(add, array("f", one), array("f", other)))
    length = math.hypot(*total)
    return array("f", [each / length for each in total]).tobytes()


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).digest()
