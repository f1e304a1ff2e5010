"""`grimoire worlds`: make, change, share and remove worlds of the player's own."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from companion.app.story import worlds
from companion.app.story.world_maker import WorldMaker
from companion.app.story.worlds import World
from companion.ui import terminal
from companion.ui.cli import options
from companion.ui.cli.groups import listing_group
from companion.ui.json.output import print_json
from companion.ui.plain.world import make_world
from companion.ui.terminal import say

_Name = Annotated[str, typer.Argument(metavar="WORLD", help="Its name or id.")]
_Answers = Annotated[
    list[str] | None,
    typer.Argument(metavar="[KEY=TEXT]...", help='Answers, such as "threat=the Drift".'),
]


def list_worlds(as_json: options.Json = False) -> None:
    """List your worlds."""
    found = worlds.listing()
    if as_json:
        print_json([_as_json(each) for each in found])
        return
    for each in found:
        say(f"{each.name} ({each.id})", "title")
        say(each.summary.description, first="  ")
    say("`grimoire new --location own` makes a world, and begins a game in it.", "dim")


def new(
    answers: _Answers = None,
    quick: Annotated[bool, typer.Option("--quick", help="Ask nothing: roll the rest.")] = False,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Make a world, without beginning a game. Given any answers, it rolls the rest."""
    if quick or as_json or answers:
        world = worlds.keep(WorldMaker(seed, _by_key(answers)))
    else:
        with options.asking("`grimoire worlds new --quick` asks nothing."):
            world = make_world(seed)
    _report(world, as_json)


def edit(name: _Name, answers: _Answers = None, as_json: options.Json = False) -> None:
    """Show a world, or change its answers. Games already begun keep theirs."""
    _report(worlds.change(name, _by_key(answers)) if answers else worlds.find(name), as_json)


def save(
    name: _Name,
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help="A new file.")] = None,
) -> None:
    """Write a world as one file, to send to a friend."""
    say(f"The world is in {worlds.save(name, file)}")
    say("Your friend adds it with `grimoire worlds add FILE`, or in the browser.", "dim")


def add(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A world's file.")],
    as_json: options.Json = False,
) -> None:
    """Keep a world that a friend has sent."""
    _report(worlds.add_file(file), as_json)


def remove(name: _Name) -> None:
    """Stop offering a world. Games that are set in it go on."""
    say(f"It is off the shelf. Its file stays in {worlds.remove(name)}")


def _by_key(answers: list[str] | None) -> dict[str, str]:
    for each in answers or ():
        if "=" not in each:
            raise typer.BadParameter(f'Write {each[:40]!r} as "KEY=TEXT", in quotes.')
    pairs = (terminal.redecoded(each).partition("=") for each in answers or ())
    return {key.strip().lower(): text for key, _, text in pairs}


def _as_json(world: World) -> dict[str, object]:
    prompts = [asdict(each) for each in world.prompts]
    return {"id": world.id, **world.answers, "prompts": prompts, "struck": world.struck}


def _report(world: World, as_json: bool) -> None:
    if as_json:
        print_json(_as_json(world))
        return
    for key, answer in world.answers.items():
        say(answer, first=f"  {key:<13}")
    say(f"`grimoire new --location {world.id}` begins a game there.")


commands = listing_group(
    "worlds",
    "Make, change and share worlds of your own.",
    list_worlds,
    new,
    edit,
    save,
    add,
    remove,
)
