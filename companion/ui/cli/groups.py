"""A command with subcommands, such as `grimoire books`, which lists things when given none."""

from collections.abc import Callable

import typer

from companion.ui.cli import options


def listing_group(
    name: str, help: str, listing: Callable[[bool], None], *others: Callable[..., None]
) -> typer.Typer:
    """`listing` is its `list`, and is told whether `--json` was given."""
    group = typer.Typer(help=help)

    @group.callback(invoke_without_command=True)
    def list_by_default(context: typer.Context, as_json: options.Json = False) -> None:
        if context.invoked_subcommand is None:
            listing(as_json)
        elif as_json:
            raise typer.BadParameter("Put --json after the command's name.")

    group.command("list")(listing)
    for command in others:
        group.command()(command)
    commands = typer.Typer()
    commands.add_typer(group, name=name, rich_help_panel="Without a game")
    return commands
