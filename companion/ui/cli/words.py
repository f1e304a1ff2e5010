"""Words of power and spells with no game, and the shelf of books."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.base import places, settings
from companion.base.errors import Trouble
from companion.ui import terminal
from companion.ui.cli import shared

if TYPE_CHECKING:
    from companion.content.books.drawing import Drawing
    from companion.content.books.shelf import Book


class Form(StrEnum):
    text = "text"
    md = "md"
    json = "json"


_PANEL = "Without a game"

BookName = Annotated[
    str | None,
    typer.Option(metavar="NAME_OR_FILE", help="A book on the shelf, or a text, Markdown or EPUB."),
]
Count = Annotated[int, typer.Option(min=1, max=10_000, metavar="K", help="How many.")]
Format = Annotated[Form | None, typer.Option("--format", help="How to print them.")]
Markdown = Annotated[bool, typer.Option("--markdown", help="Markdown, to paste into notes.")]


def words(
    length: Annotated[int, typer.Argument(min=1, max=30, metavar="N", help="Words in a run.")] = 3,
    book: BookName = None,
    count: Count = 1,
    seed: shared.Seed = None,
    form: Format = None,
    markdown: Markdown = False,
    as_json: shared.Json = False,
) -> None:
    """Draw words of power from a book, with no game."""
    from companion.ui import seeds

    form = _form(form, markdown, as_json)
    with _drawing(book, _or_any(seed)) as drawing:
        runs = [drawing.draw(length) for _ in range(count)]
    if form is Form.json:
        shared.print_json([seeds.run_data(run) for run in runs])
    else:
        seeds.show_runs(runs, markdown=form is Form.md)


def spell(
    book: BookName = None,
    count: Count = 1,
    seed: shared.Seed = None,
    glyphs: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also save each glyph here, as SVG.")
    ] = None,
    form: Format = None,
    markdown: Markdown = False,
    as_json: shared.Json = False,
) -> None:
    """Deal a complete spell, with no game: its cards, words, lens and glyph."""
    from companion.sitting.seeding import deal_spells
    from companion.ui import seeds

    form, seed = _form(form, markdown, as_json), _or_any(seed)
    with _drawing(book, seed) as drawing:
        dealt = deal_spells(drawing, seed, count, glyphs)
    if form is Form.json:
        shared.print_json([seeds.spell_data(each) for each in dealt])
    else:
        seeds.show_spells(dealt, markdown=form is Form.md)


def list_books(as_json: shared.Json = False) -> None:
    """List the books on the shelf."""
    from companion.content.books import shelf

    books = shelf.books()
    if as_json:
        shared.print_json([_book_data(book) for book in books])
        return
    column = max(len(book.id) for book in books if book.bundled) + 2
    for book in books:
        line = " · ".join(filter(None, (book.title, book.author)))
        if book.bundled:
            terminal.say(line, first=book.id.ljust(column))
        else:
            terminal.say(f"{line} ({book.id})", first="yours".ljust(column))
    terminal.say("\nUse one with --book NAME, or add your own: grimoire books add FILE", "dim")


def add(
    files: Annotated[list[Path], typer.Argument(help="Plain text, Markdown or EPUB.")],
    title: Annotated[str, typer.Option(help="Call the book this, whatever its file says.")] = "",
    as_json: shared.Json = False,
) -> None:
    """Put your own books on the shelf. A copy is kept, so the files may then be moved."""
    from companion.content.books import shelf

    if title and len(files) > 1:
        raise typer.BadParameter("Give --title for one book at a time.")

    def add_one(file: str, progress: shelf.Progress) -> tuple[dict[str, object], str]:
        book = shelf.add(places.expanded(file), progress, title)
        pages = shelf.length(book, progress)
        told = f"{book.title} is on the shelf, with {_many(pages, 'page')}."
        told += f"\nTry it: grimoire words --book {book.id}"
        return _book_data(book) | {"pages": pages}, told

    _each([str(file) for file in files], add_one, as_json)


def check(
    names: Annotated[
        list[str] | None, typer.Argument(help="Files, or books on the shelf. By default, all.")
    ] = None,
    as_json: shared.Json = False,
) -> None:
    """Show how a file would be read, without adding it; or check the books on the shelf."""
    from companion.content.books import shelf
    from companion.content.books.words import WORD

    def check_one(name: str, progress: shelf.Progress) -> tuple[dict[str, object], str]:
        title, author, text = shelf.examine(name, progress)
        total = sum(1 for _ in WORD.finditer(text))
        begins, ends = " ".join(text[:200].split())[:60], " ".join(text[-200:].split())[-60:]
        told = f"{title}: {_many(total, 'word')}, ready to draw from."
        if names:
            told += f"\n  It begins: {begins}…\n  It ends: …{ends}"
        data = {"title": title, "author": author, "words": total, "begins": begins, "ends": ends}
        return data, told

    _each(names or [book.id for book in shelf.books()], check_one, as_json)


def remove(name: Annotated[str, typer.Argument(help="Its id or title.")]) -> None:
    """Take a book you added off the shelf. Your own file is not touched."""
    from companion.content.books import shelf

    title = shelf.remove(name).title
    terminal.say(f"{title} is off the shelf. A game that used it goes on with the bundled books.")


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=_PANEL)(words)
    app.command(rich_help_panel=_PANEL)(spell)
    books = typer.Typer(help="List, add and check the books that words are drawn from.")
    books.callback(invoke_without_command=True)(_books)
    books.command("list")(list_books)
    for command in (add, check, remove):
        books.command()(command)
    app.add_typer(books, name="books", rich_help_panel=_PANEL)


def _books(context: typer.Context, as_json: shared.Json = False) -> None:
    if context.invoked_subcommand is None:
        list_books(as_json)
    elif as_json:
        raise typer.BadParameter("Put --json after the command's name.")


def _each(
    names: list[str],
    work: Callable[[str, Callable[[str, float], None]], tuple[dict[str, object], str]],
    as_json: bool,
) -> None:
    """One bad book does not stop the rest."""
    done = []
    for name in names:
        try:
            with terminal.progress() as progress:
                data, told = work(name, progress)
        except Trouble as error:
            terminal.complain(str(error))
        else:
            done.append(data)
            if not as_json:
                terminal.say(told)
    if as_json and done:
        shared.print_json(done)
    if len(done) < len(names):
        raise typer.Exit(1)


@contextmanager
def _drawing(book: str | None, seed: int) -> Iterator["Drawing"]:
    from companion.content.books.drawing import Drawing

    with terminal.progress() as progress:
        yield Drawing(settings.load().book if book is None else book, seed, progress)


def _form(form: Form | None, markdown: bool, as_json: bool) -> Form:
    asked = {form, Form.md if markdown else None, Form.json if as_json else None} - {None}
    if len(asked) > 1:
        raise typer.BadParameter("Ask for one format: text, Markdown or JSON.")
    return next(iter(asked), None) or Form.text


def _or_any(seed: int | None) -> int:
    return secrets.randbits(48) if seed is None else seed


def _book_data(book: "Book") -> dict[str, object]:
    return {"id": book.id, "title": book.title, "author": book.author, "bundled": book.bundled}


def _many(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"
