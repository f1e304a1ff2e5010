"""Offer a scene of the player's own, with anyone in the cast or the lore. It uses no turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from companion.app.privacy.woven import Woven, WovenLore
from companion.app.reading.game_reader import GameReader
from companion.base.prose import public
from companion.rules.engine.chance import Chance
from companion.rules.engine.grammar import addressed
from companion.rules.engine.protocol import Refusal
from companion.rules.grimoire.cast.entities import folded
from companion.rules.grimoire.state import State
from companion.rules.packs.pack import Facts, Unrenderable
from companion.rules.wizard import Person, role


@dataclass(frozen=True)
class ScenePrompt:
    who: str
    kind: str  # friend, foe, or a kind of lore
    heading: str
    prompt: str


def partners(game: GameReader) -> dict[str, str]:
    """Everyone and everything that a scene can be with, and the kind of each."""
    cast = {person.name: role(suit) for suit, person in game.table.slots.items() if person}
    lore = {each.name: each.kind for each in game.present_lore() if not each.retired}
    return cast | {name: kind for name, kind in lore.items() if name not in cast}


def scene_with(game: GameReader, typed: str) -> ScenePrompt:
    """The prompt for a scene with whoever is named. It is the same until a scene is written."""
    known = partners(game)
    who, view = _name_meant(typed, list(known)), game.table
    written = sum(entry.about.get("kind") == "scene" for entry in game.journal.entries())
    entity = next((each for each in view.entities if each.name == who), None)
    occasions = (entity.condition,) if entity and entity.condition else ("", known[who])
    fitting = [
        each.prompt
        for each in game.pack.storybook.storylets("scene")
        if each.when in occasions and not each.needs and not game.pack.veiled(each.prompt)
    ]
    story: dict[str, str | Person] = {"who": entity.as_person if entity else Person(who)}
    if view.location:
        story |= {"threat": view.location.threat, "location": view.location.name}
    facts = Facts(view.wizard, view.wizard.values["H"], story=story)
    for prompt in Chance(f"{game.state.seed}:scene:{who}:{written}").shuffled(fitting):
        try:
            return ScenePrompt(
                who, known[who], f"A scene · {who}", game.pack.render(prompt.text, facts)
            )
        except Unrenderable:
            continue
    return ScenePrompt(who, known[who], f"A scene · {who}", f"Write a scene with {who}.")


def woven(game: GameReader, scene: ScenePrompt) -> dict[str, Any]:
    """The record of the name that a scene's heading and prompt hold."""
    if not isinstance(game.state, State):
        return Woven().about()
    public, lore = game.public, game.lore_with_links()
    in_cast = any(each and each.name == scene.who for each in game.state.slots.values())
    among = [each.lore for each in public.cast_from_lore] if in_cast else lore
    named = (each for each in among if scene.who in (each.name, public.lore.known(each)))
    written = (WovenLore(x, name) for x in named for name in {scene.who, addressed(scene.who)})
    return Woven(tuple(map(public.lore.recorded, written))).about()


def _name_meant(typed: str, names: Sequence[str]) -> str:
    wanted = folded(public(typed))
    close = [name for name in names if folded(name) == wanted]
    close = close or [name for name in names if wanted and wanted in folded(name).split()]
    if len(close) != 1:
        choices = ", ".join(close or names[:20]) or "nobody yet"
        raise Refusal(
            f"“{typed[:40]}” is not one name from the cast or the lore. Choose from: {choices}."
        )
    return close[0]
