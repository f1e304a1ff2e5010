"""Searching a journals folder, through an SQLite index that is only a cache."""

import os
import re
import sqlite3
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple, TypeVar

from companion.base.errors import UserError
from companion.base.progress import Progress as Progress
from companion.base.prose import words as search_words
from companion.journal.page_files import TAG, cache_file, walk

T = TypeVar("T")

QUERY_LIMIT = 1000  # characters
_EXCERPT = 200  # characters
_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (name BLOB PRIMARY KEY, stamp TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, file BLOB, entry TEXT, tag TEXT, night TEXT, line INTEGER);
CREATE INDEX IF NOT EXISTS by_file ON passages (file);
CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, heading TEXT, prompt TEXT, prose TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (prompt, prose, tokenize = 'porter ascii');
"""
_FILTER = "night BETWEEN :since AND :until AND :tag IN ('', tag)"
# The player's own words count for more than a prompt's.
_BY_WORDS = f"""
SELECT id, file, entry, tag, night, line FROM words JOIN passages ON id = words.rowid
WHERE words MATCH :query AND {_FILTER} ORDER BY bm25(words, 0.25, 1.0), night DESC
"""
_HOLDING = """
SELECT entry FROM words JOIN passages ON id = words.rowid
WHERE words MATCH ? AND tag = ? AND entry != ''
"""
_BY_SIGNS = f"""
SELECT id, file, entry, tag, night, line FROM passages JOIN texts USING (id)
WHERE instr(prose, :query) AND {_FILTER} ORDER BY night DESC
"""


@dataclass(frozen=True)
class Hit:
    """An entry, or some other text, that matches. Private text is searched and shown too."""

    path: Path
    line: int
    night: date
    game: str | None
    entry: str | None
    heading: str
    excerpt: str
    spans: tuple[tuple[int, int], ...]  # where the matches lie in the excerpt


class _Index(NamedTuple):
    db: sqlite3.Connection
    root: Path
    games: dict[str, str]  # by tag
    tag: str  # of the one game asked about, or empty


def search(
    folder: Path,
    query: str,
    *,
    game: str | None = None,
    since: date | None = None,
    until: date | None = None,
    limit: int = 20,
    progress: Progress | None = None,
) -> list[Hit]:
    """The passages that hold every word of the query, best first."""
    query = query.encode(errors="replace").decode().strip()
    if not query:
        raise UserError("There is nothing to search for. Give a word or two.")
    if len(query) > QUERY_LIMIT:
        raise UserError(f"A search can be {QUERY_LIMIT} characters at most. Give fewer words.")
    facts = {"since": str(since or date.min), "until": str(until or date.max)}
    return _consult(folder, game, lambda index: _find(index, query, facts, limit), progress)


def holding(folder: Path, words: Sequence[str], *, game: str) -> dict[str, set[str]]:
    """For each word, the ids of a game's entries whose prompt or prose holds it in any form."""

    def entries(index: _Index, word: str) -> set[str]:
        phrase = " ".join(search_words.words(word))
        return {row[0] for row in index.db.execute(_HOLDING, (f'"{phrase}"', index.tag))}

    return _consult(folder, game, lambda index: {word: entries(index, word) for word in words})


def _consult(
    folder: Path, game: str | None, ask: Callable[[_Index], T], progress: Progress | None = None
) -> T:
    """Ask an index that is up to date. One that is spoilt is made again, in memory if need be."""
    root = folder.absolute()
    games = _games(root)
    tag = next((tag for tag, name in games.items() if name == game), "-") if game else ""
    cache = cache_file(root, ".1.sqlite") if root.is_dir() else None
    for place in (cache, cache, None):
        try:
            with closing(_connect(place)) as db:
                _update(db, root, games, progress)
                return ask(_Index(db, root, games, tag))
        except (sqlite3.Error, OSError) as error:
            failure = error
            if place and "locked" not in str(error):
                with suppress(OSError):
                    place.unlink()
    raise UserError(f"Search needs a Python whose SQLite has FTS5 ({failure}). Install another.")


def _connect(path: Path | None) -> sqlite3.Connection:
    if path:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))  # it holds private text
    return sqlite3.connect(path or ":memory:", timeout=10)


def _games(root: Path) -> dict[str, str]:
    """Each game's id, by its tag."""
    games = {}
    with suppress(OSError):
        for name in os.listdir(root / "games"):  # noqa: PTH208
            if re.search(f"-[0-9a-f]{{{TAG}}}$", name):
                games[name[-TAG:]] = name
            else:  # the player has renamed its folder
                from companion.journal.folder import Folder

                with suppress(UserError):
                    games[Folder(root).log(name).tag] = name
    return games


def _update(
    db: sqlite3.Connection, root: Path, games: dict[str, str], progress: Progress | None
) -> None:
    """Index again whatever has changed."""
    db.executescript(_SCHEMA)
    now = {os.fsencode(name): stamp for name, stamp in walk(root)[0].items()}
    if now == dict(db.execute("SELECT name, stamp FROM files")):
        return
    from companion.journal.search_passages import PassageReader

    source = PassageReader(root, games)
    with db:
        db.execute("BEGIN IMMEDIATE")
        then = dict(db.execute("SELECT name, stamp FROM files"))
        for name in [name for name in then if now.get(name) != then[name]]:
            ids = db.execute("SELECT id FROM passages WHERE file = ?", (name,)).fetchall()
            for table in ("words", "texts", "passages"):
                db.executemany(f"DELETE FROM {table} WHERE rowid = ?", ids)
            db.execute("DELETE FROM files WHERE name = ?", (name,))
        changed = [name for name in now if now[name] != then.get(name)]
        for number, name in enumerate(changed, 1):
            if progress and number % 200 == 0:
                progress("Reading your pages", number / len(changed))
            db.execute("INSERT INTO files VALUES (?, ?)", (name, now[name]))
            for each in source.of(os.fsdecode(name)):
                place = (name, each.entry, each.tag, str(each.night), each.line)
                row = db.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?)", place)
                texts = (row.lastrowid, each.heading, each.prompt, each.prose)
                db.execute("INSERT INTO texts VALUES (?, ?, ?, ?)", texts)
                folded = (
                    search_words.words(t) for t in (f"{each.heading} {each.prompt}", each.prose)
                )
                db.execute(
                    "INSERT INTO words (rowid, prompt, prose) VALUES (?, ?, ?)",
                    (texts[0], *map(" ".join, folded)),
                )


def _find(index: _Index, query: str, nights: dict[str, str], limit: int) -> list[Hit]:
    db, root, games, tag = index
    facts = nights | {"tag": tag}
    hits: dict[object, Hit] = {}
    for sql, asked in _attempts(query):
        for row, file, entry, tag, night, line in db.execute(sql, facts | {"query": asked}):
            if len(hits) >= limit:
                break
            texts = db.execute("SELECT heading, prompt, prose FROM texts WHERE id = ?", (row,))
            heading, prompt, prose = texts.fetchone()
            key = entry or (tag or file, prose)  # a conflicted copy says it all again
            if key in hits:
                continue
            if sql == _BY_SIGNS:
                text, spans = prose, [m.span() for m in re.finditer(re.escape(query), prose)]
            else:
                text, spans = _matches(db, row, asked, prompt, prose)
            line += 0 if entry or not spans else text.count("\n", 0, spans[0][0])
            path, when = root / os.fsdecode(file), date.fromisoformat(night)
            excerpt = _excerpt(text, spans)
            hits[key] = Hit(path, line, when, games.get(tag), entry or None, heading, *excerpt)
        if hits:
            break
    return list(hits.values())


def _attempts(query: str) -> list[tuple[str, str]]:
    """Whole words, and failing that their beginnings. Only letters reach FTS5, in quotes."""
    phrases = [" ".join(found) for part in query.split() if (found := search_words.words(part))]
    if not phrases:
        return [(_BY_SIGNS, query)]
    whole = " AND ".join(f'"{phrase}"' for phrase in phrases)
    together = f' OR "{" ".join(phrases)}"' if len(phrases) > 1 else ""  # ranks a phrase higher
    begun = " AND ".join(f'"{phrase}"{"*" if len(phrase) > 2 else ""}' for phrase in phrases)
    return [(_BY_WORDS, f"({whole}){together}"), (_BY_WORDS, begun)]


def _matches(
    db: sqlite3.Connection, row: int, asked: str, prompt: str, prose: str
) -> tuple[str, list[tuple[int, int]]]:
    """The text to quote, and where in it the words that matched lie."""
    marked = db.execute(
        "SELECT highlight(words, 1, '<', '>'), highlight(words, 0, '<', '>') FROM words "
        "WHERE words MATCH ? AND rowid = ?",
        (asked, row),
    ).fetchone()
    for text, folded in zip((prose, prompt), marked, strict=True):
        wanted = set(" ".join(re.findall("<([^>]*)>", folded)).split())
        text = unicodedata.normalize("NFC", text)
        spans: list[tuple[int, int]] = []
        for word in search_words.WORD.finditer(text if wanted else ""):
            if search_words.fold(word[0]) in wanted:
                spans.append(word.span())
                if len(spans) == 200:
                    break
        if spans:
            return text, spans
    return prose or prompt, []


def _excerpt(text: str, spans: list[tuple[int, int]]) -> tuple[str, tuple[tuple[int, int], ...]]:
    """The stretch that holds the most different matches, on one line."""

    def worth(span: tuple[int, int]) -> int:
        return len({text[a:b].lower() for a, b in spans if 0 <= a - span[0] < _EXCERPT - 70})

    first = max(spans, key=worth)[0] if spans else 0
    start = max(0, min(first - 60, len(text) - _EXCERPT))
    start = text.find(" ", start, first) + 1 or start if start else 0
    end = start + _EXCERPT
    if end < len(text) and (space := text.rfind(" ", end - 30, end)) > first:
        end = space
    excerpt, found, at = "…" if start else "", [], start
    for a, b in spans:
        if start <= a and b <= end:
            excerpt += re.sub(r"\s+", " ", text[at:a])
            found.append((len(excerpt), len(excerpt) + b - a))
            excerpt, at = excerpt + text[a:b], b
    excerpt += re.sub(r"\s+", " ", text[at:end]) + ("…" if end < len(text) else "")
    return excerpt, tuple(found)
