"""[House] Change what has become of someone or something, by a prompt or by the player's word."""

from dataclasses import replace
from typing import Any, cast

from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.protocol import Decision, Option
from companion.rules.grimoire import conditions
from companion.rules.grimoire.cast import condition_wording, entities, slots
from companion.rules.grimoire.conditions import Condition
from companion.rules.grimoire.entity import Entity, LoreKind
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.wizard import Person


def with_condition(state: State, entity: Entity, condition: Condition, holder: str = "") -> State:
    """One of the cast keeps their slot until the last beat of their arc, and joins the lore."""
    entity = state.entities[entity.id]
    changes: dict[str, Any] = {"condition": condition, "told": state.turn}
    if condition != entity.condition:
        changes["since"] = state.turn
    if entity.kind == "other" and condition:
        changes["kind"] = cast(LoreKind, conditions.kind_having(condition))
    if holder or entity.kind != "promise":
        changes["holder"] = holder
    state = entities.changed(state, entity, **changes)
    if condition:
        return entities.remembered(state, entity)
    return _back_in_their_slot(state, entity) if entity.condition else state


def as_told(state: State, entity: Entity, condition: Condition, holder: str = "") -> State:
    """As `with_condition`, by the player's word. One who is let out begins a new arc.

    The old one would have them back at their desk, as if nothing had happened.
    """
    is_let_out = entity.condition == "held" and not condition and entity.since < state.turn
    state = with_condition(state, entity, condition, holder)
    if not (is_let_out and state.story):
        return state
    arcs = tuple(
        replace(arc, set_aside=True) if arc.person == entity.id and not arc.outcome else arc
        for arc in state.story.arcs
    )
    return state.changed(story=replace(state.story, arcs=arcs))


def _back_in_their_slot(state: State, entity: Entity) -> State:
    """One who lost a slot only by not being here has it again, unless another has taken it."""
    last = next((each for each in reversed(state.departures) if each.person == entity.id), None)
    if last is None or not last.absent or state.slots[last.suit] or state.is_in_cast(entity):
        return state
    state = slots.filled(state, last.suit, Person("", entity.pronouns, last.fragment, entity.id))
    if state.story is None:
        return state
    arcs = tuple(
        replace(arc, outcome="", set_aside=True) if arc.person == entity.id and arc.cut else arc
        for arc in state.story.arcs
    )
    return state.changed(story=replace(state.story, arcs=arcs))


def _condition_decision(state: State, step: Step) -> Decision:
    entity = state.entities[step.entity]
    options = tuple(Option(word, label) for word, label in conditions.labels(entity.kind).items())
    prompt = f"How do things stand with {entity.addressed} now?"
    note = "The story will keep to what you say."
    title = "Something to remember"
    return Decision("lore.condition", "pick", prompt, entity.condition_word, options, title, note)


def _answer_condition(move: Move, step: Step, answer: str) -> None:
    entity = move.state.entities[step.entity]
    move.state = as_told(move.state, entity, conditions.stored(answer))
    now = move.state.entities[entity.id]
    text = condition_wording.statement(now, move.state.entities) if now.condition else ""
    move.tell("lore.condition", text, name=now.name, condition=answer, entity=now.id)


def _ask_if_in_doubt(move: Move, step: Step) -> None:
    entity = move.state.entities.get(step.entity)
    if entity is None or (entity.told > entity.turn and entity.told >= move.state.turn - 1):
        return  # the player has only just said
    if not move.pack.hidden(entity.name) and move.pack.in_doubt(entity):
        move.then(Step("lore.condition", entity=entity.id))


STEPS: Steps = {
    "lore.condition": DecisionStep(_condition_decision, _answer_condition),
    "lore.check": _ask_if_in_doubt,
}
