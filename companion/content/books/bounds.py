"""Where the text of an added book begins and ends, and how the player moves either place.

A place is an offset into `whole`: the clean text, with what was set aside before and after it.
"""

import re
from dataclasses import replace
from itertools import islice
from typing import Literal, NamedTuple

from companion.base.errors import UserError
from companion.content.books import catalogue
from companion.content.books.catalogue import Book
from companion.content.books.words import UNSPACED_LETTER, is_too_short, tidy

Edge = Literal["begin", "end"]

_LINE = re.compile(r".+")


class BookPassage(NamedTuple):
    """A paragraph, or a line of verse."""

    start: int
    text: str
    used: bool  # it lies between the book's beginning and its end


class BookBounds:
    def __init__(self, book: Book) -> None:
        if book.bundled or catalogue.is_journal(book.id):
            raise UserError(
                f"{book.title} is not a book that you added, so it begins and ends where it does. "
                "Name one of your own."
            )
        self.book = book
        try:
            front, text, back = book.parts()
        except OSError as error:
            raise catalogue.damaged_copy(book) from error
        self.whole = front + text + back
        self._as_read = (len(front), len(front) + len(text))
        self.begin = max(self._as_read[0] + book.moved[0], 0)
        self.end = min(self._as_read[1] + book.moved[1], len(self.whole))

    def place_of(self, words: str, edge: Edge) -> int:
        """Where these words first stand, or for an end where they last do.

        Case and punctuation do not count.
        """
        parts = re.findall(r"[^\W_]+", tidy(words[:300]))
        pattern = r"[\W_]++".join(map(re.escape, parts))
        if not UNSPACED_LETTER.search(words):
            pattern = rf"(?<![^\W_]){pattern}(?![^\W_])"
        matches = re.finditer(pattern, self.whole, re.IGNORECASE) if parts else ()
        places = (each.start() if edge == "begin" else each.end() - 1 for each in matches)
        place = min(islice(places, 1), default=-1) if edge == "begin" else max(places, default=-1)
        if place < 0:
            raise UserError(
                f"“{words[:80]}” is not in the text of {self.book.title}. "
                "Give a few words of one sentence, since headings are left out."
            )
        return place

    def around(self, place: int, count: int) -> tuple[list[BookPassage], list[BookPassage]]:
        """Up to `count` passages before the one at a place, and as many from that one on."""
        start = first = self._line_at(place).start()
        for _ in range(count):
            first = self._line_at(first - 1).start()

        def passages(start: int, end: int) -> list[BookPassage]:
            lines = islice(_LINE.finditer(self.whole, start, end), count)
            return [BookPassage(m.start(), m[0], self.begin <= m.start() < self.end) for m in lines]

        return passages(first, start), passages(start, len(self.whole))

    def move(self, begin: int | None, end: int | None) -> Book:
        """Begin with the passage at one place, and end with that at another. None moves nothing."""
        begin = self.begin if begin is None else self._line_at(begin).start()
        end = self.end if end is None else self._line_at(end).end() + 1
        if is_too_short(self.whole[begin:end]):
            raise UserError(
                f"That would leave fewer than ten words of {self.book.title}. "
                "Choose an earlier beginning, or a later end."
            )
        moved = (begin - self._as_read[0], end - self._as_read[1])
        return catalogue.describe(replace(self.book, moved=moved))

    def reset(self) -> Book:
        return catalogue.describe(replace(self.book, moved=(0, 0)))

    def _line_at(self, place: int) -> re.Match[str]:
        """The line that holds a place. A place between two belongs to the earlier."""
        place = max(min(place, len(self.whole) - 1), 0)
        while place and self.whole[place] == "\n":
            place -= 1
        line = _LINE.search(self.whole, self.whole.rfind("\n", 0, place) + 1)
        if not line:
            raise catalogue.damaged_copy(self.book)
        return line
