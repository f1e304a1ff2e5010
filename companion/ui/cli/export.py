"""`grimoire export`: make the book."""

from collections.abc import Callable
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from companion.app.publishing.export import (
    ExportExists,
    ExportOptions,
    ExportResult,
    file_name,
    night_named,
    usual_paper,
)
from companion.base.prose import printable
from companion.ui import terminal
from companion.ui.cli import options
from companion.ui.json.output import print_json


class BookFormat(StrEnum):
    PDF = "pdf"
    EPUB = "epub"
    HTML = "html"
    MD = "md"
    VAULT = "vault"


class Paper(StrEnum):
    A5 = "a5"
    A4 = "a4"
    LETTER = "letter"
    SIX_BY_NINE = "6x9"


class Design(StrEnum):
    GRIMOIRE = "grimoire"
    NOVEL = "novel"
    NOTEBOOK = "notebook"


class PaperStock(StrEnum):
    WHITE = "white"
    CREAM = "cream"
    COLOUR = "colour"


_SUFFIXES = {
    **{f".{format}": format for format in BookFormat if format != BookFormat.VAULT},
    ".htm": BookFormat.HTML,
    ".markdown": BookFormat.MD,
}
_UNSUPPORTED_SUFFIXES = (
    ".txt",
    ".doc",
    ".docx",
    ".odt",
    ".rtf",
    ".tex",
    ".mobi",
    ".azw3",
    ".png",
    ".svg",
)

Output = Annotated[
    str | None,
    typer.Option(
        "--output", "-o", metavar="PATH", help="A file or folder. By default, journals/exports."
    ),
]
Prompts = Annotated[bool, typer.Option(help="Print the prompts.")]
OnlyMine = Annotated[bool, typer.Option("--only-mine", help="Only the words that you wrote.")]
Force = Annotated[bool, typer.Option("--force", help="Replace an existing file.")]
NightName = Annotated[
    str, typer.Option(metavar="NIGHT", help="A night's number or date, or “last”. It is included.")
]


def export(
    format: Annotated[
        BookFormat | None,
        typer.Option(
            "--format", "-f", case_sensitive=False, help="By default, as -o ends, or else PDF."
        ),
    ] = None,
    output: Output = None,
    paper: Annotated[
        Paper | None,
        typer.Option(case_sensitive=False, help="A PDF's page. By default a5, or 6x9 to --print."),
    ] = None,
    spells_only: Annotated[
        bool, typer.Option("--spells-only", help="A book of the spells alone.")
    ] = False,
    prompts: Annotated[
        bool | None, typer.Option(help="Print the prompts. They are, unless you chose otherwise.")
    ] = None,
    mechanics: Annotated[
        bool | None, typer.Option(help="Print turns, cards and costs, in the margin.")
    ] = None,
    design: Annotated[
        Design | None, typer.Option(case_sensitive=False, help="The book's look. It is remembered.")
    ] = None,
    language: Annotated[
        str, typer.Option(metavar="CODE", help="Such as de. By default, found from your prose.")
    ] = "",
    only_mine: OnlyMine = False,
    appendix: Annotated[
        bool, typer.Option("--appendix", help="Also print earlier wordings and undone answers.")
    ] = False,
    title: Annotated[
        str | None, typer.Option(help="A title of your own. It is remembered.")
    ] = None,
    dedication: Annotated[
        str | None, typer.Option(help="For a page of its own. It is remembered.")
    ] = None,
    since: NightName = "",
    until: NightName = "",
    for_printer: Annotated[
        bool, typer.Option("--print", help="For a print-on-demand service, with a cover.")
    ] = False,
    stock: Annotated[
        PaperStock, typer.Option(case_sensitive=False, help="That service's paper, for the spine.")
    ] = PaperStock.WHITE,
    booklet: Annotated[
        bool, typer.Option("--booklet", help="Two pages to a side, to fold and sew.")
    ] = False,
    force: Force = False,
    journals: options.Journals = None,
    game: options.GameName = None,
    as_json: options.Json = False,
) -> None:
    """Make your grimoire into a book: PDF, EPUB, HTML, Markdown or an Obsidian vault."""

    path = Path(output) if output else None
    implied = _SUFFIXES.get(path.suffix.lower()) if path else None
    if format and implied and format != implied:
        raise typer.BadParameter(f"-o names a file of another kind. End it with .{format}.")
    if path and not format and path.suffix.lower() in _UNSUPPORTED_SUFFIXES:
        raise typer.BadParameter(f"There is no {path.suffix} book. Use .pdf, .epub, .html or .md.")
    if for_printer and booklet:
        raise typer.BadParameter("Give --print or --booklet, and not both.")
    chosen = format or implied or BookFormat.PDF
    session = options.open_session(journals, game)
    binding = "print" if for_printer else "booklet" if booklet else ""
    wanted = ExportOptions(
        spells_only,
        prompts,
        mechanics,
        paper.value if paper else usual_paper(binding),
        language,
        only_mine,
        title,
        dedication,
        since=night_named(session, since) if since else None,
        until=night_named(session, until) if until else None,
        binding=binding,
        stock=stock.value,
        appendix=appendix,
        design=design and design.value,
    )
    if path and output and output.endswith(("/", "\\")) and chosen != BookFormat.VAULT:
        path /= file_name(session, chosen, wanted)
    deliver(
        lambda replace: session.export(chosen.value, path, options=wanted, replace=replace),
        "Your grimoire is bound",
        force=force,
        as_json=as_json,
    )


def deliver(work: Callable[[bool], ExportResult], done: str, *, force: bool, as_json: bool) -> None:
    """Make a file, asking before one is replaced, and say where it is.

    `work` is told whether it may replace a file. `done` opens the sentence that reports success.
    """
    attended = terminal.interactive() and not as_json

    def make(replace: bool) -> ExportResult:
        with terminal.spinner("Setting the pages…") if attended else nullcontext():
            return work(replace)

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
        return
    lines = [f"{done}: {made.path}"]
    if made.cover:
        lines.append(f"Its cover: {made.cover}")
    if made.advice:
        lines.append(made.advice)
    print(printable("\n".join(lines)))


commands = typer.Typer()
commands.command(rich_help_panel="Your journal")(export)
