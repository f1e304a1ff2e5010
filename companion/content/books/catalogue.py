"""Which books there are: those that come with the program, and the player's own.

An added book is kept in the data folder as `<id>.txt`, its clean text, and `<id>.json`, which is
written last. What was set aside before and after the text is in `<id>.front` and `<id>.back`, so
that the player can take it in. The player's file is never needed again.

A journal that serves as a book is never kept. Releases 1.0 and 1.1 did put a copy on the shelf:
such a file stays, and is not read as a book, since the journal may have hidden its words since.
"""

import hashlib
import json
import time
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from companion.base import paths
from companion.base.encoding import decode
from companion.base.errors import UserError
from companion.base.files import slug, write_whole
from companion.base.messages import remedy
from companion.content.books.book_text import BookText

JOURNAL = "journal:"  # with a game's id, the id of its journal as a book
JOURNAL_TITLE = "The Journal of "
_SET_ASIDE = (".front", ".back")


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
    moved: tuple[int, int] = (0, 0)  # how many characters later the player has it begin, and end
    file_name: str = ""  # of the file or the upload that it was made from
    distinction: str = ""  # what tells it from other books of its title; see `shelf.books`

    @property
    def label(self) -> str:
        """What a list of books calls it."""
        return f"{self.title} ({self.distinction})" if self.distinction else self.title

    def text(self) -> str:
        """The text that words are drawn from."""
        if not any(self.moved):
            return self.held or decode(self.path.read_bytes(), "utf-8")
        front, text, back = self.parts()
        begin, end = len(front) + self.moved[0], len(front) + len(text) + self.moved[1]
        return (front + text + back)[max(begin, 0) : end]

    def parts(self) -> tuple[str, str, str]:
        """What was set aside before the text, the text as first read, and what was after it."""
        files = (self.path.with_suffix(suffix) for suffix in _SET_ASIDE)
        front, back = (decode(f.read_bytes(), "utf-8") if f.exists() else "" for f in files)
        return front, decode(self.path.read_bytes(), "utf-8"), back

    def digest(self) -> str:
        return self.kept_digest or digest_of(self.path.read_bytes())


def damaged_copy(book: Book) -> UserError:
    return UserError(
        f"The shelf's copy of {book.title} is damaged.", remedy("add-book-again", book=book.id)
    )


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


def keep(fingerprint: str, read: BookText, source: Path) -> Book:
    """Put a clean text on the shelf. The same content gets the same id on every machine."""
    book_id = f"{slug(read.title, 'book')[:30].rstrip('-')}-{fingerprint[:10]}"
    path = _folder() / f"{book_id}.txt"
    data = read.text.encode()
    _write(path, data)
    for suffix, text in zip(_SET_ASIDE, (read.front, read.back), strict=True):
        if text:
            _write(path.with_suffix(suffix), text.encode())
    facts = (str(source), time.time(), digest_of(data))
    book = Book(book_id, read.title, read.author, path, False, *facts, file_name=source.name)
    return describe(book)


def describe(book: Book) -> Book:
    """Write down an added book's title and the rest."""
    card = {"v": 1, "id": book.id, "title": book.title, "author": book.author}
    card |= {"source": book.source, "added": book.added, "digest": book.kept_digest}
    card |= {"moved": book.moved, "file": book.file_name}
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
        for suffix in (".json", ".txt", *_SET_ASIDE):
            book.path.with_suffix(suffix).unlink(missing_ok=True)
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
        begin, end = map(int, card.get("moved", (0, 0)))
        book = replace(book, moved=(begin, end), file_name=str(card.get("file", Path(source).name)))
        return book if text.stat().st_size else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
