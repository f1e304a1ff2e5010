"""The options that many commands take, and how a command finds its game and its front end."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.base import settings
from companion.ui import terminal

if TYPE_CHECKING:
    from companion.journal.folder import Folder
    from companion.sitting.sitting import Sitting


def read_date(typed: str) -> date:
    try:
        return date.fromisoformat(typed.strip())
    except ValueError as error:
        raise typer.BadParameter(f"{typed!r} is not a date. Write it as 2026-12-25.") from error


Journals = Annotated[Path | None, typer.Option(metavar="DIR", help="The journals folder.")]
Game = Annotated[
    str | None, typer.Option(metavar="NAME", help="A game's id or wizard. By default, the latest.")
]
Night = Annotated[
    date | None,
    typer.Option(parser=read_date, metavar="DATE", help="File entries under this date."),
]
Json = Annotated[bool, typer.Option("--json", help="JSON, for scripts.")]
Plain = Annotated[bool, typer.Option("--plain", help="Line by line, for screen readers and pipes.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same luck.")]


@dataclass
class Leading:
    """Options typed before the command's name, as in `grimoire --journals DIR status`."""

    journals: Path | None = None
    game: str | None = None
    night: date | None = None


leading = Leading()


def open_folder(journals: Path | None) -> "Folder":
    from companion.sitting.whereabouts import find_folder

    return find_folder(journals or leading.journals, settings.load())


def open_sitting(journals: Path | None, game: str | None, night: date | None = None) -> "Sitting":
    """The game that a command means. What the player should know of it goes to standard error."""
    from companion.sitting.sitting import Sitting

    folder = open_folder(journals)
    sitting = Sitting.open(folder, game or leading.game, settings.load(), night or leading.night)
    for notice in sitting.notices():
        terminal.complain(notice)
    return sitting


def print_json(data: object) -> None:
    print(json.dumps(data), flush=True)


def full_screen(plain: bool, as_json: bool) -> bool:
    if plain and as_json:
        raise typer.BadParameter("Give --plain or --json, not both.")
    capable = terminal.interactive() and terminal.has_unicode() and os.environ.get("TERM") != "dumb"
    return capable and not plain and not as_json


def sit(sitting: "Sitting", plain: bool, as_json: bool) -> None:
    """Play a game of any kind through the front end that was asked for."""
    from companion.journal.check import reminders

    for reminder in reminders(sitting.journal):
        terminal.complain(reminder)
    if full_screen(plain, as_json):
        from companion.ui.screen.app import run

        run(sitting.folder, sitting.settings, sitting=sitting)
    elif as_json:
        from companion.ui import json_play

        json_play.play(sitting)
    else:
        from companion.ui.plain import play

        play.play(sitting)


@contextmanager
def asking(instead: str) -> Iterator[None]:
    """Around questions that need an answer: if the input ends, say what to type instead."""
    from companion.base.errors import Trouble

    try:
        yield
    except EOFError as error:
        raise Trouble(f"No answer came, so nothing was changed. {instead}") from error
