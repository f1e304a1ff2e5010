"""The options that many commands take, and how a command finds its game and its front end."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.app.library import Library
from companion.base.errors import UserError
from companion.ui import terminal

if TYPE_CHECKING:
    from companion.app.session import Session

_NIGHTS_AGO = {"tonight": 0, "today": 0, "yesterday": 1}


def read_date(typed: str) -> date:
    """Parse a date option: an ISO date, or tonight, today or yesterday."""
    if (word := typed.strip().lower()) in _NIGHTS_AGO:
        return Library().tonight - timedelta(_NIGHTS_AGO[word])
    try:
        return date.fromisoformat(typed.strip())
    except ValueError as error:
        raise typer.BadParameter(
            f"{typed!r} is not a date. Write it as 2026-12-25, or as yesterday."
        ) from error


Journals = Annotated[Path | None, typer.Option(metavar="DIR", help="The journals folder.")]
GameName = Annotated[
    str | None, typer.Option(metavar="NAME", help="A game's id or wizard. By default, the latest.")
]
OneGame = Annotated[
    str | None, typer.Option(metavar="NAME", help="A game's id or wizard. By default, all.")
]
NightDate = Annotated[
    date | None,
    typer.Option(
        parser=read_date, metavar="DATE", help="File entries under this date, or yesterday."
    ),
]
LocationName = Annotated[
    str, typer.Option(metavar="ID", help="A location, a folder that holds one, own, or classic.")
]
Json = Annotated[bool, typer.Option("--json", help="JSON, for scripts.")]
Plain = Annotated[bool, typer.Option("--plain", help="Line by line, for screen readers and pipes.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same luck.")]


class DiceOption(StrEnum):
    digital = "digital"
    paper = "paper"


Dice = Annotated[
    DiceOption,
    typer.Option(case_sensitive=False, help="At brunch and in duels, use our dice, or your own."),
]


@dataclass
class LeadingOptions:
    """Options typed before the command's name, as in `grimoire --journals DIR status`."""

    journals: Path | None = None
    game: str | None = None
    night: date | None = None


leading = LeadingOptions()


def open_library(journals: Path | None = None, night: date | None = None) -> Library:
    """The library, with any option that was typed before the command's name."""
    return Library(journals or leading.journals, night=night or leading.night)


def open_session(journals: Path | None, game: str | None, night: date | None = None) -> "Session":
    """Open the named game, or else the latest, and print its notices."""
    return announced(open_library(journals, night).open(game or leading.game))


def announced(session: "Session") -> "Session":
    """Print a newly opened game's notices to standard error, and return it."""
    for notice in session.notices():
        terminal.complain(notice)
    return session


@contextmanager
def asking(instead: str) -> Iterator[None]:
    """Around questions that need an answer: if the input ends, say what to type instead."""

    try:
        yield
    except EOFError as error:
        raise UserError(f"No answer came, so nothing was changed. {instead}") from error
