"""`grimoire backup` and `grimoire restore`: everything as one file, and merging such a file."""

import os
import sys
from contextlib import ExitStack
from dataclasses import asdict
from getpass import getpass
from pathlib import Path
from typing import Annotated

import typer

from companion.app.backup import archive
from companion.app.backup.reports import RestoreReport
from companion.app.library import Library
from companion.base import paths
from companion.base.errors import UserError
from companion.base.sizes import file_size
from companion.ui import backup_wording as wording
from companion.ui import terminal
from companion.ui.cli import options
from companion.ui.cli.branches import ask_branch
from companion.ui.cli.options import Journals, Json
from companion.ui.json.output import print_json
from companion.ui.terminal import say

PASSPHRASE = "GRIMOIRE_PASSPHRASE"


def backup(
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="The file, or a folder to put it in."),
    ] = None,
    encrypt: Annotated[
        bool, typer.Option("--encrypt", help=f"Under a passphrase: typed, or in {PASSPHRASE}.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace a file of that name.")] = False,
    journals: Journals = None,
    as_json: Json = False,
) -> None:
    """Put every game, page, picture and draft, and your own books and packs, in one file."""
    library = options.open_library(journals)
    # A file that is named as if it were encrypted must not lie open.
    encrypt = encrypt or bool(output and output.suffix.lower() == ".age")
    passphrase = _new_passphrase() if encrypt else ""
    with terminal.progress() as progress:
        made = library.backup(output, passphrase, replace=force, progress=progress)
    if as_json:
        facts = {"path": made.path, "size": made.size, "encrypted": made.encrypted}
        print_json(facts | asdict(made.contents) | {"warnings": made.warnings})
        return
    for warning in made.warnings:
        terminal.complain(warning)
    say(f"The backup is ready: {made.path}", "title")
    say(f"It holds {wording.contents(made.contents)}, in {file_size(made.size)}.")
    say(wording.NO_WAY_BACK if encrypt else "Private text is in it too; --encrypt locks it.", "dim")


def restore(
    file: Annotated[Path, typer.Argument(help="A backup: a .zip or an .age file.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what it would do, and change nothing.")
    ] = False,
    undelete: Annotated[
        bool, typer.Option("--undelete", help="Keep all that either side has deleted or lost.")
    ] = False,
    journals: Journals = None,
    as_json: Json = False,
) -> None:
    """Merge a backup into your journals. Nothing that is newer here is undone."""
    if as_json and not (yes or dry_run):
        raise typer.BadParameter("--json cannot ask. Give --yes or --dry-run.")
    library, file = options.open_library(journals), paths.expanded(file)
    passphrase = _passphrase("Passphrase: ") if archive.is_encrypted(file) else ""
    with ExitStack() as stack:
        with terminal.progress() as progress:
            zipped = stack.enter_context(archive.unlocked(file, passphrase, library.host, progress))
        if dry_run or not yes:
            with terminal.progress() as progress:
                plan = library.preview_restore(zipped, undelete=undelete, progress=progress)
            if as_json:
                return print_json(_as_json(plan, done=False))
            _show(plan, file, f"Restoring it would bring to {library.path}:")
            if dry_run:
                return None
            if plan.changes and not _agreed():
                return say("Nothing was changed.")
        with terminal.progress() as progress:
            report = library.restore(zipped, undelete=undelete, progress=progress)
    if as_json:
        return print_json(_as_json(report, done=True))
    if yes:
        _show(report, file, f"It has brought to {library.path}:")
    if report.changes:
        say("It is restored.", "title")
    if report.set_aside:
        say(f"What was set aside is in {report.set_aside}")
    _settle_forks(library, report, asks=terminal.interactive() and not yes)
    return None


def _show(report: RestoreReport, file: Path, heading: str) -> None:
    say(f"{file.name} holds {wording.contents(report.contents)}.", "title")
    say(heading if report.changes else "It has nothing new for your journals.")
    for line in wording.changes(report):
        say(f"{line}.", first="  - ")
    if left_out := wording.left_out(report):
        say(left_out, "warning")
    if wording.involves_deletions(report):
        say("If it was lost and not deleted, restore with --undelete, which keeps it all.")


def _agreed() -> bool:
    with options.asking("`grimoire restore --yes` does not ask."):
        return terminal.read_line("Go ahead? [y/N] ").strip().lower() in ("y", "yes")


def _settle_forks(library: Library, report: RestoreReport, *, asks: bool) -> None:
    for game in report.forks:
        say()
        if asks:
            say(library.repair(game).go_on_from(game, ask_branch(library, game)))
        else:
            say(f"{game} was played on both sides. `grimoire recover` asks which branch goes on.")


def _as_json(report: RestoreReport, *, done: bool) -> dict[str, object]:
    return {"done": done} | asdict(report)


def _passphrase(prompt: str) -> str:
    if given := os.environ.get(PASSPHRASE):
        return terminal.redecoded(given)
    if not sys.stdin.isatty():
        raise UserError(f"This needs a passphrase. Run it in a terminal, or set {PASSPHRASE}.")
    with options.asking(f"Type the passphrase, or set {PASSPHRASE}."):
        return terminal.redecoded(getpass(prompt))


def _new_passphrase() -> str:
    if not (passphrase := _passphrase("Choose a passphrase: ")):
        raise UserError("A passphrase cannot be empty. Type one, or leave out --encrypt.")
    if _passphrase("Type it again: ") != passphrase:
        raise UserError("The two passphrases differ, so no backup was made. Try again.")
    return passphrase


commands = typer.Typer()
commands.command(rich_help_panel="Upkeep")(backup)
commands.command(rich_help_panel="Upkeep")(restore)
