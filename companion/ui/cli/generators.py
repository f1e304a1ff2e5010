"""`grimoire words` and `grimoire spell`: words of power and whole spells, with no game."""

import secrets
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from companion.app.shelf.books import Book
from companion.base.progress import Progress
from companion.tools.spell_generator import draw_words, generate_spells
from companion.ui import terminal
from companion.ui.cli import generator_output, options
from companion.ui.json.output import print_json


class OutputFormat(StrEnum):
    text = "text"
    md = "md"
    json = "json"


BookName = Annotated[
    str | None,
    typer.Option(metavar="NAME_OR_FILE", help="A book on the shelf, or a file of your own."),
]
Count = Annotated[int, typer.Option(min=1, max=10_000, metavar="K", help="How many.")]
FormatOption = Annotated[OutputFormat | None, typer.Option("--format", help="How to print them.")]
Markdown = Annotated[bool, typer.Option("--markdown", help="Markdown, to paste into notes.")]


def words(
    length: Annotated[int, typer.Argument(min=1, max=30, metavar="N", help="Words in a run.")] = 3,
    book: BookName = None,
    count: Count = 1,
    seed: options.Seed = None,
    form: FormatOption = None,
    markdown: Markdown = False,
    as_json: options.Json = False,
) -> None:
    """Draw words of power from a book, with no game."""

    form = _chosen_format(form, markdown, as_json)
    with terminal.progress() as progress:
        runs = draw_words(
            _chosen_book(book, progress), length, count, _seed_or_random(seed), progress
        )
    if form is OutputFormat.json:
        print_json([generator_output.run_data(run) for run in runs])
    else:
        generator_output.show_runs(runs, markdown=form is OutputFormat.md)


def spell(
    book: BookName = None,
    count: Count = 1,
    seed: options.Seed = None,
    glyphs: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also save each glyph here, as SVG.")
    ] = None,
    form: FormatOption = None,
    markdown: Markdown = False,
    as_json: options.Json = False,
) -> None:
    """Deal a complete spell, with no game: its cards, words, lens and glyph."""

    form, seed = _chosen_format(form, markdown, as_json), _seed_or_random(seed)
    with terminal.progress() as progress:
        dealt = generate_spells(_chosen_book(book, progress), count, seed, glyphs, progress)
    if form is OutputFormat.json:
        print_json([generator_output.spell_data(each) for each in dealt])
    else:
        generator_output.show_spells(dealt, markdown=form is OutputFormat.md)


def _chosen_format(form: OutputFormat | None, markdown: bool, as_json: bool) -> OutputFormat:
    """The one format that --format, --markdown and --json ask for between them."""
    asked = {
        form,
        OutputFormat.md if markdown else None,
        OutputFormat.json if as_json else None,
    } - {None}
    if len(asked) > 1:
        raise typer.BadParameter("Ask for one format: text, Markdown or JSON.")
    return next(iter(asked), None) or OutputFormat.text


def _seed_or_random(seed: int | None) -> int:
    return secrets.randbits(48) if seed is None else seed


def _chosen_book(given: str | None, progress: Progress | None) -> Book | None:
    """The book that --book names, or else the one in the settings."""
    library = options.open_library()
    return library.book_named(library.settings.book if given is None else given, progress)


commands = typer.Typer()
commands.command(rich_help_panel="Without a game")(words)
commands.command(rich_help_panel="Without a game")(spell)
