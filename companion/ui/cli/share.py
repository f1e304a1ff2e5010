"""`grimoire share`: a night as text, or a spell or an entry as a card."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from companion.app.publishing import sharing
from companion.app.publishing.export import ExportOptions, night_named
from companion.base.prose import printable
from companion.ui import terminal
from companion.ui.cli import export, options
from companion.ui.json.output import print_json


class ForumStyle(StrEnum):
    MARKDOWN = "markdown"
    BBCODE = "bbcode"
    PLAIN = "plain"


def share(
    night: Annotated[
        str | None,
        typer.Option("--night", metavar="NIGHT", help="Its number or date. By default, the last."),
    ] = None,
    style: Annotated[
        ForumStyle, typer.Option(case_sensitive=False, help="What the forum understands.")
    ] = ForumStyle.MARKDOWN,
    spell: Annotated[
        str | None, typer.Option(metavar="NAME", help="A card of this spell, or of the “last”.")
    ] = None,
    entry: Annotated[
        str | None,
        typer.Option(metavar="WORDS", help="A card of the entry with these words, or the “last”."),
    ] = None,
    output: export.Output = None,
    prompts: export.Prompts = True,
    mechanics: Annotated[bool, typer.Option(help="Give a night's turns, cards and costs.")] = False,
    only_mine: export.OnlyMine = False,
    force: export.Force = False,
    journals: options.Journals = None,
    game: options.GameName = None,
    as_json: options.Json = False,
) -> None:
    """Print a night as text for a forum, or make a spell or an entry into a PNG card."""

    if [night, spell, entry].count(None) < 2:
        raise typer.BadParameter("Give one of --night, --spell and --entry.")
    is_card = spell is not None or entry is not None
    if output and not is_card:
        raise typer.BadParameter("-o is for a card. To keep a night's text, add > FILE.")
    path = Path(output) if output else None
    if path and not path.is_dir() and path.suffix.lower() not in ("", ".png"):
        raise typer.BadParameter("A card is a PNG. End its name with .png.")
    wanted = ExportOptions(prompts=prompts, mechanics=mechanics, only_mine=only_mine)
    session = options.open_session(journals, game)
    if not is_card:
        shared = sharing.night_text(session, night_named(session, night or "last"), style, wanted)
        for warning in shared.warnings:
            terminal.complain(warning)
        if as_json:
            print_json(vars(shared))
        else:
            print(printable(shared.text), end="")
        return
    if spell is not None:
        card = sharing.spell_card(session, spell, wanted)
    else:
        card = sharing.entry_card(session, entry or "", wanted)
    if path and not path.suffix:
        path /= card.name
    export.deliver(
        lambda replace: sharing.save(session, card, path, replace=replace),
        "Your card is ready",
        force=force,
        as_json=as_json,
    )


commands = typer.Typer()
commands.command(rich_help_panel="Your journal")(share)
