"""`grimoire search`: find words in the journals."""

import re
import sys
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from companion.app.writing.search import Hit
from companion.ui import terminal
from companion.ui.cli import options
from companion.ui.cli.options import Journals, Json, OneGame
from companion.ui.json.output import print_json
from companion.ui.terminal import say


def search(
    context: typer.Context,
    text: Annotated[
        list[str] | None, typer.Argument(help="Words to find. Without any, it lists by date.")
    ] = None,
    game: OneGame = None,
    since: Annotated[
        date | None, typer.Option(parser=options.read_date, metavar="DATE", help="From this night.")
    ] = None,
    until: Annotated[
        date | None, typer.Option(parser=options.read_date, metavar="DATE", help="To this night.")
    ] = None,
    night: Annotated[
        date | None, typer.Option(parser=options.read_date, metavar="DATE", help="Only this night.")
    ] = None,
    by_date: Annotated[
        bool, typer.Option("--by-date", help="Oldest first, not best first.")
    ] = False,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="The most to show.")] = 20,
    journals: Journals = None,
    as_json: Json = False,
) -> None:
    """Search everything you have written, best match first."""

    text = text or []
    if night and (since or until):
        raise typer.BadParameter("Give --night, or --since and --until, not both.")
    since, until = since or night, until or night
    if not (text or since or until or by_date):
        raise typer.BadParameter("Give a word to find, or a date, as in --night yesterday.")
    if text == ["-h"]:
        print(context.get_help())
        return
    if len(text) > 1 and (flags := [word for word in text if re.match(r"--[a-z]", word)]):
        raise typer.BadParameter(f"There is no option {flags[0]}. See `grimoire search --help`.")
    if since and until and since > until:
        raise typer.BadParameter("--since is later than --until. Swap them.")
    library = options.open_library(journals)
    with terminal.progress() as progress:
        hits = library.search(
            " ".join(text),
            game=game or options.leading.game,
            since=since,
            until=until,
            limit=limit,
            by_date=by_date,
            progress=progress,
        )
    if as_json:
        print_json([vars(hit) for hit in hits])
        return
    for hit in hits:
        _show_hit(hit, library.path)
    if not hits:
        say(f"Nothing in {library.path} matches.")
    elif len(hits) == limit:
        which = "best" if text and not by_date else "first"
        say(f"These are the {which} {limit}. --limit shows more.", "dim")


def _show_hit(hit: Hit, root: Path) -> None:
    say(" · ".join(filter(None, (str(hit.night), hit.heading or hit.path.stem))), "title")
    if hit.earlier:
        say("An earlier wording", "dim", first="  ")
    excerpt = hit.excerpt
    if sys.stdout.isatty():  # put the matches between signs, which need no colour
        left, right = "«»" if terminal.has_unicode() else "**"
        for start, end in reversed(hit.spans):
            excerpt = f"{excerpt[:start]}{left}{excerpt[start:end]}{right}{excerpt[end:]}"
    say(excerpt, first="  ")
    say(f"{hit.path.relative_to(root)}:{hit.line}", "dim", first="  ")
    say()


commands = typer.Typer()
commands.command(
    rich_help_panel="Your journal",
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]},
)(search)
