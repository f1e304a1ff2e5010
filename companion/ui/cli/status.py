"""`grimoire status` and `grimoire games`: show the table, and list the games."""

import typer

from companion.ui import phrases
from companion.ui.cli import options
from companion.ui.cli.options import GameName, Journals, Json
from companion.ui.json.output import print_json
from companion.ui.json.table import table
from companion.ui.plain.table import show
from companion.ui.terminal import say


def status(journals: Journals = None, game: GameName = None, as_json: Json = False) -> None:
    """Show the table."""
    session = options.open_session(journals, game)
    if as_json:
        print_json(table(session.view))
    else:
        show(session.view)
        say(f"The game {session.id} is in {session.journals}", "dim")


def games(journals: Journals = None, as_json: Json = False) -> None:
    """List the games in the journals folder, the latest played first."""

    library = options.open_library(journals)
    found = library.games()
    if as_json:
        print_json([vars(game) for game in found])
        return
    say(f"{phrases.counted(len(found), 'game')} in {library.path}", "title")
    column = max((len(game.id) for game in found), default=0)
    for game in found:
        say(phrases.summary(game), first=f"  {game.id:<{column}}  ")
    if not found:
        say(library.missing_log() or library.elsewhere() or "`grimoire` begins one.")
    for unread in sorted(set(library.game_ids()) - {game.id for game in found}):
        say(f"  {unread} cannot be read: `grimoire check` says why.", "warning")


commands = typer.Typer()
commands.command(rich_help_panel="Playing")(status)
commands.command(rich_help_panel="Playing")(games)
