"""Say what a consequence of the prompt being asked would cost."""

from companion.rules.engine.option_terms import Cost
from companion.rules.grimoire import conditions
from companion.rules.grimoire.cast import condition_wording, slots
from companion.rules.grimoire.conditions import Condition
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.move import COUNTERS, amount
from companion.rules.grimoire.state import Asking, State
from companion.rules.packs.consequence import Consequence
from companion.rules.wizard import Person
from companion.rules.wizard import role as side_of


def slot_lost(asking: Asking, consequence: Consequence) -> str:
    """The suit of the friend or foe whom a consequence takes away."""
    return asking.friend if consequence.lose == "friend" else asking.foe


def cost_of(state: State, asking: Asking, consequence: Consequence) -> Cost:
    changes = [(c, change) for c in COUNTERS if (change := getattr(consequence, c))]
    parts = [_change(state, *each) for each in changes]
    in_vain = tuple(_change(state, *each) for each in changes if _is_in_vain(state, *each))
    if consequence.lose and (person := state.slots[slot_lost(asking, consequence)]):
        is_kin = person.addressed != person.name
        parts.append(f"you lose {'' if is_kin else f'your {consequence.lose} '}{person.addressed}")
    if consequence.quest:
        parts.append(f"the Quest is one stop {consequence.quest}")
    parts += _story_costs(state, asking, consequence)
    return Cost(tuple(parts), at_limit(state, consequence), in_vain)


def _is_in_vain(state: State, counter: str, change: int) -> bool:
    """Wounds and Corruption stop at 0, so relief may be worth nothing."""
    return change < 0 and counter != "coin" and not getattr(state, counter)


def _change(state: State, counter: str, change: int) -> str:
    """A classic game's costs keep the wording that scripts have from earlier releases."""
    in_vain = state.story and _is_in_vain(state, counter, change)
    return amount(counter, change) + (" (you have none)" if in_vain else "")


def at_limit(state: State, consequence: Consequence) -> bool:
    """Whether a consequence would bring Wounds or Corruption to the limit, and so end the game."""
    return (
        consequence.wounds > 0 and state.wounds + consequence.wounds >= state.rules.wound_limit
    ) or (
        consequence.corruption > 0
        and state.corruption + consequence.corruption >= state.rules.corruption_limit
    )


def in_role(state: State, asking: Asking, role: str) -> Entity | None:
    """Who or what plays a role in this prompt, such as `friend`, `place` or `place:watched`."""
    return state.entities.get({**asking.roles, **asking.people}.get(role.partition(":")[0], ""))


def changes_of(
    state: State, asking: Asking, consequence: Consequence
) -> list[tuple[Entity, Condition]]:
    """Each entity to which a consequence's `becomes` gives a condition that fits it."""
    found = []
    for spec in consequence.becomes:
        each, word = in_role(state, asking, spec), spec.partition(":")[2]
        if each and word in conditions.words_for(each.kind):
            found.append((each, conditions.stored(word)))
    return found


def _story_costs(state: State, asking: Asking, consequence: Consequence) -> list[str]:
    parts = []
    if state.story and (short := -consequence.coin - state.coin) > 0:
        parts.append(f"you will owe {short + state.story.debt}")
    if lore := in_role(state, asking, consequence.takes):
        parts.append(f"you lose {lore.addressed}")
    if lore := in_role(state, asking, consequence.restores):
        parts.append(f"you have {lore.addressed} back")
    for lore, condition in changes_of(state, asking, consequence):
        if condition != lore.condition and not (consequence.closes and condition == "away"):
            parts.append(condition_wording.forecast(lore, condition))
    mark = consequence.marks.partition(":")[2]
    if mark and (lore := in_role(state, asking, consequence.marks)):
        parts.append(f"{lore.addressed} will be {mark}")
    if consequence.raises:
        parts.append(f"{consequence.raises.title()} costs 1 Coin more from now on")
    is_taken = any(spec.endswith((":dead", ":held")) for spec in consequence.becomes)
    if consequence.closes and not is_taken and (person := state.slots.get(asking.suit)):
        parts.append(_closing(state, asking.suit, person, turns=consequence.turns))
    if consequence.new_value:
        parts.append(f"you give up {state.wizard.values[asking.suit]}")
    return parts


def _closing(state: State, suit: str, person: Person, *, turns: bool) -> str:
    """One who turns joins the other side only if it has an empty slot."""
    if not turns:
        return f"you part with {person.addressed}"
    if slots.empty_across(state, suit):
        return f"a change of sides for {person.addressed}"
    other = "foe" if side_of(suit) == "friend" else "friend"
    return f"{person.addressed} would become your {other}, but you have two, and so you part"
