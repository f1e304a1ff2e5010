"""`status`, `games`, `undo` and `rules`."""

from enum import StrEnum
from typing import Annotated

import typer

from companion.ui.cli import shared
from companion.ui.cli.shared import Game, Journals, Json, Night
from companion.ui.terminal import say


class Topic(StrEnum):
    grimoire = "grimoire"
    interludes = "interludes"


def status(journals: Journals = None, game: Game = None, as_json: Json = False) -> None:
    """Show the table."""
    sitting = shared.open_sitting(journals, game)
    if as_json:
        from companion.ui.json_table import table

        shared.print_json(table(sitting.view))
    else:
        from companion.ui.plain.table import show

        show(sitting.view)
        say(f"The game {sitting.journal.id} is in {sitting.folder.path}", "dim")


def games(journals: Journals = None, as_json: Json = False) -> None:
    """List the games in the journals folder, the latest played first."""
    from companion.sitting.whereabouts import elsewhere, listing
    from companion.ui import wording

    folder = shared.open_folder(journals)
    found = listing(folder)
    if as_json:
        shared.print_json([vars(game) | {"played": game.played.isoformat()} for game in found])
        return
    say(f"{wording.counted(len(found), 'game')} in {folder.path}", "title")
    column = max((len(game.id) for game in found), default=0)
    for game in found:
        say(wording.summary(game), first=f"  {game.id:<{column}}  ")
    if not found:
        say(elsewhere(folder) or "`grimoire` begins one.")
    for unread in sorted(set(folder.ids()) - {game.id for game in found}):
        say(f"  {unread} cannot be read: `grimoire check` says why.", "warning")


def undo(
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Do not ask before going back past a draw.")
    ] = False,
    night: Night = None,
    journals: Journals = None,
    game: Game = None,
) -> None:
    """Take back the last answer. What you wrote stays."""
    from companion.ui import terminal
    from companion.ui.plain import play

    latest = None if shared.leading.game else shared.open_folder(journals).latest()  # of any kind
    sitting = shared.open_sitting(journals, game or latest, night)
    with shared.asking("`grimoire undo --yes` does not ask."):
        events = play.undo(sitting, sure=yes or not terminal.interactive())
    if events and (decision := sitting.decision):
        say(f"{events[0].text} {sitting.title} waits at: {decision.title or decision.prompt}")


def rules(topic: Annotated[Topic, typer.Argument(help="Which rules.")] = Topic.grimoire) -> None:
    """Show the rules, with house rules marked."""
    from companion.ui import rulebook

    rulebook.show(topic.value)


def register(app: typer.Typer) -> None:
    for command in (status, games, undo, rules):
        app.command(rich_help_panel="Playing")(command)
