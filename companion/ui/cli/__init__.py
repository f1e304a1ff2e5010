"""The `grimoire` command. Each module brings a group of commands, and imports little until run."""

import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from companion import __version__
from companion.base.errors import Trouble
from companion.rules.protocol import Refusal
from companion.ui import terminal
from companion.ui.cli import (
    export,
    game,
    interludes,
    muse,
    packs,
    play,
    preferences,
    shared,
    upkeep,
    words,
    writing,
)

app = typer.Typer(
    pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)
for _group in (play, game, interludes, writing, export, muse, words, packs, upkeep, preferences):
    _group.register(app)


@app.callback(invoke_without_command=True)
def grimoire(
    context: typer.Context,
    plain: shared.Plain = False,
    as_json: shared.Json = False,
    night: shared.Night = None,
    journals: shared.Journals = None,
    game: shared.Game = None,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """A companion for GRIMOIRE, the solo journaling game. With no command, it plays."""
    shared.leading = shared.Leading(journals, game, night)
    if version:
        print(f"grimoire {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        play.play(plain, as_json)
    elif plain or as_json:
        raise typer.BadParameter("Put --plain or --json after the command's name.")


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Whatever goes wrong, the player gets a sentence and never a traceback."""
    terminal.prepare()
    words = [terminal.mended(word) for word in (sys.argv[1:] if arguments is None else arguments)]
    try:
        app(words, prog_name="grimoire")
    except (Trouble, Refusal) as error:
        terminal.complain(str(error))
        sys.exit(1)
    except Exception as error:
        if terminal.pipe_closed(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            from companion.ui import crash

            terminal.complain(crash.report(error))
        sys.exit(1)
