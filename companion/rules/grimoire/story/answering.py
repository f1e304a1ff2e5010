"""Apply what follows from a located game's prompt: lore given, changed or taken, and more."""

from collections.abc import Mapping
from dataclasses import replace

from companion.rules.engine.agenda import DecisionStep
from companion.rules.grimoire import conditions
from companion.rules.grimoire.cast import condition_wording, entities
from companion.rules.grimoire.cast.slots import empty_slots
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.prompts.costs import changes_of, in_role
from companion.rules.grimoire.prompts.prompting import answer_entry, entry_decision
from companion.rules.grimoire.state import Asking
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story import arcs, fates, goal_parts, partings, values
from companion.rules.grimoire.story.ranking import may_ask_a_name
from companion.rules.packs.consequence import Consequence


def _answer_entry(move: Move, step: Step, answer: str) -> None:
    asking = move.state.asking
    assert asking is not None
    gives = asking.gives or ("person" if asking.stranger else "")
    if asking.stranger and empty_slots(move.state):
        gives = "" if gives.startswith("person") else gives  # the slot's questions name them
    else:
        move.set(asking=replace(asking, stranger=False))
    if gives and (asking.table in ("opening", "discover") or may_ask_a_name(move.state)):
        move.set_story(namings=move.story.namings + 1)
        move.then(_naming(move, asking, gives))
    answer_entry(move, step, answer, _story_effects)


def _naming(move: Move, asking: Asking, gives: str) -> Step:
    step = Step(
        "lore.name", prompt=asking.id, gives=gives, question=asking.ask, entity=asking.owed_to
    )
    when = asking.occasion.when if asking.occasion and asking.table == "opening" else ""
    if part := goal_parts.PART_OF.get(when):
        return replace(step, part=part, default=goal_parts.suggested(move, part))
    return step


def _story_effects(move: Move, asking: Asking) -> Mapping[str, str | int]:
    about: dict[str, str | int] = {"prompt": asking.id}
    if asking.table == "arcs" and (arc := arcs.arc_of(move.state, asking.suit)):
        about["arc"] = arc.id
    for consequence in asking.consequences:
        _change_lore(move, asking, consequence)
        story = move.story
        move.set_story(flags=tuple(dict.fromkeys((*story.flags, *consequence.sets))))
        if consequence.casts:
            move.set_story(spells_cast=(*story.spells_cast, consequence.casts))
        if consequence.casts_too:
            about["with"] = consequence.casts_too
        if action := consequence.raises:
            cost = move.state.rules.cost(action) + 1
            move.set(rules=replace(move.state.rules, **{f"{action}_cost": cost}))  # type: ignore[arg-type]
            text = f"From now on, {action.title()} costs {cost} Coin."
            move.note("cost.raised", text, action=action, total=cost)
        if consequence.closes:
            arcs.close(move, asking.suit, consequence)
        if consequence.new_value:
            values.give_up(move, asking.suit)
    if asking.table == "parting":
        partings.part(move, asking.suit)
    return about


def _change_lore(move: Move, asking: Asking, consequence: Consequence) -> None:
    if each := in_role(move.state, asking, consequence.takes):
        move.state = fates.with_condition(move.state, each, conditions.when_lost(each.kind))
        move.note("lore.lost", f"You lose {each.addressed}.", name=each.name, entity=each.id)
    if each := in_role(move.state, asking, consequence.restores):
        move.state = fates.with_condition(move.state, each, "")
        move.note(
            "lore.restored", f"You have {each.addressed} back.", name=each.name, entity=each.id
        )
    for each, condition in changes_of(move.state, asking, consequence):
        if condition != each.condition:
            holder = in_role(move.state, asking, consequence.to) if condition == "given" else None
            move.state = fates.with_condition(
                move.state, each, condition, holder.id if holder else ""
            )
            now = move.state.entities[each.id]
            text = condition_wording.statement(now, move.state.entities)
            move.note(
                "lore.condition", text, name=now.name, condition=now.condition_word, entity=now.id
            )
    if each := in_role(move.state, asking, consequence.marks):
        mark = consequence.marks.partition(":")[2]
        move.state = entities.changed(move.state, each, mark=mark)
        text = f"From now on, {each.addressed} {each.as_person.does('is')} {mark}." if mark else ""
        move.tell("lore.changed", text, name=each.name, mark=mark)


STEPS: Steps = {"entry": DecisionStep(entry_decision, _answer_entry)}
