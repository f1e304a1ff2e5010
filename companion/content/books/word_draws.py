"""Draw run after run of words from a book, outside any game."""

from dataclasses import dataclass

from companion.base.errors import UserError
from companion.base.progress import Progress
from companion.content.books import shelf
from companion.content.books.catalogue import Book
from companion.rules.engine.chance import Chance

_TRIES = 12  # pages opened in search of a run that has not come yet


@dataclass(frozen=True)
class DrawnWords:
    words: tuple[str, ...]
    quote: str  # the same words with the book's punctuation
    book_id: str
    title: str
    page: int


class WordDrawer:
    """The best run on each lucky page, with no run twice while the book has others."""

    def __init__(self, book: Book | None, seed: int, progress: Progress | None = None) -> None:
        self._book = book
        self._chance = Chance(f"words:{seed}")
        self._progress = progress
        self._seen: set[tuple[str, ...]] = set()
        self._spent: set[int] = set()  # lengths for which the pages' best runs are used up

    def draw(self, count: int) -> DrawnWords:
        for _ in range(1 if count in self._spent else _TRIES):
            page = shelf.open_page(self._book, self._chance.below(2**62), count, self._progress)
            if self._book and page.book != self._book.id:
                raise UserError(
                    f"That book has no run of {count} words that can be suggested. "
                    "Ask for fewer words, or use a longer book."
                )
            starts = page.suggestions(count)
            if fresh := [start for start in starts if page.run(start, count) not in self._seen]:
                break
        else:
            self._spent.add(count)
            sound = (run.start for run in page.ranked(count) if not run.flawed)
            fresh = [start for start in sound if page.run(start, count) not in self._seen]
        start = (fresh or starts)[0]
        words = page.run(start, count)
        self._seen.add(words)
        return DrawnWords(words, page.quote(start, count), page.book, page.title, page.number)
