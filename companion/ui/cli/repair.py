"""`grimoire check` and `grimoire recover`: find and mend what is amiss in the journals."""

from collections.abc import Sequence
from typing import Annotated

import typer

from companion.app.writing.repair import NOTICES, Finding, chosen
from companion.base.errors import UserError
from companion.ui import terminal
from companion.ui.cli import options
from companion.ui.cli.branches import ask_branch
from companion.ui.cli.options import Journals, Json, NightDate, OneGame
from companion.ui.json.output import print_json
from companion.ui.terminal import say

_LONGEST_QUOTE = 20_000  # characters of a draft
_QUESTIONS = {
    "missing": "Bring it back?",
    "draft": "Bring it back?",
    "conflict": "Resolve it, keeping both sides?",
}


def check(journals: Journals = None, game: OneGame = None, as_json: Json = False) -> None:
    """Report what is amiss in the journals folder. It changes nothing."""

    library = options.open_library(journals)
    with terminal.progress() as progress:
        found = library.repair(game or options.leading.game).check(progress)
    amiss = [finding for finding in found if finding.kind not in NOTICES]
    if as_json:
        listed = [_as_json(finding) for finding in found]
        print_json({"journals": str(library.path), "ok": not amiss, "findings": listed})
    else:
        _show_findings(found, whole=False)
        if amiss:
            many = "1 thing needs" if len(amiss) == 1 else f"{len(amiss)} things need"
            say(f"{many} a look in {library.path}. Nothing has been changed.", "title")
        else:
            say(
                f"All is well in {library.path}"
                if library.game_ids()
                else f"No game is in {library.path}"
            )
    if amiss:
        raise typer.Exit(1)


def recover(
    ids: Annotated[
        list[str] | None, typer.Argument(help="Only these entries or drafts, by their ids.")
    ] = None,
    listed: Annotated[bool, typer.Option("--list", help="Show them, and change nothing.")] = False,
    forget: Annotated[
        bool,
        typer.Option("--forget", help="Give up the named ones, instead of bringing them back."),
    ] = False,
    branch: Annotated[
        str | None, typer.Option(metavar="ID", help="Go on from this branch of a forked game.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask about each one.")] = False,
    night: NightDate = None,
    journals: Journals = None,
    game: OneGame = None,
    as_json: Json = False,
) -> None:
    """Bring back drafts, and entries that have gone from their pages."""

    if forget and not ids:
        raise typer.BadParameter("--forget needs an id. `grimoire recover --list` shows them.")
    if sum(1 for given in (listed, branch, ids) if given) > 1:
        raise typer.BadParameter("Give ids, --list or --branch: one at a time.")
    library = options.open_library(journals, night)
    repair = library.repair(game or options.leading.game)
    asks = terminal.interactive() and not (yes or ids or as_json)
    done: list[dict[str, object]] = []

    def report(finding: Finding, result: str) -> None:
        done.append(_as_json(finding) | {"message": result})
        if not as_json:
            say(result)
            _quote("" if asks or forget else finding.text, whole=False)

    with terminal.progress() as progress:
        found = repair.check(progress)
    wanted = [] if listed else chosen(found, ids or (), forgetting=forget)
    if branch:
        fork, result = repair.choose_branch(found, branch)
        report(fork, result)
        # Git's conflict markers in this game's pages come from the same fork, so resolve them too.
        wanted = [each for each in wanted if (each.kind, each.game) == ("conflict", fork.game)]
    for finding in wanted:
        if forget:
            report(finding, repair.forget(finding))
        elif finding.kind == "fork":
            if asks:
                report(*repair.choose_branch(found, ask_branch(library, finding.game or "")))
        elif not asks or _confirm_repair(finding):
            report(finding, repair.mend(finding))
    left = repair.check() if done else found
    if as_json:
        print_json({"done": done, "findings": [_as_json(finding) for finding in left]})
    elif left:
        if done:
            say()
        _show_findings(left, whole=True)
    elif not done:
        say(f"There is nothing to bring back in {library.path}")


def _confirm_repair(finding: Finding) -> bool:
    """Ask whether to repair a finding. An unfinished save is completed without asking."""
    if finding.kind == "unfinished":
        return True
    say(finding.what, "warning")
    _quote(finding.text, whole=False)
    question = _QUESTIONS.get(finding.kind, "Go on without it?")
    try:
        return terminal.read_line(f"{question} [Y/n] ").strip().lower() in ("", "y", "yes")
    except EOFError as error:
        raise UserError("No answer came. `grimoire recover --yes` does not ask.") from error


def _as_json(finding: Finding) -> dict[str, object]:
    names = ("kind", "message", "game", "line", "id", "text", "path")
    return {name: getattr(finding, name) for name in names}


def _show_findings(findings: Sequence[Finding], *, whole: bool) -> None:
    """Print each finding with its remedy, and with its text `whole` or in brief."""
    for finding in findings:
        say(finding.what, "title", first="- ")
        _quote(finding.text, whole=whole)
        if whole and len(finding.text) > _LONGEST_QUOTE:
            say(f"All of it is in {finding.path}", "dim", first="  ")
        if finding.remedy:
            say(finding.remedy, first="  ")
        say()


def _quote(text: str, *, whole: bool) -> None:
    """Print the player's text behind a bar: as it is if `whole`, or else its start on one line."""
    limit = _LONGEST_QUOTE if whole else 160
    if not whole:
        text = " ".join(text[:1000].split())
    if text:
        bar = "  │ " if terminal.has_unicode() else "  | "
        shown = f"{text[:limit]}…" if len(text) > limit else text
        say(shown, "prompt", first=bar, indent=bar)


commands = typer.Typer()
commands.command(rich_help_panel="Upkeep")(check)
commands.command(rich_help_panel="Upkeep")(recover)
