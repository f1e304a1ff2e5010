"""`grimoire play`: go on with a game, or begin one."""

import typer

from companion.app.play.plans import GamePlan
from companion.app.saves.game_finder import NoGame
from companion.app.session import Session
from companion.app.writing.repair import Fork
from companion.ui import terminal
from companion.ui.cli import front_ends, options
from companion.ui.cli.branches import ask_branch
from companion.ui.cli.options import GameName, Journals, Json, NightDate, Plain
from companion.ui.plain.wizard import begin_game


def play(
    plain: Plain = False,
    as_json: Json = False,
    night: NightDate = None,
    journals: Journals = None,
    game: GameName = None,
) -> None:
    """Go on with your game, or begin one."""

    library = options.open_library(journals, night)
    full_screen = front_ends.full_screen(plain, as_json)
    session: Session | None = None
    try:
        session = options.announced(library.open(game or options.leading.game))
    except Fork as fork:
        if as_json or not terminal.interactive():
            raise
        session = options.announced(library.open(fork.game, branch=ask_branch(library, fork.game)))
    except NoGame:
        if not full_screen:
            if last := library.elsewhere():
                terminal.complain(last)
            try:
                session = begin_game(library, GamePlan(), None, quick=as_json)
            except EOFError:
                return
    front_ends.start(library, session, plain, as_json)


commands = typer.Typer()
commands.command(rich_help_panel="Playing")(play)
