"""`grimoire lore`: list what the game remembers, and edit it."""

from dataclasses import asdict
from typing import Annotated

import typer

from companion.rules.grimoire.story.lore_edits import LORE_EDITS, LoreChange
from companion.ui.cli import options
from companion.ui.cli.options import GameName, Journals, Json
from companion.ui.json.output import print_json
from companion.ui.plain.recap import show_lore
from companion.ui.terminal import say


def lore(
    edit: Annotated[str | None, typer.Argument(help=f"One of {', '.join(LORE_EDITS)}.")] = None,
    name: Annotated[
        str | None, typer.Argument(help="Which lore, in quotes if it has spaces.")
    ] = None,
    to: Annotated[
        str,
        typer.Argument(
            help="Its new name, kind, condition or pronouns, or the lore to join it to."
        ),
    ] = "",
    kind: Annotated[
        str, typer.Option(help="For add: person, place, thing, promise, spell or other.")
    ] = "",
    whom: Annotated[
        str, typer.Option(help="For condition: who was given the thing, or is owed the promise.")
    ] = "",
    journals: Journals = None,
    game: GameName = None,
    as_json: Json = False,
) -> None:
    """List the people, places, things and promises that you have named, or edit one."""
    session, events = options.open_session(journals, game), []
    if edit not in (None, "list"):
        if edit not in LORE_EDITS or name is None:
            raise typer.BadParameter(f"Give one of {', '.join(LORE_EDITS)}, and then a name.")
        events = session.change_lore(LoreChange(edit, name, to or kind, whom=whom))
    if as_json:
        print_json([asdict(card) for card in session.lore()])
    elif events:
        say(" ".join(event.text for event in events if event.text))
    else:
        show_lore(session.lore())
        say('Say what has become of one like this: grimoire lore condition "the mill" gone', "dim")


commands = typer.Typer()
commands.command(rich_help_panel="Your journal")(lore)
