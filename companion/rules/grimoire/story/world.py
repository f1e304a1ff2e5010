"""[House] A location's three places and its power, which join the lore when they are first met."""

from dataclasses import replace

from companion.rules.grimoire.cast import entities
from companion.rules.grimoire.entity import Entity, LoreKind
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story import lore
from companion.rules.packs.storylet import WORLD_ROLES

UNMET = "0"  # the id of one that is not in the lore yet


def playing(state: State, role: str) -> Entity | None:
    """Who or what has one of `WORLD_ROLES`, unless there is none or the player has forgotten it."""
    assert state.story is not None
    setting = state.story.setting
    if not (name := setting.facts.get(role)):
        return None
    known = next((each for each in state.lore if each.part == role), None)
    known = known or lore.find(state, name, in_cast=True)
    if known or role in state.story.met or len(state.lore) >= entities.LORE_LIMIT:
        return known
    kind: LoreKind = "person" if WORLD_ROLES[role] == "person" else "place"
    pronouns = setting.pronouns.get(role, "")
    return Entity(UNMET, name, kind, "added", pronouns=pronouns, part=role)


def met(state: State, role: str) -> tuple[State, Entity]:
    """The state with whatever is `playing` this role in its lore."""
    entity = playing(state, role)
    assert entity is not None and state.story is not None
    if entity.id != UNMET:
        return state, entity
    state = state.changed(story=replace(state.story, met=(*state.story.met, role)))
    # Its name was typed for the world, so none of it was taken from an entry.
    return entities.created(
        state, entity.name, entity.kind, "added", pronouns=entity.pronouns, part=role, taken={}
    )
