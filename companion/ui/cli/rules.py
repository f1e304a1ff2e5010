"""`grimoire rules`: show the rules."""

from enum import StrEnum
from typing import Annotated

import typer

from companion.ui import rulebook


class Topic(StrEnum):
    grimoire = "grimoire"
    story = "story"
    interludes = "interludes"


def rules(topic: Annotated[Topic, typer.Argument(help="Which rules.")] = Topic.grimoire) -> None:
    """Show the rules, with house rules marked."""

    rulebook.show(topic.value)


commands = typer.Typer()
commands.command(rich_help_panel="Playing")(rules)
