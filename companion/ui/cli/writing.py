"""`grimoire write`, `edit` and `amend`: write and correct outside a turn."""

import re
import sys
from contextlib import suppress
from typing import Annotated

import typer

from companion.app.reading.snapshot import Entry
from companion.app.session import Session
from companion.base.errors import UserError
from companion.rules.grimoire.cast.wizard_sheet import detail_named
from companion.ui.cli import options
from companion.ui.cli.options import GameName, Journals, Json, NightDate
from companion.ui.external_editor import edit_file
from companion.ui.json.output import print_json
from companion.ui.plain import wizard, writing
from companion.ui.terminal import read_piped, say


def write(
    text: Annotated[
        list[str] | None, typer.Argument(help="The entry. Without it, type or pipe it in.")
    ] = None,
    editor: Annotated[bool, typer.Option("--editor", help="Write in your editor.")] = False,
    night: NightDate = None,
    journals: Journals = None,
    game: GameName = None,
) -> None:
    """Write a free entry, which uses no turn."""

    if flags := [word for word in text or () if re.fullmatch(r"--[a-z-]+|-h", word)]:
        raise typer.BadParameter(f"There is no option {flags[0]}. See `grimoire write --help`.")
    session, prose = options.open_session(journals, game, night), " ".join(text or ())
    if editor:
        writing.save(session, writing.in_editor(session, prose))
    elif text:
        writing.save(session, prose)
    elif sys.stdin.isatty():
        with suppress(EOFError):
            writing.write_freely(session)
    else:
        writing.save(session, read_piped())


def edit(
    number: Annotated[
        int | None, typer.Argument(help="Answer this prompt of those left for later.", min=1)
    ] = None,
    listed: Annotated[
        bool, typer.Option("--list", help="List the prompts left for later.")
    ] = False,
    night: NightDate = None,
    journals: Journals = None,
    game: GameName = None,
    as_json: Json = False,
) -> None:
    """Open tonight's page, or a prompt left for later, in your editor."""

    session = options.open_session(journals, game, night)
    waiting = session.waiting()
    if listed or as_json:
        _list_waiting(waiting, as_json)
    elif number is None:
        _edit_page(session)
        if waiting:
            say("Some prompts are still unanswered: `grimoire edit --list` shows them.", "dim")
    elif number <= len(waiting):
        entry = waiting[number - 1]
        say(entry.prompt, "prompt")
        writing.save(session, writing.under_prompt(session, entry), entry)
    else:
        raise UserError(f"There is no waiting prompt {number}. `grimoire edit --list` shows them.")


def _list_waiting(waiting: list[Entry], as_json: bool) -> None:
    """Print the prompts that were left for later, numbered as `grimoire edit N` takes them."""
    numbered = list(enumerate(waiting, 1))
    if as_json:
        print_json(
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


def _edit_page(session: Session) -> None:
    """Open the journal's current page in the player's editor."""
    if (page := session.page_file()) is None:
        raise UserError("This game has no page yet. Play a turn, or use `grimoire write --editor`.")
    edit_file(page, session.settings.editor)


def amend(
    what: Annotated[
        str | None,
        typer.Argument(help="name, pronouns, goal, hearts.name, QD.name, QD.effect and so on."),
    ] = None,
    text: Annotated[list[str] | None, typer.Argument(help="The new wording.")] = None,
    night: NightDate = None,
    journals: Journals = None,
    game: GameName = None,
    as_json: Json = False,
) -> None:
    """Correct a name, pronouns, the goal or a spell's wording. Alone, it lists them."""

    session = options.open_session(journals, game, night)
    details = session.details()
    if what is None:
        if as_json:
            print_json({detail.key: detail.text for detail in details})
            return
        for detail in details:
            say(detail.text, first=f"  {detail.key:<19}")
        say('Change one like this: grimoire amend name "Ysolde Ash"', "dim")
        return
    detail, wording = detail_named(details, what), " ".join(text or ())
    if not text and detail.key.endswith(".effect"):
        wording = writing.in_editor(session, detail.text)
    elif not text:
        with options.asking("Give the new wording after its name."):
            wording = wizard.new_text(detail)
    done = session.correct(detail, wording)
    if as_json:
        print_json({each.key: each.text for each in session.details()})
    else:
        say(done)


commands = typer.Typer()
commands.command(
    rich_help_panel="Your journal",
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]},
)(write)
commands.command(rich_help_panel="Your journal")(edit)
commands.command(rich_help_panel="Your journal")(amend)
