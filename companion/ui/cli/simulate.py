"""`grimoire simulate`: play many games by machine, and report their balance."""

import secrets
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from companion.tools import simulator
from companion.ui import terminal
from companion.ui.cli import options
from companion.ui.json.output import print_json
from companion.ui.phrases import counted

_ENDINGS = {
    "win": "Goal achieved",
    "wounds": "Wounds",
    "corruption": "Corruption",
    "omens": "The last omen",
    "working": "The working",
}


class PlayerOption(StrEnum):
    random = "random"
    casual = "casual"
    careful = "careful"


def simulate(
    rules: Annotated[
        str, typer.Option(metavar="NAME_OR_FILE", help="By default, the ruleset of a new game.")
    ] = "",
    pack: Annotated[Path | None, typer.Option(metavar="DIR", help="Your own prompts.")] = None,
    location: options.LocationName = "",
    player: Annotated[
        PlayerOption, typer.Option(case_sensitive=False, help="Who plays.")
    ] = PlayerOption.casual,
    games: Annotated[int, typer.Option(min=1, max=10**7, metavar="N", help="How many.")] = 500,
    seed: options.Seed = None,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Processes. By default, one a core.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Play many games by machine, to see how hard a ruleset and a pack are."""

    library = options.open_library()
    ruleset = library.packs.ruleset(rules or library.settings.rules)
    with terminal.progress() as report:
        figures = simulator.simulate(
            ruleset,
            library.packs.find(pack) if pack else None,
            player.value,
            games,
            secrets.randbelow(10**6) if seed is None else seed,
            location=library.stored_location(location),
            workers=workers,
            progress=lambda played: report(f"Playing {games:,} games", played / games),
        )
    if as_json:
        print_json(figures)
    else:
        _show_report(figures, simulator.EARLY)


def _show_report(figures: dict[str, Any], early: int) -> None:
    """Print the simulator's figures. A game that ends before turn `early` counts as early."""
    played, (low, high) = figures["games"], figures["win_interval"]
    turns = figures["turn_percentiles"]
    terminal.say(
        f"{counted(played, 'game')} · {figures['rules']} rules · {figures['player']} player"
        f" · seed {figures['seed']}",
        "title",
    )
    if figures["location"]:
        terminal.say(f"In the location {figures['location']}", "dim")
    if figures["pack"]:
        terminal.say(f"With the pack in {figures['pack']}", "dim")
    terminal.say()
    for name, text in {
        "Wins": f"{figures['win_rate']:.1%} (95% interval: {low:.1%} to {high:.1%})",
        "Turns": f"{figures['mean_turns']:.1f} a game (most take {turns['10']} to {turns['90']})",
        "Early": f"{figures['early_rate']:.1%} end before turn {early}",
        "Spells": f"{figures['mean_spells']:.1f} completed a game, "
        f"and {figures['mean_failed_spells']:.1f} failed",
    }.items():
        terminal.say(text, first=f"{name:<8}")
    terminal.say("\nEndings", "title")
    for ending, name in _ENDINGS.items():
        share = figures["endings"][ending] / played
        _show_bar(name, f"{share:.1%}", share)
    terminal.say("\nActions a game", "title")
    for action, mean in figures["mean_actions"].items():
        _show_bar(action.title(), f"{mean:.1f}", mean / figures["mean_turns"])
    if figures["story"]:
        _show_story(figures["story"], figures["grind_rate"])


def _show_story(story: dict[str, Any], grind: float) -> None:
    """Print the figures of a location's story. `grind` is the share of Perform and Heal turns."""
    terminal.say("\nThe story", "title")
    for figure, what in (
        (
            f"{story['remembering_rate']:.0%}",
            "of prompts after turn 8 hold the player's own lore, spell or sentence",
        ),
        (
            story["median_longest_silence"],
            "turns at most go by with no word of the goal or the threat (median)",
        ),
        (
            story["median_longest_part_silence"],
            "turns at most go by with none of the goal's parts (median)",
        ),
        (story["median_last_act"], "turns are in the third act (median)"),
        (story["longest_usual_last_act"], "or fewer are, in nine games of ten"),
        (f"{story['working_rate']:.0%}", "of games call the last working"),
        (f"{story['working_failure_rate']:.0%}", "of those workings fail"),
        (f"{story['telling_trial_rate']:.0%}", "of trials are changed by the choice of spell"),
        (
            f"{story['bookkeeping_rate']:.2f}",
            "screens a turn in the browser are neither a choice nor writing",
        ),
        (f"{story['trial_rate']:.0%}", "of finished spells are offered by a later trial"),
        (story["median_arcs_closed"], "arcs reach their last beat (median)"),
        (f"{story['refill_rate']:.0%}", "of games fill an empty slot"),
        (f"{grind:.0%}", "of turns are spent on Perform and Heal"),
        (story["median_prompts"], "prompts in a game (median)"),
        (f"{story['local_rate']:.0%}", "of them are the location's own"),
        (f"{story['naming_rate']:.0%}", "of them ask for a name"),
    ):
        terminal.say(what, first=f"  {figure:>5}  ")


def _show_bar(name: str, figure: str, share: float) -> None:
    """Print one row of a bar chart. `share` is the bar's length, from 0 to 1."""
    drawn = terminal.interactive() and terminal.has_unicode()
    bar = "━" * round(share * min(40, terminal.width() - 25)) if drawn else ""
    terminal.say(f"  {name:<14}{figure:>7}  {bar}")


commands = typer.Typer()
commands.command(rich_help_panel="Without a game")(simulate)
