"""A book's scored pages: one SQLite file, named by its content, that can be deleted at any time."""

import sqlite3
import zlib
from array import array
from collections.abc import Callable
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from companion.base.files import write_whole
from companion.base.paths import cache_dir
from companion.base.progress import Progress
from companion.content.books.catalogue import Book
from companion.content.books.page import BookPage, Marks
from companion.content.books.words import WORD

VERSION = 4  # raise it when paging, scoring, the lexicon or the rule for words changes

T = TypeVar("T")


class PageCache:
    """An open book."""

    def __init__(self, book: Book, database: sqlite3.Connection) -> None:
        self.book = book
        self.database = database

    def __len__(self) -> int:
        return int(self.database.execute("SELECT max(number) FROM page").fetchone()[0] or 0)

    def pages_with_room(self, count: int, start: int, limit: int) -> list[int]:
        """The numbers of up to `limit` pages that have a run of `count` words.

        They go from `start` round the book, and those with a slur come last.
        """
        query = "SELECT number FROM page WHERE reach >= ? AND tainted = ? AND number {} ? LIMIT ?"
        numbers: list[int] = []
        for tainted in (False, True):
            for side in (">=", "<"):
                facts = (count, tainted, start, limit - len(numbers))
                numbers += [row[0] for row in self.database.execute(query.format(side), facts)]
        return numbers

    def verify(self) -> None:
        for number in range(1, len(self) + 1):
            self.page(number)

    def page(self, number: int) -> BookPage:
        row = self.database.execute("SELECT * FROM leaf WHERE number = ?", (number,)).fetchone()
        if row is None or zlib.crc32(row[2], zlib.crc32(row[1].encode())) != row[3]:
            raise sqlite3.DatabaseError(f"page {number} is damaged")
        text, numbers = row[1], array("b", row[2])
        found = list(WORD.finditer(text))
        if len(numbers) != 4 * len(found):
            raise sqlite3.DatabaseError(f"page {number} was read by another rule for words")
        return BookPage(
            book=self.book.id,
            title=self.book.title,
            number=number,
            text=text,
            words=tuple(word[0] for word in found),
            spans=tuple(word.span() for word in found),
            marks=tuple(Marks(*numbers[at : at + 4]) for at in range(0, len(numbers), 4)),
        )


def path_of(book: Book) -> Path:
    moved = "{:+}{:+}".format(*book.moved) if any(book.moved) else ""
    return cache_dir() / "books" / f"{book.digest()}{moved}-{VERSION}.sqlite"


def consult(book: Book, ask: Callable[[PageCache], T], progress: Progress | None = None) -> T:
    """Ask something of a book's pages, reading the book first if the cache is gone or damaged."""
    if book.held:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(_scored_in_memory(book))
            return ask(PageCache(book, database))
    path = path_of(book)
    address = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
        return ask(PageCache(book, database))
    with closing(sqlite3.connect(":memory:")) as database:
        _score_into(book, database, progress or (lambda doing, done: None))
        with suppress(OSError):  # a full or read-only disk only makes the next draw slow
            write_whole(path, database.serialize())
        return ask(PageCache(book, database))


@lru_cache(maxsize=2)
def _scored_in_memory(book: Book) -> bytes:
    with closing(sqlite3.connect(":memory:")) as database:
        _score_into(book, database, lambda doing, done: None)
        return database.serialize()


def _score_into(book: Book, database: sqlite3.Connection, progress: Progress) -> None:
    doing = f"Reading {book.title}"
    progress(doing, 0.0)
    from companion.content.books.pagination import paginate
    from companion.content.books.scoring import score

    database.executescript(
        "CREATE TABLE page (number INTEGER PRIMARY KEY, reach INTEGER, tainted INTEGER);"
        "CREATE TABLE leaf (number INTEGER PRIMARY KEY, text TEXT, marks BLOB, crc INTEGER);"
    )
    pages = list(paginate(book.text()))
    with database:
        for number, page in enumerate(score(pages, lambda done: progress(doing, done)), 1):
            crc = zlib.crc32(page.marks, zlib.crc32(page.text.encode()))
            database.execute("INSERT INTO page VALUES (?,?,?)", (number, page.reach, page.tainted))
            database.execute(
                "INSERT INTO leaf VALUES (?,?,?,?)", (number, page.text, page.marks, crc)
            )
    progress(doing, 1.0)
