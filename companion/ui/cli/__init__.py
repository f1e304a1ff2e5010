"""The `grimoire` command. `COMMANDS` names the module of each, which loads only when it is run."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from companion import __version__
from companion.base import temporary
from companion.base.errors import CompanionError
from companion.ui import crash_report, terminal
from companion.ui.cli import options

# In the order of the help. Each module has a `typer.Typer` called `commands`.
COMMANDS = {
    "play": "play",
    "web": "web",
    "new": "new_game",
    **dict.fromkeys(("status", "games"), "status"),
    "locations": "locations",
    "undo": "undo",
    "rules": "rules",
    **dict.fromkeys(("bluff", "duel"), "interludes"),
    **dict.fromkeys(("write", "edit", "amend"), "writing"),
    "lore": "lore",
    **dict.fromkeys(("scene", "oracle"), "scenes"),
    "glyph": "glyph",
    "export": "export",
    "share": "share",
    "recap": "recap",
    "withheld": "withheld",
    **dict.fromkeys(("words", "spell"), "generators"),
    "simulate": "simulate",
    "search": "search",
    **dict.fromkeys(("check", "recover"), "repair"),
    **dict.fromkeys(("backup", "restore"), "backup"),
    "settings": "settings",
    "shortcut": "shortcut",
    "muse": "muse",
    "books": "books",
    "packs": "packs",
    "worlds": "worlds",
}


class _LazyCommands(Mapping[str, Any]):
    """The commands by name. A command's module is imported when it is first looked up."""

    def __init__(self) -> None:
        self._loaded: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._loaded:
            module = import_module(f"{__name__}.{COMMANDS[name]}")
            self._loaded |= typer.main.get_group(module.commands).commands
        return self._loaded[name]

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class _LazyGroup(TyperGroup):
    """The top-level command group, which lists its commands without importing them."""

    def __init__(self, **named: Any) -> None:
        named["commands"] = _LazyCommands()
        super().__init__(**named)

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)


app = typer.Typer(
    cls=_LazyGroup,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def grimoire(
    context: typer.Context,
    plain: options.Plain = False,
    as_json: options.Json = False,
    night: options.NightDate = None,
    journals: options.Journals = None,
    game: options.GameName = None,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """A companion for GRIMOIRE, the solo journaling game. With no command, it plays."""
    options.leading = options.LeadingOptions(journals, game, night)
    if version:
        print(f"grimoire {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        import_module(f"{__name__}.play").play(plain, as_json)
    elif plain or as_json:
        raise typer.BadParameter("Put --plain or --json after the command's name.")


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Whatever goes wrong, the player gets a sentence and never a traceback."""
    terminal.prepare()
    temporary.sweep()
    words = [
        terminal.redecoded(word) for word in (sys.argv[1:] if arguments is None else arguments)
    ]
    try:
        app(words, prog_name="grimoire")
    except CompanionError as error:
        terminal.complain(error)
        sys.exit(1)
    except terminal.EndlessInput as error:
        terminal.complain(str(error))
        sys.exit(1)
    except Exception as error:
        if terminal.pipe_closed(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            terminal.complain(crash_report.report(error))
        sys.exit(1)
