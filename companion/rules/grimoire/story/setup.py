"""Set a new game in a location: its wizard's suggested values, its rules, and an heir's lore."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from companion.rules.engine.cards import SUITS
from companion.rules.grimoire.cast import entities
from companion.rules.grimoire.cast.wizard_sheet import Sheet
from companion.rules.grimoire.conditions import Condition
from companion.rules.grimoire.entity import LoreKind
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story import lore, world
from companion.rules.grimoire.story.roles import REST
from companion.rules.grimoire.story_state import THREAT_RETURNS, Setting, Story
from companion.rules.packs.storylet import Goal


def with_suggested_values(sheet: Sheet, goals: Sequence[Goal]) -> Sheet:
    for goal in goals:
        if goal.text == sheet.wizard.goal and goal.values:
            values = dict(zip(SUITS, goal.values, strict=True))
            return replace(sheet, wizard=replace(sheet.wizard, values=values))
    return sheet


def located(
    state: State,
    setting: Setting,
    ancestor_game: str = "",
    inherited: Sequence[tuple[str, LoreKind]] = (),
    changed: Mapping[str, Condition] | None = None,
    *,
    threat_returns: bool = False,
) -> State:
    """A state that is about to begin, set in a location.

    `changed` is what an ancestor left of its places and its power, by their roles.
    `threat_returns` if the ancestor lived here, and so faced the same threat.
    """
    rules = replace(state.rules, open_spells=state.rules.story_open_spells)
    flags = (THREAT_RETURNS,) if threat_returns else ()
    story = Story(setting, state.wizard.values, ancestor_game, flags=flags)
    state = replace(state, rules=rules, story=story)
    for role, condition in (changed or {}).items():
        if world.playing(state, role):
            state, entity = world.met(state, role)
            state = entities.changed(state, entity, condition=condition)
    for name, kind in inherited:
        if not lore.find(state, name):
            state = lore.added(state, name, kind, "heir")
    # An heir may come upon it from the first turn.
    for each in state.lore:
        state = entities.changed(state, each, seen=-REST)
    return state
