"""`write`, `edit` and `amend`: the player's words, outside a turn."""

import re
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from companion.base.errors import Trouble
from companion.ui.cli import shared
from companion.ui.cli.shared import Game, Journals, Json, Night
from companion.ui.terminal import say

if TYPE_CHECKING:
    from companion.journal.entries import Entry
    from companion.sitting.sitting import Sitting


def write(
    text: Annotated[
        list[str] | None, typer.Argument(help="The entry. Without it, type or pipe it in.")
    ] = None,
    editor: Annotated[bool, typer.Option("--editor", help="Write in your editor.")] = False,
    night: Night = None,
    journals: Journals = None,
    game: Game = None,
) -> None:
    """Write a free entry, which uses no turn."""
    from companion.base.files import decode
    from companion.ui.plain import writing

    if flags := [word for word in text or () if re.fullmatch(r"--[a-z-]+|-h", word)]:
        raise typer.BadParameter(f"There is no option {flags[0]}. See `grimoire write --help`.")
    sitting, prose = shared.open_sitting(journals, game, night), " ".join(text or ())
    if editor:
        writing.save(sitting, writing.in_editor(sitting, prose, free=True))
    elif text:
        writing.save(sitting, prose)
    elif sys.stdin.isatty():
        with suppress(EOFError):
            writing.write_freely(sitting)
    else:
        writing.save(sitting, decode(sys.stdin.buffer.read()).strip("\n"))


def edit(
    number: Annotated[
        int | None, typer.Argument(help="Answer this prompt of those left for later.", min=1)
    ] = None,
    listed: Annotated[
        bool, typer.Option("--list", help="List the prompts left for later.")
    ] = False,
    night: Night = None,
    journals: Journals = None,
    game: Game = None,
    as_json: Json = False,
) -> None:
    """Open tonight's page, or a prompt left for later, in your editor."""
    from companion.sitting import memory
    from companion.ui.plain import writing

    sitting = shared.open_sitting(journals, game, night)
    waiting = memory.waiting(sitting)
    if listed or as_json:
        _list(waiting, as_json)
    elif number is None:
        _edit_page(sitting)
        if waiting:
            say("Some prompts are still unanswered: `grimoire edit --list` shows them.", "dim")
    elif number <= len(waiting):
        entry = waiting[number - 1]
        say(entry.prompt, "prompt")
        writing.save(sitting, writing.under_prompt(sitting, entry), entry)
    else:
        raise Trouble(f"There is no waiting prompt {number}. `grimoire edit --list` shows them.")


def _list(waiting: "list[Entry]", as_json: bool) -> None:
    numbered = list(enumerate(waiting, 1))
    if as_json:
        shared.print_json(
            [
                {
                    "number": n,
                    "night": e.night.isoformat(),
                    "heading": e.heading,
                    "prompt": e.prompt,
                }
                for n, e in numbered
            ]
        )
        return
    for number, entry in numbered:
        say(f"{entry.heading}: {entry.prompt}", first=f"{number:>3}  ")
    say("`grimoire edit 1` answers the first." if waiting else "No prompt is waiting.", "dim")


def _edit_page(sitting: "Sitting") -> None:
    from companion.ui.editor import edit_file

    page = sitting.journal.tonight(sitting.night)
    if page is None and (entries := sitting.entries()):
        page = sitting.folder.path / entries[-1].path
    if page is None:
        raise Trouble("This game has no page yet. Play a turn, or use `grimoire write --editor`.")
    edit_file(page, sitting.settings.editor)


def amend(
    what: Annotated[
        str | None,
        typer.Argument(help="name, pronouns, goal, hearts.name, QD.name, QD.effect and so on."),
    ] = None,
    text: Annotated[list[str] | None, typer.Argument(help="The new wording.")] = None,
    night: Night = None,
    journals: Journals = None,
    game: Game = None,
    as_json: Json = False,
) -> None:
    """Correct a name, pronouns, the goal or a spell's wording. Alone, it lists them."""
    from companion.rules.character import detail_named
    from companion.sitting import amending
    from companion.ui.plain import wizard, writing

    sitting = shared.open_sitting(journals, game, night)
    details = amending.details(sitting)
    if what is None:
        if as_json:
            shared.print_json({detail.key: detail.text for detail in details})
            return
        for detail in details:
            say(detail.text, first=f"  {detail.key:<19}")
        say('Change one like this: grimoire amend name "Ysolde Ash"', "dim")
        return
    detail, wording = detail_named(details, what), " ".join(text or ())
    if not text and detail.key.endswith(".effect"):
        wording = writing.in_editor(sitting, detail.text, free=True)
    elif not text:
        with shared.asking("Give the new wording after its name."):
            wording = wizard.new_text(detail)
    done = amending.amend(sitting, detail, wording)
    if as_json:
        shared.print_json({each.key: each.text for each in amending.details(sitting)})
    else:
        say(done)


def register(app: typer.Typer) -> None:
    dashes_are_text = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
    app.command(rich_help_panel="Your journal", context_settings=dashes_are_text)(write)
    for command in (edit, amend):
        app.command(rich_help_panel="Your journal")(command)
