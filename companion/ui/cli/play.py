"""`play` and `new`."""

from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.base import settings
from companion.ui import terminal
from companion.ui.cli import shared
from companion.ui.cli.shared import Game, Journals, Json, Night, Plain, Seed

if TYPE_CHECKING:
    from companion.journal.folder import Folder
    from companion.sitting.beginning import Plan
    from companion.sitting.sitting import Sitting


class Cards(StrEnum):
    digital = "digital"
    paper = "paper"


def play(
    plain: Plain = False,
    as_json: Json = False,
    night: Night = None,
    journals: Journals = None,
    game: Game = None,
) -> None:
    """Go on with your game, or begin one."""
    from companion.journal.log import Fork
    from companion.sitting.whereabouts import NoGame, elsewhere

    folder, night = shared.open_folder(journals), night or shared.leading.night
    full_screen = shared.full_screen(plain, as_json)
    try:
        sitting = shared.open_sitting(journals, game, night)
    except Fork as fork:
        if as_json or not terminal.interactive():
            raise
        from companion.ui.cli.upkeep import choose_branch

        folder.open(fork.game, branch=choose_branch(fork))
        sitting = shared.open_sitting(journals, fork.game, night)
    except NoGame:
        if full_screen:
            from companion.ui.screen.app import run

            run(folder, settings.load(), night=night)
            return
        from companion.sitting.beginning import Plan

        if last := elsewhere(folder):
            terminal.complain(last)
        try:
            sitting = _begin(folder, Plan(), None, quick=as_json, night=night)
        except EOFError:
            return
    shared.sit(sitting, plain, as_json)


def new(
    quick: Annotated[bool, typer.Option("--quick", help="Ask nothing: roll a wizard.")] = False,
    name: Annotated[str | None, typer.Option(help="The wizard's name.")] = None,
    seed: Seed = None,
    rules: Annotated[
        str,
        typer.Option(
            metavar="NAME_OR_FILE", help="standard, gentle, long-study, harsh, or a file."
        ),
    ] = "",
    pack: Annotated[Path | None, typer.Option(metavar="DIR", help="Your own prompts.")] = None,
    book: Annotated[
        str, typer.Option(metavar="NAME_OR_FILE", help="The book that gives the words of power.")
    ] = "",
    cards: Annotated[
        Cards, typer.Option(case_sensitive=False, help="Use our deck, or your own.")
    ] = Cards.digital,
    inherit: Annotated[
        str, typer.Option(metavar="GAME", help="Take an earlier wizard's journal as the book.")
    ] = "",
    journals: Journals = None,
    as_json: Json = False,
) -> None:
    """Begin a game."""
    from companion.sitting.beginning import Plan
    from companion.ui.json_table import table
    from companion.ui.plain.table import show

    plan = Plan(seed, rules, book, pack, cards is Cards.paper, inherit)
    with shared.asking("`grimoire new --quick` asks nothing."):
        sitting = _begin(shared.open_folder(journals), plan, name, quick=quick or as_json)
    if as_json:
        where = {"game": sitting.journal.id, "journals": str(sitting.folder.path)}
        shared.print_json(where | {"table": table(sitting.view)})
    else:
        show(sitting.view)
        terminal.say(f"\nThe game {sitting.journal.id} is in {sitting.folder.path}")
        terminal.say("`grimoire` plays it.")


def _begin(
    folder: "Folder", plan: "Plan", name: str | None, *, quick: bool, night: date | None = None
) -> "Sitting":
    from companion.sitting.beginning import Beginning
    from companion.ui.plain.wizard import make_wizard

    with terminal.progress() as progress:
        beginning = Beginning(folder, settings.load(), plan, progress)
    return beginning.begin(beginning.roll(name) if quick else make_wizard(beginning, name), night)


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Playing")(play)
    app.command(rich_help_panel="Playing")(new)
