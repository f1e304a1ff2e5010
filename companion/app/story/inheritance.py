"""What an heir may come upon of an earlier wizard's game."""

from companion.app.reading.game_reader import GameReader
from companion.rules.grimoire.conditions import Condition
from companion.rules.grimoire.entity import LoreKind
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story import world
from companion.rules.packs.storylet import WORLD_ROLES

_HEIRLOOMS = 8


def lived_in(earlier: GameReader, location: str) -> bool:
    state = earlier.state
    return bool(isinstance(state, State) and state.story and state.story.setting.id == location)


def left_changed(earlier: GameReader, location: str) -> dict[str, Condition]:
    """What had become of a location's places and its power, if the ancestor lived there."""
    state = earlier.state
    if not (isinstance(state, State) and lived_in(earlier, location)):
        return {}
    public = {each.id for each in earlier.present_lore()}
    playing = {role: world.playing(state, role) for role in WORLD_ROLES}
    return {
        role: x.condition for role, x in playing.items() if x and x.condition and x.id in public
    }


def heirlooms(earlier: GameReader) -> list[tuple[str, LoreKind]]:
    """The spells that the ancestor kept, and the lore that mattered most."""
    view = earlier.public_table()
    lore = [each for each in earlier.present_lore() if not each.retired and each.origin != "heir"]
    lore = [each for each in lore if each.condition not in ("dead", "destroyed", "gone")]
    lore = [each for each in lore if each.part not in WORLD_ROLES]
    lore.sort(key=lambda each: (not each.pinned, not each.part, each.turn - each.seen))
    found = [(each.name, each.kind) for each in lore if each.kind not in ("promise", "spell")]
    found += [
        (person.name, "person")
        for person in view.slots.values()
        if person and person.name and not person.condition
    ]
    made = [spell.name for spell in view.completed if spell.name and not spell.given_up]
    return [*found[:_HEIRLOOMS], *((name, "spell") for name in made)]
