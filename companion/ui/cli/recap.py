"""`grimoire recap`: the story so far."""

from dataclasses import asdict

import typer

from companion.ui.cli import options
from companion.ui.cli.options import GameName, Journals, Json
from companion.ui.json.output import print_json
from companion.ui.plain.recap import show_recap


def recap(journals: Journals = None, game: GameName = None, as_json: Json = False) -> None:
    """The story so far and its open threads, in your own words."""
    told = options.open_session(journals, game).recap()
    if as_json:
        print_json(asdict(told))
    else:
        show_recap(told)


commands = typer.Typer()
commands.command(rich_help_panel="Your journal")(recap)
