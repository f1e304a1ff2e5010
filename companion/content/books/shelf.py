"""The shelf: finding a book, adding one, and opening one at a page.

NLTK, and the readers of files, are imported only when a book has to be read.
"""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import slug
from companion.base.messages import remedy
from companion.base.progress import Progress
from companion.content.books import cache, catalogue
from companion.content.books.book_text import BookText
from companion.content.books.bounds import BookBounds
from companion.content.books.cache import PageCache
from companion.content.books.catalogue import Book
from companion.content.books.page import BookPage, Run
from companion.rules.engine.chance import Chance

_TRIES = 25  # pages looked at for a run without a flaw
_SHORT = 30  # pages


def books() -> list[Book]:
    """Every book. An added one that shares its title has a `distinction`."""
    shelf = [*catalogue.bundled(), *catalogue.added()]
    namesakes: dict[str, list[Book]] = {}
    for book in shelf:
        namesakes.setdefault(book.title.casefold(), []).append(book)
    return [replace(b, distinction=_distinction(b, namesakes[b.title.casefold()])) for b in shelf]


def _distinction(book: Book, namesakes: list[Book]) -> str:
    """The first of its author, its file and the time it was added that no namesake shares."""
    if book.bundled or len(namesakes) == 1:
        return ""

    def facts(each: Book) -> tuple[str, ...]:
        added = time.localtime(each.added)
        day = f"added {added.tm_mday} {time.strftime('%b %Y', added)}"
        return each.author, each.file_name, day, f"{day}, {time.strftime('%H:%M', added)}"

    others = {fact for each in namesakes if each is not book for fact in facts(each)}
    return next((fact for fact in facts(book) if fact and fact not in others), book.id)


def find(name: str, *, to_change: bool = False) -> Book:
    """The book on the shelf with this id or title, or with these words in its title or author.

    It may be an old copy of a journal, which is only for removing or for finding that journal. Of
    several with one title, a bundled one comes first and then the newest; but a book `to_change`
    is the player's own, and is never guessed.
    """
    shelf = [*books(), *catalogue.journal_copies()]
    if by_id := [book for book in shelf if name == book.id]:
        return by_id[0]
    wanted = _plain(name)
    source = str(paths.expanded(name).absolute())
    tiers = (
        [book for book in shelf if wanted and wanted in (_plain(book.id), _plain(book.title))],
        [book for book in shelf if source == book.source],
        [book for book in shelf if book.source and name in _file_names(book)],
    )
    exact = next(filter(None, tiers), [])
    matches = exact or [book for book in shelf if wanted and _is_called(book, wanted.split())]
    if to_change:
        matches = [book for book in matches if not book.bundled] or matches
    if len(matches) == 1 or (not to_change and (exact or len({b.title for b in matches}) == 1)):
        return matches[0]
    if matches:
        names = ", ".join(book.id for book in matches)
        raise UserError(f"“{name}” could be any of these books: {names}. Name one of them.")
    raise UserError(f"There is no book or file called “{name}”.", remedy("list-books"))


def resolve(name_or_file: str, progress: Progress | None = None) -> str:
    """The id of a book on the shelf, or of a file, which is read and kept. "" stays ""."""
    if not name_or_file or name_or_file.startswith(catalogue.JOURNAL):
        return name_or_file
    named = _locate(name_or_file)
    return named.id if isinstance(named, Book) else add(named, progress).id


def add(path: Path, progress: Progress | None = None, title: str = "") -> Book:
    """Read a file and keep it, unless its content is on the shelf already."""
    from companion.content.books import file_reader

    fingerprint = file_reader.fingerprint(path)
    title = file_reader.label(title)
    if book := catalogue.made_from(fingerprint):
        return catalogue.describe(replace(book, title=title)) if title else book
    if progress:
        progress(f"Opening {path.name}", 0.0)
    read = file_reader.read(path)
    book = catalogue.keep(fingerprint, read._replace(title=title or read.title), path.absolute())
    del read
    length(book, progress)
    return book


def examine(name_or_file: str, progress: Progress | None = None) -> "BookText":
    """The clean text of a book on the shelf, which is checked; or of a file, which is not kept."""
    from companion.content.books import file_reader

    named = _locate(name_or_file)
    if isinstance(named, Path):
        file_reader.fingerprint(named)
        return file_reader.read(named)
    if catalogue.is_journal(named.id):
        raise UserError(
            f"{named.title} is read from its pages, and not from the shelf. Name another."
        )
    with suppress(OSError):
        if catalogue.digest_of(named.path.read_bytes()) == named.digest():
            cache.consult(named, PageCache.verify, progress)
            bounds = None if named.bundled else BookBounds(named)
            front, back = (
                (bounds.whole[: bounds.begin], bounds.whole[bounds.end :]) if bounds else ("", "")
            )
            return BookText(named.title, named.author, named.text(), front, back)
    raise catalogue.damaged_copy(named)


def of_journal(id: str, title: str, markdown: str) -> Book:
    """A player's own writing as a book, in memory. A form feed marks where text was left out."""
    from companion.content.books import file_reader

    return Book(id, title, "", Path(), held=file_reader.own_writing(title, markdown))


def remove(name: str) -> Book:
    book = find(name, to_change=True)
    if book.bundled:
        raise UserError(
            f"{book.title} comes with the program. Only books you added can be removed."
        )
    catalogue.discard(book)
    forget_pages(book)
    return book


def forget_pages(book: Book) -> None:
    with suppress(OSError):
        cache.path_of(book).unlink()


def length(book: Book, progress: Progress | None = None) -> int:
    """How many pages a book has."""
    return cache.consult(book, len, progress)


def open_page(
    book: Book | None, lot: int, count: int, progress: Progress | None = None
) -> BookPage:
    """The page that the random number `lot` picks. It always has a suggestion of `count` words.

    With no book, or one with no such run, the lot picks a bundled book too.
    """
    if book:
        with suppress(OSError):
            if found := cache.consult(
                book, lambda pages: _random_page(pages, lot, count), progress
            ):
                return found
    stand_in = Chance(f"book:{lot}").choice(catalogue.bundled())
    if found := cache.consult(stand_in, lambda pages: _random_page(pages, lot, count), progress):
        return found
    raise UserError(f"No page has a run of {count} words. Ask for fewer.")


def page(book: Book, number: int) -> BookPage | None:
    def turn_to(pages: PageCache) -> BookPage | None:
        return pages.page(number) if 1 <= number <= len(pages) else None

    with suppress(OSError):
        return cache.consult(book, turn_to)
    return None


def page_holding(book: Book, number: int, words: Sequence[str]) -> BookPage | None:
    """The page at which a game lies open. Its number may be out if the file has since been read
    again by another version, so the nearest page that holds its words stands in.
    """

    def turn_to(pages: PageCache) -> BookPage | None:
        numbers = sorted(range(1, len(pages) + 1), key=lambda each: abs(each - number))
        return next((p for p in map(pages.page, numbers) if p.find(words) is not None), None)

    found = page(book, number)
    if not words or (found and found.find(words) is not None):
        return found
    with suppress(OSError):
        return cache.consult(book, turn_to) or found
    return found


def _random_page(pages: PageCache, lot: int, count: int) -> BookPage | None:
    """The better of two random pages. A short book needs all its variety, so only one is tried."""
    chance, size = Chance(f"page:{lot}"), len(pages)
    draws = 2 if size > _SHORT else 1
    tried = [_next_page_with_a_run(pages, chance.die(size or 1), count) for _ in range(draws)]
    found = [each for each in tried if each]
    return max(found, key=lambda each: (not each[1].flawed, each[1].score))[0] if found else None


def _next_page_with_a_run(pages: PageCache, start: int, count: int) -> tuple[BookPage, Run] | None:
    """The first page from `start` with a flawless run, or else with any; and its best run."""
    fallback = None
    for number in pages.pages_with_room(count, start, _TRIES):
        opened = pages.page(number)
        if runs := opened.ranked(count):
            if not runs[0].flawed:
                return opened, runs[0]
            fallback = fallback or (opened, runs[0])
    return fallback


def _locate(name: str) -> Book | Path:
    """The file or the book that a name means. A file comes first, and a folder last."""
    path = paths.expanded(name)
    if not os.path.exists(path):  # noqa: PTH110 (Path's own raises for a name that is too long)
        return find(name)
    if path.is_dir() and path.suffix.lower() != ".epub":
        with suppress(UserError):
            return find(name)
    return path


def _plain(name: str) -> str:
    return " ".join(filter(None, (slug(word, "").replace("-", " ") for word in name.split())))


def _is_called(book: Book, words: list[str]) -> bool:
    known = f" {_plain(book.title)} {_plain(book.author)}"
    return all(f" {word}" in known for word in words)


def _file_names(book: Book) -> tuple[str, str]:
    return Path(book.source).name, Path(book.source).stem
