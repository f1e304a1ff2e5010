"""Compare texts by MiniLM's vectors. They are cached by a digest of the text, so an edited
passage is read again and the cache holds no word of any."""

import contextlib
import hashlib
import os
import sqlite3
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from companion.base.messages import remedy

# The library would otherwise report on its use to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from companion.base.errors import UserError
from companion.base.prose import sentences
from companion.muse.calls import Call
from companion.muse.text import keywords

WIDTH = 384
TOKENS = 256  # what the model was made for; its tokenizer's file says 128
_ALL = "SELECT key, vector FROM vectors"
_BATCH = 100  # vectors between writes, which is the most that a cancelled call loses


@lru_cache(maxsize=1)
def _load(model: Path) -> tuple[Any, Any]:
    """The tokenizer and the model, which every game shares."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    onnxruntime.disable_telemetry_events()
    try:
        tokenizer = Tokenizer.from_str((model / "tokenizer.json").read_text("utf-8"))
        session = onnxruntime.InferenceSession(
            model / "model_quantized.onnx", options, providers=["CPUExecutionProvider"]
        )
    except Exception as error:  # both libraries raise the bare class
        raise UserError(f"The model in {model} is damaged.", remedy("muse-delete-model")) from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(TOKENS)
    return tokenizer, session


class Embeddings:
    """Compares a query with some texts, which are mostly the same from one query to the next."""

    def __init__(self, model: Path, cache: Path, doing: str) -> None:
        """`doing` is what the player is told while texts are read for the first time."""
        self._doing = doing
        self._lock = threading.Lock()
        self._tokenizer, self._session = _load(model)
        self._cache = cache
        self._vectors: dict[str, bytes] = {}
        self._texts: Sequence[str] = ()
        self._matrix: Any = np.zeros((0, WIDTH), np.float32)

    def likeness(self, query: str, texts: Sequence[str], call: Call) -> list[float]:
        """The cosine of the query with each text."""
        # A prompt's closing question says less of what it is about than the event before it.
        event = " ".join(line for line in sentences(query) if not line.endswith("?"))
        with call.holding(self._lock):
            self._learn(texts, call)
            return list((self._matrix @ self._vector(event or query, query)).tolist())

    def _learn(self, texts: Sequence[str], call: Call) -> None:
        if texts == self._texts:
            return
        new = {_digest(text): text for text in texts if text not in self._vectors}
        look_up = len(new) > 10 or (new and not self._vectors)
        for key, vector in self._in_cache(lambda db: db.execute(_ALL)) if look_up else ():
            if key in new and isinstance(vector, bytes) and len(vector) == WIDTH * 4:
                self._vectors[new.pop(key)] = vector
        rows = []
        try:
            for done, (key, text) in enumerate(new.items()):
                call.report(self._doing, done / len(new))
                self._vectors[text] = self._vector(text, text).tobytes()
                rows.append((key, self._vectors[text]))
                if len(rows) == _BATCH:
                    self._store(rows)
                    rows = []
        finally:
            self._store(rows)
        joined = b"".join(self._vectors[text] for text in texts)
        self._texts, self._matrix = texts, np.frombuffer(joined, np.float32).reshape(-1, WIDTH)

    def _vector(self, text: str, source: str) -> Any:
        """Half the text as written, half its content words alone: these carry no tone or person,
        which every entry of a journal has in common."""
        bare = " ".join(keywords.content_words(source)) or text
        vector = self._embed(text) if bare == text else self._embed(text) + self._embed(bare)
        return vector / np.linalg.norm(vector)

    def _embed(self, text: str) -> Any:
        """One text at a time: in a batch, a quantized model's vectors depend on their company."""
        ids = np.array([self._tokenizer.encode(text.encode(errors="replace").decode()).ids], "i8")
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        vector = self._session.run(None, feed)[0][0].mean(axis=0)
        return (vector / np.linalg.norm(vector)).astype(np.float32)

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


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).digest()
