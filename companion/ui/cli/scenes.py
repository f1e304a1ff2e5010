"""`grimoire scene` and `grimoire oracle`: play a scene of your own, for no turn."""

import sys
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

import typer

from companion.app.saves.game_finder import NoGame
from companion.rules.grimoire.story.oracle import ODDS
from companion.ui.cli import options
from companion.ui.cli.options import GameName, Journals, Json, NightDate
from companion.ui.json.output import print_json
from companion.ui.plain import story, writing
from companion.ui.terminal import read_piped, say


def scene(
    who: Annotated[
        str | None, typer.Argument(help="Anyone in the cast or the lore. Alone, it lists them.")
    ] = None,
    text: Annotated[
        list[str] | None, typer.Argument(help="The scene. Without it, type or pipe it in.")
    ] = None,
    night: NightDate = None,
    journals: Journals = None,
    game: GameName = None,
) -> None:
    """Write a scene with someone or something, which uses no turn."""
    session = options.open_session(journals, game, night)
    if who is None:
        story.show_partners(session)
        say("Name one, as in: grimoire scene Pell", "dim")
    elif text or not sys.stdin.isatty():
        chosen = session.scene_with(who)
        writing.save(session, " ".join(text) if text else read_piped(), chosen)
    else:
        with suppress(EOFError):
            story.write_scene(session, who)


def oracle(
    question: Annotated[
        list[str] | None, typer.Argument(help="A question that yes or no would answer.")
    ] = None,
    odds: Annotated[str, typer.Option(help=f"Of a yes: {', '.join(ODDS)}.")] = "even",
    words: Annotated[
        bool, typer.Option("--words", help="Two words from the book instead.")
    ] = False,
    name: Annotated[bool, typer.Option("--name", help="A name instead.")] = False,
    seed: options.Seed = None,
    journals: Journals = None,
    game: GameName = None,
    as_json: Json = False,
) -> None:
    """Ask the oracle for a yes or no, two words, or a name. It needs no game."""
    if words and name:
        raise typer.BadParameter("Give --words or --name, not both.")
    asked = " ".join(question or ())
    wanted = "words" if words else "name" if name else odds.strip().lower()
    try:
        answer = options.open_session(journals, game).oracle(wanted, seed)
    except NoGame:
        answer = options.open_library(journals).oracle(wanted, seed)
    if as_json:
        print_json({"question": asked} | asdict(answer))
    else:
        say(answer.text)


commands = typer.Typer()
commands.command(rich_help_panel="Your journal")(scene)
commands.command(rich_help_panel="Your journal")(oracle)
