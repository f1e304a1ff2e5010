"""Choose the front end that plays a game, and start it. Only the chosen one is imported."""

import os

import typer

from companion.app.library import Library
from companion.app.session import Session
from companion.ui import terminal


def full_screen(plain: bool, as_json: bool) -> bool:
    """Whether to play full screen: the terminal can, and no flag asks for another front end."""
    if plain and as_json:
        raise typer.BadParameter("Give --plain or --json, not both.")
    capable = terminal.interactive() and terminal.has_unicode() and os.environ.get("TERM") != "dumb"
    return capable and not plain and not as_json


def start(library: Library, session: Session | None, plain: bool, as_json: bool) -> None:
    """Play a game of any kind. Only the full screen can start with none."""
    for reminder in session.reminders() if session else ():
        terminal.complain(reminder)
    if session is None or full_screen(plain, as_json):
        from companion.ui.screen.app import run

        run(library, session)
    elif as_json:
        from companion.ui.json import play as json_play

        json_play.play(session)
    else:
        from companion.ui.plain import play as plain_play

        plain_play.play(session)
