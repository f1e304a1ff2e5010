"""`settings`."""

import os
from typing import Annotated

import typer

from companion.base import settings as stored
from companion.ui import terminal
from companion.ui.cli import shared
from companion.ui.cli.shared import Json
from companion.ui.terminal import say


def settings(
    name: Annotated[str | None, typer.Argument(help="The setting to show or change.")] = None,
    value: Annotated[list[str] | None, typer.Argument(help="Its new value.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to its default.")] = False,
    as_json: Json = False,
) -> None:
    """Show the settings, or change one."""
    from companion.sitting.beginning import usable

    if name is None and reset:
        raise typer.BadParameter("Name the setting to reset.")
    names = [stored.setting_name(name)] if name else list(stored.HELP)
    if value or reset:
        stored.change(names[0], None if reset else usable(names[0], " ".join(value or ())))
        if os.environ.get(variable := stored.variable(names[0])):
            terminal.complain(f"That is saved, but {variable} is set, and overrides it.")
    now = stored.load()
    shown = now.shown()
    if "veils" in names and (unknown := [t for t in now.veils if t not in stored.THEMES]):
        terminal.complain(
            f"Our own prompts have no theme called {' or '.join(unknown)}. "
            f"Theirs are: {', '.join(stored.THEMES)}."
        )
    if as_json:
        shared.print_json({each: shown[each] for each in names})
        return
    for each in names:
        say(shown[each] or "(not set)", first=f"{each:<13}")
        say(stored.HELP[each], "dim", first=" " * 13)
    if name is None:
        say(f"\n`grimoire settings NAME VALUE` changes one, in {stored.settings_file()}")


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Upkeep")(settings)
