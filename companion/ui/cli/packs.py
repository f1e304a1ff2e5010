"""`grimoire packs`: list, begin, check and add packs of prompts."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from companion.base import paths
from companion.ui import terminal
from companion.ui.cli import options
from companion.ui.cli.groups import listing_group
from companion.ui.json.output import print_json
from companion.ui.phrases import counted
from companion.ui.remedies import worded

_FAULTS_SHOWN = 50


def list_packs(as_json: options.Json = False) -> None:
    """List the packs and rulesets that a new game can use."""

    shelf = options.open_library().packs
    packs, rulesets = shelf.all(), shelf.rulesets()
    if as_json:
        print_json(
            {
                "packs": [asdict(pack) for pack in packs],
                "rulesets": [asdict(rules) for rules in rulesets],
            }
        )
        return
    terminal.say("Packs, for `grimoire new --pack NAME`", "title")
    for pack in packs:
        first = f"  {pack.id or '(default)':<12} "
        size = f"{counted(pack.prompts, 'prompt')}. "
        terminal.say(pack.error or size + pack.description, first=first)
        terminal.say(pack.path, "dim", first=" " * len(first))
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
    location: Annotated[
        bool, typer.Option("--location", help="Begin a small location instead.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Write a starter pack to edit."""

    if copy and location:
        raise typer.BadParameter("Give --copy or --location, not both.")
    files = options.open_library().packs.begin(folder, copy=copy, location=location)
    if as_json:
        print_json({"path": str(paths.expanded(folder).absolute()), "files": files})
        return
    held = "a copy of our prompts" if copy else ", ".join(files)
    terminal.say(f"{folder} now holds {held}. Edit them in any text editor. Then:")
    terminal.say(f"grimoire packs check {_as_argument(folder)}", first="  ")
    terminal.say(
        f"grimoire new --{'location' if location else 'pack'} {_as_argument(folder)}", first="  "
    )


def check(
    target: Annotated[
        Path | None,
        typer.Argument(metavar="DIR", help="A pack's folder or name, or a ruleset's file."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Name every fault in a pack: ours, if none is given."""

    report = options.open_library().packs.check(target)
    path, prompts, found = report.path, report.prompts, report.faults
    if as_json:
        result = {"path": str(path), "ok": not found, "prompts": prompts, "faults": found}
        print_json(result | {"doubts": report.doubts})
    elif found:
        terminal.complain(f"{path} has {counted(len(found), 'fault')}.")
        folder_prefix = str(path / "_").removesuffix("_")  # the folder, with its separator
        for fault in found[:_FAULTS_SHOWN]:
            terminal.complain(f"- {worded(fault).removeprefix(folder_prefix)}")
        if len(found) > _FAULTS_SHOWN:
            terminal.complain(f"Those are the first {_FAULTS_SHOWN}. --json lists them all.")
    else:
        what = "ruleset" if path.is_file() else f"pack of {counted(prompts, 'prompt')}"
        terminal.say(f"{path} is a sound {what}.")
        for doubt in report.doubts:
            terminal.say(f"- {doubt}")
    if found:
        raise typer.Exit(1)


def add(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The pack's folder.")],
    name: Annotated[str, typer.Option(help="Call it this, and not after its folder.")] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Write over a pack of the same name.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Keep a copy of a pack, so that --pack finds it by name from anywhere."""

    kept = options.open_library().packs.add(folder, name, replace=replace)
    if as_json:
        print_json(asdict(kept))
    else:
        terminal.say(f"A copy is kept in {kept.path}")
        terminal.say(f"`grimoire new --pack {kept.id}` plays it.")


def remove(name: Annotated[str, typer.Argument(help="Its name in the list of packs.")]) -> None:
    """Take a pack you added off the shelf. Games that use it keep it."""

    folder = options.open_library().packs.remove(name)
    terminal.say(f"{folder.name} is off the shelf. Its files stay in {folder}")


def _as_argument(folder: Path) -> str:
    """A folder as it would be typed in a command: in quotes if it has a space."""
    return f'"{folder}"' if " " in str(folder) else str(folder)


commands = listing_group(
    "packs", "List, begin, check and add packs of prompts.", list_packs, new, check, add, remove
)
