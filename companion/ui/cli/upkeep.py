"""`search`, `check` and `recover`."""

import re
import sys
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.base import settings
from companion.base.errors import Trouble
from companion.ui import terminal
from companion.ui.cli import shared
from companion.ui.cli.shared import Journals, Json, Night
from companion.ui.terminal import say

if TYPE_CHECKING:
    from companion.journal.check import Finding
    from companion.journal.folder import Folder
    from companion.journal.index import Hit
    from companion.journal.log import Fork

OneGame = Annotated[
    str | None, typer.Option(metavar="NAME", help="A game's id or wizard. By default, all.")
]
_SHOWN = 20_000  # characters of a draft


def search(
    context: typer.Context,
    text: Annotated[list[str], typer.Argument(help="Words to find. Case and accents are ignored.")],
    game: OneGame = None,
    since: Annotated[
        date | None, typer.Option(parser=shared.read_date, metavar="DATE", help="From this night.")
    ] = None,
    until: Annotated[
        date | None, typer.Option(parser=shared.read_date, metavar="DATE", help="To this night.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="The most to show.")] = 20,
    journals: Journals = None,
    as_json: Json = False,
) -> None:
    """Search everything you have written, best match first."""
    from companion.journal import index

    if text == ["-h"]:
        print(context.get_help())
        return
    if len(text) > 1 and (flags := [word for word in text if re.match(r"--[a-z]", word)]):
        raise typer.BadParameter(f"There is no option {flags[0]}. See `grimoire search --help`.")
    if since and until and since > until:
        raise typer.BadParameter("--since is later than --until. Swap them.")
    folder = shared.open_folder(journals)
    only = _game(folder, game)
    with terminal.progress() as progress:
        hits = index.search(
            folder.path,
            " ".join(text),
            game=only,
            since=since,
            until=until,
            limit=limit,
            progress=progress,
        )
    if as_json:
        shared.print_json([vars(h) | {"path": str(h.path), "night": str(h.night)} for h in hits])
        return
    for hit in hits:
        _show_hit(hit, folder.path)
    if not hits:
        say(f"Nothing in {folder.path} matches.")
    elif len(hits) == limit:
        say(f"These are the best {limit}. --limit shows more.", "dim")


def check(journals: Journals = None, game: OneGame = None, as_json: Json = False) -> None:
    """Report what is amiss in the journals folder. It changes nothing."""
    from companion.journal.check import NOTICES
    from companion.sitting import repair

    folder = shared.open_folder(journals)
    found = repair.survey(folder, _game(folder, game))
    amiss = [finding for finding in found if finding.kind not in NOTICES]
    if as_json:
        listed = [_as_json(finding) for finding in found]
        shared.print_json({"journals": str(folder.path), "ok": not amiss, "findings": listed})
    else:
        _show(found, whole=False)
        if amiss:
            many = "1 thing needs" if len(amiss) == 1 else f"{len(amiss)} things need"
            say(f"{many} a look in {folder.path}. Nothing has been changed.", "title")
        else:
            say(f"All is well in {folder.path}" if folder.ids() else f"No game is in {folder.path}")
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
    night: Night = None,
    journals: Journals = None,
    game: OneGame = None,
    as_json: Json = False,
) -> None:
    """Bring back drafts, and entries that have gone from their pages."""
    from companion.journal.night import night_of
    from companion.sitting import repair

    if forget and not ids:
        raise typer.BadParameter("--forget needs an id. `grimoire recover --list` shows them.")
    if sum(map(bool, (listed, branch, ids))) > 1:
        raise typer.BadParameter("Give ids, --list or --branch: one at a time.")
    folder = shared.open_folder(journals)
    only = _game(folder, game)
    night = night or shared.leading.night or night_of(datetime.now(), settings.load().night_turns)
    asks = terminal.interactive() and not (yes or ids or as_json)
    done: list[dict[str, object]] = []

    def report(finding: "Finding", result: str) -> None:
        done.append(_as_json(finding) | {"message": result})
        if not as_json:
            say(result)
            _quote("" if asks or forget else finding.text, False)

    found = repair.survey(folder, only)
    if branch:
        report(*repair.choose(folder, found, branch))
    for finding in [] if listed or branch else repair.chosen(found, ids or (), forgetting=forget):
        if forget:
            report(finding, repair.forget(folder, finding))
        elif finding.kind == "fork":
            if asks:
                fork = repair.fork_of(folder, finding)
                report(*repair.choose(folder, found, choose_branch(fork)))
        elif not asks or _wanted(finding):
            report(finding, repair.mend(folder, finding, night))
    left = repair.survey(folder, only) if done else found
    if as_json:
        shared.print_json({"done": done, "findings": [_as_json(finding) for finding in left]})
    elif left:
        if done:
            say()
        _show(left, whole=True)
    elif not done:
        say(f"There is nothing to bring back in {folder.path}")


def choose_branch(fork: "Fork") -> str:
    """Ask which branch of a forked game to go on from, and give the id of its head."""
    say(f"Two machines played {fork.game} on from the same move.", "title")
    say("Choose which to go on from. What you wrote on the other stays in the journal.")
    numbered = {str(number): branch for number, branch in enumerate(fork.branches, 1)}
    for number, branch in numbered.items():
        turn = f"turn {branch.state['turn']}, " if "turn" in branch.state else ""
        where = "This machine" if branch.here else "Another machine"
        when = f"{branch.time.astimezone():%Y-%m-%d %H:%M}"
        say(f"{where}: {turn}last played {when}", first=f"  {number}  ")
    with shared.asking("`grimoire recover --branch ID` chooses without asking."):
        while (typed := terminal.read_line("Which one? › ").strip()) not in numbered:
            terminal.complain(f"Type a number from 1 to {len(numbered)}.")
    return numbered[typed].id


def _game(folder: "Folder", name: str | None) -> str | None:
    from companion.sitting.whereabouts import find_game

    name = name or shared.leading.game
    return find_game(folder, name) if name else None


def _wanted(finding: "Finding") -> bool:
    if finding.kind == "unfinished":
        return True
    say(finding.what, "warning")
    _quote(finding.text, False)
    question = "Bring it back?" if finding.kind in ("missing", "draft") else "Go on without it?"
    try:
        return terminal.read_line(f"{question} [Y/n] ").strip().lower() in ("", "y", "yes")
    except EOFError as error:
        raise Trouble("No answer came. `grimoire recover --yes` does not ask.") from error


def _as_json(finding: "Finding") -> dict[str, object]:
    names = ("kind", "message", "game", "line", "id", "text")
    path = str(finding.path) if finding.path else None
    return {name: getattr(finding, name) for name in names} | {"path": path}


def _show(findings: Sequence["Finding"], *, whole: bool) -> None:
    for finding in findings:
        say(finding.what, "title", first="- ")
        _quote(finding.text, whole)
        if whole and len(finding.text) > _SHOWN:
            say(f"All of it is in {finding.path}", "dim", first="  ")
        if finding.remedy:
            say(finding.remedy, first="  ")
        say()


def _quote(text: str, whole: bool) -> None:
    text, most = (text, _SHOWN) if whole else (" ".join(text[:1000].split()), 160)
    if text:
        bar = "  │ " if terminal.has_unicode() else "  | "
        say(text[:most] + "…" * (len(text) > most), "prompt", first=bar, indent=bar)


def _show_hit(hit: "Hit", root: Path) -> None:
    say(" · ".join(filter(None, (str(hit.night), hit.heading or hit.path.stem))), "title")
    excerpt = hit.excerpt
    if sys.stdout.isatty():  # marked with signs, so that it needs no colour
        left, right = "«»" if terminal.has_unicode() else "**"
        for start, end in reversed(hit.spans):
            excerpt = f"{excerpt[:start]}{left}{excerpt[start:end]}{right}{excerpt[end:]}"
    say(excerpt, first="  ")
    say(f"{hit.path.relative_to(root)}:{hit.line}", "dim", first="  ")
    say()


def register(app: typer.Typer) -> None:
    any_text = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
    app.command(rich_help_panel="Your journal", context_settings=any_text)(search)
    app.command(rich_help_panel="Upkeep")(check)
    app.command(rich_help_panel="Upkeep")(recover)
