"""`grimoire settings`: show the settings, or change one."""

from typing import Annotated

import typer

from companion.app.settings import overriding_variable, veil_warning
from companion.base import settings as stored
from companion.ui import terminal
from companion.ui.cli import options
from companion.ui.cli.options import Json
from companion.ui.json.output import print_json
from companion.ui.terminal import say


def settings(
    name: Annotated[str | None, typer.Argument(help="The setting to show or change.")] = None,
    value: Annotated[list[str] | None, typer.Argument(help="Its new value.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to its default.")] = False,
    as_json: Json = False,
) -> None:
    """Show the settings, or change one."""

    if name is None and reset:
        raise typer.BadParameter("Name the setting to reset.")
    names = [stored.setting_name(name)] if name else list(stored.HELP)
    library = options.open_library()
    if value or reset:
        library.change_setting(names[0], None if reset else " ".join(value or ()))
        if variable := overriding_variable(names[0]):
            terminal.complain(f"That is saved, but {variable} is set, and overrides it.")
    shown = library.settings.shown()
    if "veils" in names and (warning := veil_warning(library.settings)):
        terminal.complain(warning)
    if as_json:
        print_json({each: shown[each] for each in names})
        return
    for each in names:
        say(shown[each] or "(not set)", first=f"{each:<13}")
        say(stored.HELP[each], "dim", first=" " * 13)
    if name is None:
        say(f"\n`grimoire settings NAME VALUE` changes one, in {stored.settings_file()}")


commands = typer.Typer()
commands.command(rich_help_panel="Upkeep")(settings)
