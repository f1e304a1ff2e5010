"""Which books there are: those that come with the program, and the player's own.

An added book is kept in the data folder as `<id>.txt`, its clean text, and `<id>.json`, which is
written last. The player's file is never needed again.

A journal that serves as a book is never kept. Releases 1.0 and 1.1 did put a copy on the shelf:
such a file stays, and is not read as a book, since the journal may have hidden its words since.
"""

import hashlib
import json
import time
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from companion.base import paths
from companion.base.encoding import decode
from companion.base.errors import UserError
from companion.base.files import slug, write_whole

JOURNAL = "journal:"  # with a game's id, the id of its journal as a book
JOURNAL_TITLE = "The Journal of "


@dataclass(frozen=True)
class Book:
    id: str
    title: str
    author: str
    path: Path  # its clean text
    bundled: bool = False
    source: str = ""  # the file that it was made from
    added: float = 0
    kept_digest: str = ""
    held: str = ""  # the text of one that is in no file, and must not be put in any

    def text(self) -> str:
        return self.held or decode(self.path.read_bytes(), "utf-8")

    def digest(self) -> str:
        return self.kept_digest or digest_of(self.path.read_bytes())


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


@cache
def bundled() -> tuple[Book, ...]:
    folder = paths.bundled("corpora")
    catalogue = tomllib.loads((folder / "catalogue.toml").read_text(encoding="utf-8"))
    return tuple(
        Book(book["id"], book["title"], book["author"], folder / f"{book['id']}.txt", bundled=True)
        for book in catalogue["book"]
    )


def added() -> list[Book]:
    """The player's books, newest first."""
    books = filter(None, map(_load, _folder().glob("*.json")))
    return sorted(
        (book for book in books if not _is_journal_copy(book)), key=lambda book: -book.added
    )


def journal_copies() -> list[Book]:
    return list(
        filter(_is_journal_copy, filter(None, map(_load, _folder().glob("the-journal-of*.json"))))
    )


def is_journal(book_id: str) -> bool:
    """Whether an id stands for a game's journal."""
    copies = journal_copies() if book_id.startswith("the-journal-of") else ()
    return book_id.startswith(JOURNAL) or any(book.id == book_id for book in copies)


def _is_journal_copy(book: Book) -> bool:
    """Whether an earlier release copied this from a journal: only such an id hashes its title and
    text.
    """
    if book.source or not book.id.startswith("the-journal-of"):
        return False
    try:
        return book.id.endswith(digest_of(f"{book.title}\n".encode() + book.path.read_bytes())[:10])
    except OSError:
        return False


def get(book_id: str) -> Book | None:
    for book in bundled():
        if book.id == book_id:
            return book
    return next((book for book in added() if book.id == book_id), None)


def made_from(fingerprint: str) -> Book | None:
    """The added book whose file had this fingerprint, if there is one."""
    return next(filter(None, map(_load, _folder().glob(f"*-{fingerprint[:10]}.json"))), None)


def keep(fingerprint: str, title: str, author: str, text: str, source: str = "") -> Book:
    """Put a clean text on the shelf. The same content gets the same id on every machine."""
    book_id = f"{slug(title, 'book')[:30].rstrip('-')}-{fingerprint[:10]}"
    path = _folder() / f"{book_id}.txt"
    data = text.encode()
    book = Book(book_id, title, author, path, False, source, time.time(), digest_of(data))
    _write(path, data)
    return describe(book)


def describe(book: Book) -> Book:
    """Write down an added book's title and the rest."""
    card = {"v": 1, "id": book.id, "title": book.title, "author": book.author}
    card |= {"source": book.source, "added": book.added, "digest": book.kept_digest}
    _write(book.path.with_suffix(".json"), json.dumps(card).encode())
    return book


def _write(path: Path, data: bytes) -> None:
    try:
        write_whole(path, data, private=True)
    except OSError as error:
        raise UserError(
            f"The book cannot be kept in {_folder()} ({error.strerror}). "
            "Free some space there, or check the folder's permissions."
        ) from error


def discard(book: Book) -> None:
    try:
        book.path.with_suffix(".json").unlink(missing_ok=True)
        book.path.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(
            f"{book.path} cannot be removed ({error.strerror}). Check its permissions."
        ) from error


def _folder() -> Path:
    return paths.data_dir() / "books"


def _load(path: Path) -> Book | None:
    """None for a book whose files are damaged: adding it again mends them."""
    text = path.with_suffix(".txt")
    try:
        card = json.loads(path.read_bytes())
        book_id, title, author, source = (str(card[k]) for k in ("id", "title", "author", "source"))
        digest = bytes.fromhex(card["digest"]).hex()
        book = Book(book_id, title, author, text, False, source, float(card["added"]), digest)
        return book if text.stat().st_size else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
