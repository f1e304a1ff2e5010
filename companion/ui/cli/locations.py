"""`grimoire locations`: list the places in which a game can be set."""

from dataclasses import asdict

import typer

from companion.ui import phrases
from companion.ui.cli import options
from companion.ui.json.output import print_json
from companion.ui.terminal import say


def locations(as_json: options.Json = False) -> None:
    """List the locations in which a game can be set."""
    found = options.open_library().locations()
    if as_json:
        print_json([asdict(each) for each in found])
        return
    for each in found:
        say(f"{each.name} ({each.id})", "title")
        say(phrases.location(each), first="  ")
        for goal in each.goals:
            say(goal, "prompt", first="  - ")
        say()
    say(
        "`grimoire new --location ID` begins a game in one. `own` makes a world of your own, "
        "and `classic` is the game with none.",
        "dim",
    )


commands = typer.Typer()
commands.command(rich_help_panel="Playing")(locations)
