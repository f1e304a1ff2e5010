"""`grimoire books`: list, add, check, trim and remove the books that give words of power."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from companion.app.shelf.books import Book, BookReport
from companion.base.errors import UserError
from companion.base.progress import Progress
from companion.ui import terminal
from companion.ui.cli import options
from companion.ui.cli.groups import listing_group
from companion.ui.json.output import print_json
from companion.ui.phrases import counted


def list_books(as_json: options.Json = False) -> None:
    """List the books on the shelf."""

    books = options.open_library().books.all()
    if as_json:
        print_json([_book_data(book) for book in books])
        return
    column = max(len(book.id) for book in books if book.bundled) + 2
    for book in books:
        line = " · ".join(filter(None, (book.label, book.author)))
        if book.bundled:
            terminal.say(line, first=book.id.ljust(column))
        else:
            terminal.say(f"{line} ({book.id})", first="yours".ljust(column))
    terminal.say("\nUse one with --book NAME, or add your own: grimoire books add FILE", "dim")


def add(
    files: Annotated[
        list[Path], typer.Argument(help="Plain text, Markdown, EPUB, Word (.docx) or PDF.")
    ],
    title: Annotated[str, typer.Option(help="Call the book this, whatever its file says.")] = "",
    as_json: options.Json = False,
) -> None:
    """Put your own books on the shelf. A copy is kept, so the files may then be moved."""

    if title and len(files) > 1:
        raise typer.BadParameter("Give --title for one book at a time.")

    shelf = options.open_library().books

    def add_one(file: str, progress: Progress) -> tuple[dict[str, object], str]:
        book = shelf.add(file, title, progress)
        pages = shelf.pages(book, progress)
        message = f"{book.title} is on the shelf, with {counted(pages, 'page')}."
        message += f"\nTry it: grimoire words --book {book.id}"
        return _book_data(book) | {"pages": pages}, message

    _for_each_book([str(file) for file in files], add_one, as_json)


def check(
    names: Annotated[
        list[str] | None, typer.Argument(help="Files, or books on the shelf. By default, all.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show how a file would be read, without adding it; or check the books on the shelf."""

    shelf = options.open_library().books

    def check_one(name: str, progress: Progress) -> tuple[dict[str, object], str]:
        report = shelf.check(name, progress)
        message = f"{report.title}: {counted(report.words, 'word')}, ready to draw from."
        if names:
            message += _both_ends(report)
        return asdict(report), message

    _for_each_book(names or [book.id for book in shelf.all()], check_one, as_json)
    if names and not as_json:
        terminal.say("To move either end of a book on the shelf: grimoire books trim --help", "dim")


def trim(
    name: Annotated[str, typer.Argument(help="Its id or title.")],
    begin: Annotated[
        str | None,
        typer.Option(metavar="WORDS", help="Begin at the first paragraph or verse with these."),
    ] = None,
    end: Annotated[
        str | None,
        typer.Option(metavar="WORDS", help="End with the last paragraph or verse with these."),
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Put both ends back.")] = False,
    as_json: options.Json = False,
) -> None:
    """Move where a book you added begins and ends. Your own file is not touched."""

    if reset == (begin is not None or end is not None):
        raise typer.BadParameter("Give --begin, --end or both; or else --reset.")
    shelf = options.open_library().books

    def trim_one(name: str, progress: Progress) -> tuple[dict[str, object], str]:
        report = shelf.check(shelf.trim(name, progress, begin=begin, end=end, reset=reset).id)
        message = f"{report.title} now has {counted(report.words, 'word')}."
        return asdict(report), message + _both_ends(report)

    _for_each_book([name], trim_one, as_json)


def remove(name: Annotated[str, typer.Argument(help="Its id or title.")]) -> None:
    """Take a book you added off the shelf. Your own file is not touched."""

    title = options.open_library().books.remove(name).label
    terminal.say(f"{title} is off the shelf. A game that used it goes on with the bundled books.")


def _for_each_book(
    names: list[str],
    work: Callable[[str, Progress], tuple[dict[str, object], str]],
    as_json: bool,
) -> None:
    """Run `work` on each book, and print its message or its JSON.

    One bad book does not stop the rest, but the command then exits with 1.
    """
    done = []
    for name in names:
        try:
            with terminal.progress() as progress:
                data, message = work(name, progress)
        except UserError as error:
            terminal.complain(error)
        else:
            done.append(data)
            if not as_json:
                terminal.say(message)
    if as_json and done:
        print_json(done)
    if len(done) < len(names):
        raise typer.Exit(1)


def _both_ends(report: BookReport) -> str:
    lines = (
        report.before and f"Left out before: …{report.before}",
        f"It begins: {report.begins}…",
        f"It ends: …{report.ends}",
        report.after and f"Left out after: {report.after}…",
    )
    return "".join(f"\n  {line}" for line in lines if line)


def _book_data(book: Book) -> dict[str, object]:
    return {"id": book.id, "title": book.title, "author": book.author, "bundled": book.bundled}


commands = listing_group(
    "books",
    "List, add and check the books that words are drawn from.",
    list_books,
    add,
    check,
    trim,
    remove,
)
