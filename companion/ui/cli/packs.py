"""`grimoire packs` and `grimoire simulate`: prompts and rules of one's own, and their balance."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from companion.base import places, settings
from companion.base.errors import Trouble
from companion.ui import terminal
from companion.ui.cli import shared

_FAULTS_SHOWN = 50
_ENDINGS = {
    "win": "Goal achieved",
    "wounds": "Wounds",
    "corruption": "Corruption",
    "omens": "The last omen",
}


class Player(StrEnum):
    random = "random"
    casual = "casual"
    careful = "careful"


def list_packs(as_json: shared.Json = False) -> None:
    """List the packs and rulesets that a new game can use."""
    from companion.content import packshelf
    from companion.content.rulesets import BUNDLED, load_ruleset

    packs = [_about(None), *map(_about, packshelf.kept())]
    rulesets = [load_ruleset(name) for name in BUNDLED]
    if as_json:
        shared.print_json({"packs": packs, "rulesets": [asdict(rules) for rules in rulesets]})
        return
    terminal.say("Packs, for `grimoire new --pack NAME`", "title")
    for pack in packs:
        first = f"  {pack['id'] or '(default)':<12} "
        size = "" if pack["error"] else f"{_many(pack['prompts'], 'prompt')}. "
        terminal.say(f"{size}{pack['error'] or pack['description']}", first=first)
        terminal.say(pack["path"], "dim", first=" " * len(first))
    terminal.say("\nRulesets, for `grimoire new --rules NAME`", "title")
    for rules in rulesets:
        terminal.say(rules.description, first=f"  {rules.name:<12} ")
        numbers = (
            f"Coin {rules.coin} · Wounds {rules.wound_limit} · Corruption {rules.corruption_limit}"
            f" · omens {rules.last_omen} · open spells {rules.open_spells}"
        )
        terminal.say(numbers, "dim", first=" " * 15)
    terminal.say("\n`grimoire packs new FOLDER` begins a pack and a ruleset of your own.")


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")] = Path("my-pack"),
    copy: Annotated[
        bool, typer.Option("--copy", help="Begin from all our prompts, as for a translation.")
    ] = False,
    as_json: shared.Json = False,
) -> None:
    """Write a starter pack to edit."""
    from companion.content import packshelf

    files = packshelf.begin(places.expanded(folder), copy=copy)
    if as_json:
        shared.print_json({"path": str(places.expanded(folder).absolute()), "files": files})
        return
    held = "a copy of our prompts" if copy else ", ".join(files)
    terminal.say(f"{folder} now holds {held}. Edit them in any text editor. Then:")
    terminal.say(f"grimoire packs check {_typed(folder)}", first="  ")
    terminal.say(f"grimoire new --pack {_typed(folder)}", first="  ")


def check(
    target: Annotated[
        Path | None,
        typer.Argument(metavar="DIR", help="A pack's folder or name, or a ruleset's file."),
    ] = None,
    as_json: shared.Json = False,
) -> None:
    """Name every fault in a pack: ours, if none is given."""
    from companion.content import packcheck, packshelf
    from companion.content.rulesets import load_ruleset
    from companion.content.tables import FILES, PackFolder

    path = places.expanded(target) if target else PackFolder.open().path
    found, prompts = list[str](), 0
    if path.is_file() and path.stem.lower() not in FILES:
        try:
            load_ruleset(str(path.absolute()))
        except Trouble as error:
            found = [str(error)]
    else:
        path = packshelf.find(path.parent if path.is_file() else path)
        found = packcheck.check(path)
        prompts = 0 if found else packcheck.count_prompts(PackFolder.open(path))
    if as_json:
        shared.print_json({"path": str(path), "ok": not found, "prompts": prompts, "faults": found})
    elif found:
        terminal.complain(f"{path} has {_many(len(found), 'fault')}.")
        for fault in found[:_FAULTS_SHOWN]:
            terminal.complain(f"- {fault.removeprefix(str(path / '_')[:-1])}")
        if found[_FAULTS_SHOWN:]:
            terminal.complain(f"Those are the first {_FAULTS_SHOWN}. --json lists them all.")
    else:
        what = "ruleset" if path.is_file() else f"pack of {_many(prompts, 'prompt')}"
        terminal.say(f"{path} is a sound {what}.")
    if found:
        raise typer.Exit(1)


def add(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The pack's folder.")],
    name: Annotated[str, typer.Option(help="Call it this, and not after its folder.")] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Write over a pack of the same name.")
    ] = False,
    as_json: shared.Json = False,
) -> None:
    """Keep a copy of a pack, so that --pack finds it by name from anywhere."""
    from companion.content import packshelf

    kept = packshelf.add(folder, name, replace=replace)
    if as_json:
        shared.print_json(_about(kept))
    else:
        terminal.say(f"A copy is kept in {kept}")
        terminal.say(f"`grimoire new --pack {kept.name}` plays it.")


def simulate(
    rules: Annotated[
        str, typer.Option(metavar="NAME_OR_FILE", help="By default, the ruleset of a new game.")
    ] = "",
    pack: Annotated[Path | None, typer.Option(metavar="DIR", help="Your own prompts.")] = None,
    player: Annotated[
        Player, typer.Option(case_sensitive=False, help="Who plays.")
    ] = Player.casual,
    games: Annotated[int, typer.Option(min=1, max=10**7, metavar="N", help="How many.")] = 500,
    seed: shared.Seed = None,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Processes. By default, one a core.")
    ] = None,
    as_json: shared.Json = False,
) -> None:
    """Play many games by machine, to see how hard a ruleset and a pack are."""
    import secrets

    from companion.content import packshelf
    from companion.content.rulesets import load_ruleset
    from companion.sitting import simulation

    ruleset = load_ruleset(rules or settings.load().rules)
    with terminal.progress() as report:
        figures = simulation.simulate(
            ruleset,
            packshelf.sound(pack) if pack else None,
            player.value,
            games,
            secrets.randbelow(10**6) if seed is None else seed,
            workers=workers,
            progress=lambda played: report(f"Playing {games:,} games", played / games),
        )
    if as_json:
        shared.print_json(figures)
    else:
        _show(figures, simulation.EARLY)


def register(app: typer.Typer) -> None:
    packs = typer.Typer(help="List, begin, check and add packs of prompts.")
    packs.callback(invoke_without_command=True)(_packs)
    packs.command("list")(list_packs)
    for command in (new, check, add):
        packs.command()(command)
    app.add_typer(packs, name="packs", rich_help_panel="Without a game")
    app.command(rich_help_panel="Without a game")(simulate)


def _packs(context: typer.Context, as_json: shared.Json = False) -> None:
    if context.invoked_subcommand is None:
        list_packs(as_json)
    elif as_json:
        raise typer.BadParameter("Put --json after the command's name.")


def _about(folder: Path | None) -> dict[str, Any]:
    """A line of the list. One damaged pack does not hide the others."""
    from companion.content.packcheck import count_prompts
    from companion.content.tables import PackFolder

    about = {"id": folder.name if folder else "", "name": "", "description": "", "overlay": False}
    try:
        pack = PackFolder.open(folder)
        return (
            about
            | asdict(pack)
            | {"path": str(pack.path), "prompts": count_prompts(pack), "error": None}
        )
    except Trouble as error:
        return about | {"path": str(folder), "prompts": 0, "error": str(error)}


def _show(figures: dict[str, Any], early: int) -> None:
    played, (low, high) = figures["games"], figures["win_interval"]
    turns = figures["turn_percentiles"]
    terminal.say(
        f"{_many(played, 'game')} · {figures['rules']} rules · {figures['player']} player"
        f" · seed {figures['seed']}",
        "title",
    )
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
        _bar(name, f"{share:.1%}", share)
    terminal.say("\nActions a game", "title")
    for action, mean in figures["mean_actions"].items():
        _bar(action.title(), f"{mean:.1f}", mean / figures["mean_turns"])


def _bar(name: str, figure: str, share: float) -> None:
    drawn = terminal.interactive() and terminal.has_unicode()
    bar = "━" * round(share * min(40, terminal.width() - 25)) if drawn else ""
    terminal.say(f"  {name:<14}{figure:>7}  {bar}")


def _many(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def _typed(folder: Path) -> str:
    return f'"{folder}"' if " " in str(folder) else str(folder)
