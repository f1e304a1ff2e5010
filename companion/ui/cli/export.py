"""`grimoire export`: make the book."""

from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from companion.app.export import ExportExists, ExportOptions, ExportResult, file_name
from companion.base.prose import printable
from companion.ui import terminal
from companion.ui.cli import options
from companion.ui.json.output import print_json


class Format(StrEnum):
    PDF = "pdf"
    EPUB = "epub"
    HTML = "html"
    MD = "md"


class Paper(StrEnum):
    A5 = "a5"
    A4 = "a4"
    LETTER = "letter"


_SUFFIXES = {f".{format}": format for format in Format} | {
    ".htm": Format.HTML,
    ".markdown": Format.MD,
}
_OTHER_KINDS = (".txt", ".doc", ".docx", ".odt", ".rtf", ".tex", ".mobi", ".azw3", ".png", ".svg")


def export(
    format: Annotated[
        Format | None,
        typer.Option(
            "--format", "-f", case_sensitive=False, help="By default, as -o ends, or else PDF."
        ),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="PATH", help="A file or folder. By default, journals/exports."
        ),
    ] = None,
    paper: Annotated[Paper, typer.Option(case_sensitive=False, help="A PDF's page.")] = Paper.A5,
    spells_only: Annotated[
        bool, typer.Option("--spells-only", help="A book of the spells alone.")
    ] = False,
    prompts: Annotated[bool, typer.Option(help="Print the prompts.")] = True,
    mechanics: Annotated[bool, typer.Option(help="Print turns, cards and costs.")] = True,
    language: Annotated[
        str, typer.Option(metavar="CODE", help="Such as de. By default, found from your prose.")
    ] = "",
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
    journals: options.Journals = None,
    game: options.Game = None,
    as_json: options.Json = False,
) -> None:
    """Make your grimoire into a book: PDF, EPUB, HTML or Markdown."""

    path = Path(output) if output else None
    implied = _SUFFIXES.get(path.suffix.lower()) if path else None
    if format and implied and format != implied:
        raise typer.BadParameter(f"-o names a file of another kind. End it with .{format}.")
    if path and not format and path.suffix.lower() in _OTHER_KINDS:
        raise typer.BadParameter(f"There is no {path.suffix} book. Use .pdf, .epub, .html or .md.")
    chosen = format or implied or Format.PDF
    wanted = ExportOptions(spells_only, prompts, mechanics, paper.value, language)
    session = options.open_session(journals, game)
    if path and output and output.endswith(("/", "\\")):
        path /= file_name(session, chosen, wanted)
    attended = terminal.interactive() and not as_json

    def make(replace: bool) -> ExportResult:
        with terminal.spinner("Setting the pages…") if attended else nullcontext():
            return session.export(chosen.value, path, options=wanted, replace=replace)

    try:
        made = make(force)
    except ExportExists as exists:
        if not attended:
            raise
        with options.asking("Use --force to replace it."):
            agreed = terminal.confirm(f"{exists.path} is there already, and will be replaced.")
        if not agreed:
            print("It is left as it was. To keep both, name another file with -o.")
            return
        made = make(True)
    for warning in made.warnings:
        terminal.complain(warning)
    if as_json:
        print_json(vars(made))
    else:
        print(printable(f"Your grimoire is bound: {made.path}"))


commands = typer.Typer()
commands.command(rich_help_panel="Your journal")(export)
