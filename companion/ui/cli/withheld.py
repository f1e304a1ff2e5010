"""`grimoire withheld`: where a book leaves out more than is marked private, and why."""

from dataclasses import asdict

import typer

from companion.app.privacy.withheld import by_reason
from companion.ui.cli import options
from companion.ui.cli.options import GameName, Journals, Json
from companion.ui.json.output import print_json
from companion.ui.terminal import say


def withheld(journals: Journals = None, game: GameName = None, as_json: Json = False) -> None:
    """Say where a book leaves out more than you marked private, and why."""
    found = options.open_session(journals, game).withheld()
    if as_json:
        print_json([asdict(each) | {"why": each.why} for each in found])
        return
    if not found:
        say("Only what you have marked private is left out.")
    for reason, places in by_reason(found).items():
        say(reason.title, "title")
        say(reason.why)
        for each in places:
            say(" · ".join(filter(None, (each.page, each.heading, each.detail))), "dim", first="  ")
        say()


commands = typer.Typer()
commands.command(rich_help_panel="Your journal")(withheld)
