"""Name lore: after a prompt, or by a wikilink."""

import unicodedata
from collections.abc import Mapping
from typing import Any

from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.english import opening
from companion.rules.engine.protocol import Decision, Refusal
from companion.rules.grimoire import conditions
from companion.rules.grimoire.cast import entities
from companion.rules.grimoire.cast.entities import LORE_LIMIT, called, changed, folded
from companion.rules.grimoire.entity import LORE_KINDS, Entity, LoreKind, Origin
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.packs.storylet import WORLD_ROLES
from companion.rules.wizard import NAME_LIMIT, one_line

PARTS = ("home", "treasure")
QUESTIONS = {
    "person": "Who was it? Give them a name.",
    "place": "What do you call this place?",
    "thing": "Which thing here matters? Give it a name.",
    "other": "What do you call it, in a few words?",
    "promise": "What was promised, in a few words?",
}

_UNSURE = "unsure"  # after the kind that a prompt gives: the player is asked for its condition


def find(state: State, name: str, *, in_cast: bool = False) -> Entity | None:
    """The lore with this name; or with `in_cast`, failing that, anyone who has held a slot."""
    cast = (state.entities[each.person] for each in (*state.cast, *reversed(state.departures)))
    return called(name, (*state.lore, *(cast if in_cast else ())))


def checked_name(typed: str) -> str:
    name = one_line(typed.strip().removeprefix("[[").removesuffix("]]"), "A name")
    if "%%" in name:
        raise Refusal("A name cannot hold %%: private text never becomes lore. Leave that out.")
    if not any(unicodedata.category(letter)[0] in "LNS" for letter in name):
        raise Refusal("A name needs a letter in it. Type one, or leave it empty.")
    return name


def added(state: State, name: str, kind: LoreKind, origin: Origin, **more: Any) -> State:
    if len(state.lore) >= LORE_LIMIT:
        raise Refusal(f"A game can hold {LORE_LIMIT} pieces of lore. Join some that are the same.")
    # One of the cast who comes to be named as lore is still the same person.
    only_cast = (each for each in state.entities.values() if not each.is_lore)
    person = called(name, only_cast) if kind in ("person", "other") else None
    if person is None:
        return entities.created(state, name, kind, origin, **more)[0]
    if person.origin != "cast":  # their name has been forgotten, so it rests on where it is now
        more |= {"name": name, "aliases": (), "origin": origin, "taken": None}
    return changed(state, person, is_lore=True, turn=state.turn, seen=state.turn, **more)


def with_links(state: State, links: Mapping[str, LoreKind]) -> State:
    """The state with lore for each wikilink. What a link alone made goes when the link does."""
    linked = set(map(folded, links))
    in_play = set(state.asking.roles.values()) if state.asking else set()
    in_play.update(step.person.id for step in state.agenda if step.person)
    for each in state.lore:
        if each.origin == "link" and each.id not in in_play and folded(each.name) not in linked:
            state = entities.forgotten(state, each)
    names = [state.wizard.name, *(person.name for person in state.slots.values() if person)]
    names += [spell.name for spell in state.finished]
    known = {*map(folded, names), *(folded(name) for each in state.lore for name in each.names)}
    for name, kind in links.items():
        if folded(name) not in known and len(name) <= NAME_LIMIT and len(state.lore) < LORE_LIMIT:
            try:
                state = added(state, checked_name(name), kind, "link")
            except Refusal:
                continue
            known.add(folded(name))
    return state


def kind_named(typed: str) -> LoreKind:
    if (kind := typed.strip().lower()) not in LORE_KINDS:
        raise Refusal(f"“{typed[:40]}” is no kind of lore. Choose from: {', '.join(LORE_KINDS)}.")
    return kind


def _name_decision(state: State, step: Step) -> Decision:
    prompt = step.question or QUESTIONS[step.gives.partition(":")[0]]
    note = "Name it, and the story will bring it back. Or skip this."
    return Decision(
        "lore.name", "text", prompt, step.default, title="Something to remember", note=note
    )


def _answer_name(move: Move, step: Step, answer: str) -> None:
    if not answer.strip():
        return
    name, (kind, _, mark) = checked_name(answer), step.gives.partition(":")
    given: dict[str, Any] = {}
    if mark and mark not in (_UNSURE, *conditions.UNUSUAL):
        given["part" if mark in PARTS else "mark"] = mark
    if step.part:
        given["part"] = step.part
    if kind == "promise" and step.entity in move.state.entities:
        given["holder"] = step.entity
    if known := find(move.state, name):
        if known.origin == "link":
            kind = known.kind if kind == "other" else kind
            given |= {"origin": "named", "kind": kind, "prompt": step.prompt}
        if known.part and known.part not in WORLD_ROLES and step.part:  # it has only one part
            del given["part"]
        move.state = changed(move.state, known, seen=move.state.turn, **given)
        name = known.name
    else:
        move.state = added(move.state, name, kind_named(kind), "named", prompt=step.prompt, **given)
    again = known is not None and known.origin != "link"
    text = f"You have met with {name} before." if again else f"{opening(name)} will be remembered."
    if kind == "promise":
        text = f"Your promise will be remembered: {name}."
    move.tell("lore.named", text, name=name, kind=kind)
    new = find(move.state, name)
    assert new is not None
    if again or move.state.was_ever_in_cast(new):
        return
    if mark == _UNSURE:
        move.then(Step("lore.condition", entity=new.id))
    elif mark in conditions.words_for(kind):
        move.state = changed(move.state, new, condition=conditions.stored(mark))


STEPS: Steps = {"lore.name": DecisionStep(_name_decision, _answer_name)}
