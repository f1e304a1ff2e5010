"""Search a journals folder, through an SQLite index that is only a cache."""

import os
import re
import sqlite3
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from companion.base.errors import UserError
from companion.base.progress import Progress
from companion.base.prose import words as search_words
from companion.journal.folder_scan import TAG, cache_file, walk
from companion.journal.search.search_wordings import Wordings, without_signs

if TYPE_CHECKING:
    from companion.journal.search.search_passages import SearchPassage

T = TypeVar("T")

QUERY_LIMIT = 1000  # characters
_BATCH = 400  # passages
_EXCERPT = 200  # characters
_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (name BLOB PRIMARY KEY, stamp TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, file BLOB, entry TEXT, tag TEXT, night TEXT, line INTEGER);
CREATE INDEX IF NOT EXISTS by_file ON passages (file);
CREATE INDEX IF NOT EXISTS by_entry ON passages (entry);
CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, heading TEXT, prompt TEXT, prose TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (prompt, prose, tokenize = 'porter ascii');
"""
_FILTER = "night BETWEEN :since AND :until AND :tag IN ('', tag)"
# The player's own words count for more than a prompt's.
_BY_WORDS = f"""
SELECT id, file, entry, tag, night, line FROM words JOIN passages ON id = words.rowid
WHERE words MATCH :query AND {_FILTER} ORDER BY {{order}}
"""
_HOLDING = """
SELECT entry FROM words JOIN passages ON id = words.rowid
WHERE words MATCH ? AND tag = ? AND entry != ''
"""
_BY_SUBSTRING = f"""
SELECT id, file, entry, tag, night, line FROM passages JOIN texts USING (id)
WHERE prose != '' AND instr(prose, :query) AND {_FILTER} ORDER BY {{order}}
"""
_ORDERS = {_BY_WORDS: "bm25(words, 0.25, 1.0), night DESC", _BY_SUBSTRING: "night DESC"}
_BY_DATE = "night, length(file), file, line"
_PARTICLES = "(?<=[가-힣]{2})(?:에게서|에서|에게|으로|[은는이가을를의에와과도로만])(?!\\S)"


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
    earlier: bool = False  # it is of a wording that a later one has replaced


class _OpenIndex(NamedTuple):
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
    by_date: bool = False,
    progress: Progress | None = None,
) -> list[Hit]:
    """The passages that hold every word of the query, best first; or with no query, all."""
    query = query.encode(errors="replace").decode().strip()
    if not (query or since or until or by_date):
        raise UserError("There is nothing to search for. Give a word or two, or a date.")
    if len(query) > QUERY_LIMIT:
        raise UserError(f"A search can be {QUERY_LIMIT} characters at most. Give fewer words.")
    facts = {"since": str(since or date.min), "until": str(until or date.max)}
    find = partial(_find, query=query, nights=facts, limit=limit, by_date=by_date or not query)
    return _with_index(folder, game, find, progress)


def holding(folder: Path, words: Sequence[str], *, game: str) -> dict[str, set[str]]:
    """For each word, the ids of a game's entries whose prompt or prose holds it in any form."""

    def entries(index: _OpenIndex, word: str) -> set[str]:
        phrase = " ".join(search_words.words(word))
        return {row[0] for row in index.db.execute(_HOLDING, (f'"{phrase}"', index.tag))}

    return _with_index(folder, game, lambda index: {word: entries(index, word) for word in words})


def _with_index(
    folder: Path, game: str | None, ask: Callable[[_OpenIndex], T], progress: Progress | None = None
) -> T:
    """Ask an index that is up to date. One that is spoilt is made again, in memory if need be."""
    root = folder.absolute()
    games = _games_by_tag(root)
    tag = next((tag for tag, name in games.items() if name == game), "-") if game else ""
    cache = cache_file(root, ".3.sqlite") if root.is_dir() else None
    for place in (cache, cache, None):
        try:
            with closing(_connect(place)) as db:
                _update(db, root, games, progress)
                return ask(_OpenIndex(db, root, games, tag))
        except (sqlite3.Error, OSError) as error:
            failure = error
            if place and "locked" not in str(error):
                with suppress(OSError):
                    place.unlink()
    raise UserError(f"Search needs a Python whose SQLite has FTS5 ({failure}). Install another.")


def _connect(path: Path | None) -> sqlite3.Connection:
    if path:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            for old in (".1.", ".2."):
                path.with_name(path.name.replace(".3.", old)).unlink(missing_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))  # it holds private text
    return sqlite3.connect(path or ":memory:", timeout=10)


def _games_by_tag(root: Path) -> dict[str, str]:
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
    from companion.journal.search.search_passages import PassageReader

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
        db.executemany("INSERT INTO files VALUES (?, ?)", ((name, now[name]) for name in changed))
        found = (
            (done, name, each)
            for done, name in enumerate(changed)
            for each in source.of(os.fsdecode(name))
        )
        (last,) = db.execute("SELECT coalesce(max(id), 0) FROM passages").fetchone()
        while batch := list(islice(found, _BATCH)):
            if progress and len(batch) == _BATCH:
                progress("Reading your pages", batch[-1][0] / len(changed))
            _insert(db, [(last + n, name, each) for n, (_, name, each) in enumerate(batch, 1)])
            last += len(batch)


def _insert(db: sqlite3.Connection, rows: "list[tuple[int, bytes, SearchPassage]]") -> None:
    def folded(text: str) -> str:
        return " ".join(search_words.words(text))

    places = ((n, name, p.entry, p.tag, str(p.night), p.line) for n, name, p in rows)
    texts = ((n, p.heading, p.prompt, p.prose) for n, _, p in rows)
    words = ((n, folded(f"{p.heading} {p.prompt}"), folded(p.prose)) for n, _, p in rows)
    db.executemany("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)", places)
    db.executemany("INSERT INTO texts VALUES (?, ?, ?, ?)", texts)
    db.executemany("INSERT INTO words (rowid, prompt, prose) VALUES (?, ?, ?)", words)


def _find(
    index: _OpenIndex, query: str, nights: dict[str, str], limit: int, by_date: bool
) -> list[Hit]:
    """The hits of the first of `_queries_to_try` that has any, each entry only once."""
    db, root, games, tag = index
    facts = nights | {"tag": tag}
    hits: dict[object, Hit] = {}
    wordings = Wordings(db, root, games)
    for sql, asked in _queries_to_try(query):
        ordered = sql.format(order=_BY_DATE if by_date else _ORDERS[sql])
        for row, file, entry, tag, night, line in db.execute(ordered, facts | {"query": asked}):
            if len(hits) >= limit:
                break
            texts = db.execute("SELECT heading, prompt, prose FROM texts WHERE id = ?", (row,))
            heading, prompt, prose = texts.fetchone()
            key = entry or (tag or file, prose)  # a conflicted copy says it all again
            earlier = wordings.is_earlier(tag, entry, prose)
            if key in hits and (earlier or not hits[key].earlier):
                continue
            if sql == _BY_SUBSTRING:
                text, spans = (
                    prose,
                    [m.span() for m in re.finditer(re.escape(query), prose) if query],
                )
            else:
                text, spans = _matches(db, row, asked, prompt, without_signs(prose))
            line += 0 if entry or not spans else text.count("\n", 0, spans[0][0])
            path, when = root / os.fsdecode(file), date.fromisoformat(night)
            shown = (heading, *_excerpt(text, spans), earlier)
            hits[key] = Hit(path, line, when, games.get(tag), entry or None, *shown)
        if hits:
            break
    return list(hits.values())


def _queries_to_try(query: str) -> list[tuple[str, str]]:
    """Each SQL statement to try, with its query, until one finds something.

    First come whole words, then their beginnings, then Korean less its particles. A query with no
    word in it is looked for letter by letter.
    """
    phrases = [" ".join(found) for part in query.split() if (found := search_words.words(part))]
    if not phrases:
        return [(_BY_SUBSTRING, query)]
    whole = " AND ".join(f'"{phrase}"' for phrase in phrases)
    together = f' OR "{" ".join(phrases)}"' if len(phrases) > 1 else ""  # ranks a phrase higher
    begun = " AND ".join(f'"{phrase}"{"*" if len(phrase) > 2 else ""}' for phrase in phrases)
    bare = re.sub(_PARTICLES, "", query) if not query.isascii() else query
    more = _queries_to_try(bare) if bare != query else []
    return [(_BY_WORDS, f"({whole}){together}"), (_BY_WORDS, begun), *more]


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
    excerpt += "%%" if text.count("%%", 0, start) % 2 else ""  # it begins in private text
    for a, b in spans:
        if start <= a and b <= end:
            excerpt += re.sub(r"\s+", " ", text[at:a])
            found.append((len(excerpt), len(excerpt) + b - a))
            excerpt, at = excerpt + text[a:b], b
    excerpt += re.sub(r"\s+", " ", text[at:end]) + ("…" if end < len(text) else "")
    return excerpt, tuple(found)
