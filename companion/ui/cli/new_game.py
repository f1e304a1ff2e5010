"""`grimoire new`: begin a game."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from companion.app.play.plans import GamePlan
from companion.ui import terminal
from companion.ui.cli import options
from companion.ui.cli.options import Journals, Json, Seed
from companion.ui.json.output import print_json
from companion.ui.json.table import table
from companion.ui.plain.table import show
from companion.ui.plain.wizard import begin_game


class DeckOption(StrEnum):
    digital = "digital"
    paper = "paper"


def new(
    quick: Annotated[bool, typer.Option("--quick", help="Ask nothing: roll a wizard.")] = False,
    name: Annotated[str | None, typer.Option(help="The wizard's name.")] = None,
    goal: Annotated[str, typer.Option(metavar="TEXT", help="A goal of your own.")] = "",
    seed: Seed = None,
    rules: Annotated[
        str,
        typer.Option(
            metavar="NAME_OR_FILE",
            help="standard, gentle, long-study, harsh, one-evening, or a file.",
        ),
    ] = "",
    pack: Annotated[Path | None, typer.Option(metavar="DIR", help="Your own prompts.")] = None,
    book: Annotated[
        str, typer.Option(metavar="NAME_OR_FILE", help="The book that gives the words of power.")
    ] = "",
    cards: Annotated[
        DeckOption, typer.Option(case_sensitive=False, help="Use our deck, or your own.")
    ] = DeckOption.digital,
    dice: options.Dice = options.DiceOption.digital,
    inherit: Annotated[
        str, typer.Option(metavar="GAME", help="Take an earlier wizard's journal as the book.")
    ] = "",
    location: options.LocationName = "",
    journals: Journals = None,
    as_json: Json = False,
) -> None:
    """Begin a game."""

    plan = GamePlan(
        seed,
        rules,
        book,
        pack,
        cards is DeckOption.paper,
        inherit,
        location,
        dice is options.DiceOption.paper,
        goal,
    )
    with options.asking("`grimoire new --quick` asks nothing."):
        session = begin_game(options.open_library(journals), plan, name, quick=quick or as_json)
    if as_json:
        where = {"game": session.id, "journals": str(session.journals)}
        print_json(where | {"table": table(session.view)})
    else:
        show(session.view)
        terminal.say(f"\nThe game {session.id} is in {session.journals}")
        terminal.say("`grimoire` plays it.")


commands = typer.Typer()
commands.command(rich_help_panel="Playing")(new)
