"""List, add, check and remove the books from which words of power are drawn."""

from dataclasses import dataclass
from pathlib import Path

from companion.base import paths
from companion.base.progress import Progress
from companion.content.books import shelf
from companion.content.books.catalogue import Book
from companion.content.books.words import WORD

# Some of these are defined in packages that front ends may not import.
__all__ = ["Book", "BookReport", "Bookshelf"]


@dataclass(frozen=True)
class BookReport:
    """How a book is read, so that a player can see that nothing is cut from its ends."""

    title: str
    author: str
    words: int
    begins: str
    ends: str


class Bookshelf:
    def all(self) -> list[Book]:
        """The bundled books, and then the player's own."""
        return shelf.books()

    def add(self, file: str | Path, title: str = "", progress: Progress | None = None) -> Book:
        """Keep a copy of a book, so that its file may then be moved."""
        return shelf.add(paths.expanded(file), progress, title)

    def pages(self, book: Book, progress: Progress | None = None) -> int:
        return shelf.length(book, progress)

    def check(self, name_or_file: str, progress: Progress | None = None) -> BookReport:
        """Read a book on the shelf, or a file, which is not added."""
        title, author, text = shelf.examine(name_or_file, progress)
        begins, ends = " ".join(text[:200].split())[:60], " ".join(text[-200:].split())[-60:]
        return BookReport(title, author, sum(1 for _ in WORD.finditer(text)), begins, ends)

    def remove(self, name: str) -> Book:
        return shelf.remove(name)
