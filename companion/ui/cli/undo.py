"""`grimoire undo`: take back the last answer."""

from typing import Annotated

import typer

from companion.ui import terminal
from companion.ui.cli import options
from companion.ui.cli.options import GameName, Journals, NightDate
from companion.ui.plain import play
from companion.ui.terminal import say


def undo(
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Do not ask before going back past a draw.")
    ] = False,
    night: NightDate = None,
    journals: Journals = None,
    game: GameName = None,
) -> None:
    """Take back the last answer. What you wrote stays."""

    # With no game named, undo in the one played last, even if that is a brunch or a duel.
    latest = None if options.leading.game else options.open_library(journals).latest_id()
    session = options.open_session(journals, game or latest, night)
    with options.asking("`grimoire undo --yes` does not ask."):
        events = play.undo(session, sure=yes or not terminal.interactive())
    if events and (decision := session.decision):
        say(f"{events[0].text} {session.title} waits at: {decision.title or decision.prompt}")


commands = typer.Typer()
commands.command(rich_help_panel="Playing")(undo)
