"""`grimoire shortcut`: put a launcher for the browser on the desktop or in the menu."""

from typing import Annotated

import typer

from companion.ui import launcher
from companion.ui.cli import options
from companion.ui.cli.options import Journals, Json
from companion.ui.json.output import print_json
from companion.ui.terminal import say

InMenu = Annotated[
    bool | None,
    typer.Option(
        "--menu/--desktop",
        help="Where it goes: by default the desktop, or on Linux the menu.",
        show_default=False,
    ),
]


def shortcut(menu: InMenu = None, journals: Journals = None, as_json: Json = False) -> None:
    """Make a shortcut that opens the game in your browser."""
    folder = options.open_library(journals).path
    path = launcher.install(folder, menu=menu)
    if as_json:
        print_json({"shortcut": str(path), "journals": str(folder)})
        return
    say(f"The shortcut is at {path}.", "title")
    say(f"It opens the journals in {folder}. If you move them, give this command again.")
    say("Leave its window open while you play. To remove the shortcut, delete it.")


commands = typer.Typer()
commands.command(rich_help_panel="Upkeep")(shortcut)
