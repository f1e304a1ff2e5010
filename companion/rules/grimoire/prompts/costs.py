"""Say what a consequence of the prompt being asked would cost."""

from companion.rules.engine.option_terms import Cost
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.move import COUNTERS, amount
from companion.rules.grimoire.state import Asking, State
from companion.rules.packs.consequence import Consequence


def slot_lost(asking: Asking, consequence: Consequence) -> str:
    """The suit of the friend or foe whom a consequence takes away."""
    return asking.friend if consequence.lose == "friend" else asking.foe


def cost_of(state: State, asking: Asking, consequence: Consequence) -> Cost:
    parts = [amount(c, getattr(consequence, c)) for c in COUNTERS if getattr(consequence, c)]
    if consequence.lose and (person := state.slots[slot_lost(asking, consequence)]):
        parts.append(f"you lose your {consequence.lose} {person.name}")
    if consequence.quest:
        parts.append(f"the Quest is one stop {consequence.quest}")
    return Cost((*parts, *_story_costs(state, asking, consequence)), at_limit(state, consequence))


def at_limit(state: State, consequence: Consequence) -> bool:
    """Whether a consequence would bring Wounds or Corruption to the limit, and so end the game."""
    return (
        consequence.wounds > 0 and state.wounds + consequence.wounds >= state.rules.wound_limit
    ) or (
        consequence.corruption > 0
        and state.corruption + consequence.corruption >= state.rules.corruption_limit
    )


def in_role(state: State, asking: Asking, role: str) -> Entity | None:
    """The lore that plays a role, such as `place` or `place:watched`, in this prompt."""
    return state.entities.get(asking.roles.get(role.partition(":")[0], ""))


def _story_costs(state: State, asking: Asking, consequence: Consequence) -> list[str]:
    parts = []
    if state.story and (short := -consequence.coin - state.coin) > 0:
        parts.append(f"you will owe {short + state.story.debt}")
    if lore := in_role(state, asking, consequence.takes):
        parts.append(f"you lose {lore.addressed}")
    if lore := in_role(state, asking, consequence.restores):
        parts.append(f"you have {lore.addressed} back")
    mark = consequence.marks.partition(":")[2]
    if mark and (lore := in_role(state, asking, consequence.marks)):
        parts.append(f"{lore.addressed} will be {mark}")
    if consequence.raises:
        parts.append(f"{consequence.raises.title()} costs 1 Coin more from now on")
    if consequence.closes and (person := state.slots.get(asking.suit)):
        parts.append(
            f"{'a change of sides for' if consequence.turns else 'you part with'} {person.name}"
        )
    if consequence.new_value:
        parts.append(f"you give up {state.wizard.values[asking.suit]}")
    return parts
