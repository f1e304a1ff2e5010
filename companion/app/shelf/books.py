"""List, add, check, trim and remove the books from which words of power are drawn."""

from dataclasses import dataclass
from pathlib import Path

from companion.base import paths
from companion.base.progress import Progress
from companion.content.books import shelf
from companion.content.books.bounds import BookBounds, Edge
from companion.content.books.catalogue import Book
from companion.content.books.words import WORD

# Some of these are defined in packages that front ends may not import.
__all__ = ["Book", "BookBounds", "BookReport", "Bookshelf", "Edge", "excerpt"]


@dataclass(frozen=True)
class BookReport:
    """How a book is read, so that a player can see that nothing is cut from its ends."""

    title: str
    author: str
    words: int
    begins: str
    ends: str
    before: str  # the last words of what is left out before it
    after: str  # and the first of what is left out after it


def excerpt(text: str, edge: Edge, length: int = 60) -> str:
    """The first or the last words of a text, on one line."""
    if edge == "begin":
        line = " ".join(text[: 4 * length].split())
        return line if len(line) <= length else line[: length + 1].rsplit(" ", 1)[0]
    line = " ".join(text[-4 * length :].split())
    return line if len(line) <= length else line[-length - 1 :].split(" ", 1)[-1]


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
        title, author, text, front, back = shelf.examine(name_or_file, progress)
        words = sum(1 for _ in WORD.finditer(text))
        ends = (excerpt(text, "begin"), excerpt(text, "end"))
        return BookReport(
            title, author, words, *ends, excerpt(front, "end"), excerpt(back, "begin")
        )

    def ends(self, book: Book) -> tuple[str, str]:
        """The first and the last words of a book. Both are empty if its copy cannot be read."""
        try:
            text = book.text()
        except OSError:
            return "", ""
        return excerpt(text, "begin"), excerpt(text, "end")

    def bounds(self, name: str) -> BookBounds:
        """Where an added book begins and ends, and the passages around those places."""
        return BookBounds(shelf.find(name, to_change=True))

    def trim(
        self,
        name: str,
        progress: Progress | None = None,
        *,
        begin: str | int | None = None,
        end: str | int | None = None,
        reset: bool = False,
    ) -> Book:
        """Move a book's beginning or end to the passage with some words, or at a place in `bounds`.

        `reset` puts both back instead.
        """
        bounds = self.bounds(name)
        first = bounds.place_of(begin, "begin") if isinstance(begin, str) else begin
        last = bounds.place_of(end, "end") if isinstance(end, str) else end
        book = bounds.reset() if reset else bounds.move(first, last)
        if book.moved != bounds.book.moved:
            shelf.forget_pages(bounds.book)
        shelf.length(book, progress)
        return book

    def remove(self, name: str) -> Book:
        return shelf.remove(name)
