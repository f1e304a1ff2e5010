"""Name, change and lose lore: by a prompt, by a wikilink, or by the player's own edit."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.english import opening
from companion.rules.engine.protocol import Decision, Event, Refusal
from companion.rules.grimoire.cast import entities
from companion.rules.grimoire.cast.entities import called, changed, folded
from companion.rules.grimoire.entity import LORE_KINDS, Entity, LoreKind, Origin, lost_condition
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.wizard import NAME_LIMIT, one_line

LIMIT = 500  # pieces of lore
PARTS = ("home", "treasure")
QUESTIONS = {
    "person": "Who was it? Give them a name.",
    "place": "What do you call this place?",
    "thing": "Which thing here matters? Give it a name.",
    "promise": "What was promised, in a few words?",
}

LoreEdit = Literal["add", "rename", "kind", "join", "pin", "unpin", "retire", "restore"]
LORE_EDITS: tuple[LoreEdit, ...] = get_args(LoreEdit)


@dataclass(frozen=True)
class LoreChange:
    edit: LoreEdit
    name: str
    to: str = ""  # the kind to add it as or give it, its new name, or the lore to join it to
    entry: str = ""  # the id of the entry from which a name that is added was taken, if it was


def find(state: State, name: str) -> Entity | None:
    return called(name, state.lore)


def has_room_for(state: State, entity: Entity) -> bool:
    """Whether one of the cast can join the lore, in which no two have the same name."""
    return len(state.lore) < LIMIT and find(state, entity.name) is None


def checked_name(typed: str) -> str:
    name = one_line(typed.strip().removeprefix("[[").removesuffix("]]"), "A name")
    if "%%" in name:
        raise Refusal("A name cannot hold %%: private text never becomes lore. Leave that out.")
    if not any(unicodedata.category(letter)[0] in "LNS" for letter in name):
        raise Refusal("A name needs a letter in it. Type one, or leave it empty.")
    return name


def added(state: State, name: str, kind: LoreKind, origin: Origin, **more: Any) -> State:
    if len(state.lore) >= LIMIT:
        raise Refusal(f"A game can hold {LIMIT} pieces of lore. Join some that are the same.")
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
        if folded(name) not in known and len(name) <= NAME_LIMIT and len(state.lore) < LIMIT:
            try:
                state = added(state, checked_name(name), kind, "link")
            except Refusal:
                continue
            known.add(folded(name))
    return state


def edit(state: State, change: LoreChange) -> tuple[State, list[Event]]:
    """The player's own edit, which uses no turn."""
    if change.edit not in LORE_EDITS:
        raise Refusal(f"Lore cannot be changed that way. Choose from: {', '.join(LORE_EDITS)}.")
    if change.edit == "add":
        name = _unused_name(state, change.name)
        state = added(state, name, _kind(change.to or "other"), "added")
        told = f"{opening(name)} is remembered."
    else:
        lore = _named(state, change.name)
        if lore.origin == "link":  # the player has taken it up, so it outlasts its link
            state = changed(state, lore, origin="added")
        state, told = _edited(state, lore, change)
    return state, [Event("lore.edited", told, {"edit": change.edit})]


def _edited(state: State, lore: Entity, change: LoreChange) -> tuple[State, str]:
    if change.edit == "rename":
        name = _unused_name(state, change.to, lore)
        return entities.renamed(state, lore, name), f"{opening(lore.name)} is now {name}."
    if change.edit == "kind":
        kind = _kind(change.to)
        state = changed(state, lore, kind=kind, condition=lost_condition(kind) if lore.lost else "")
        return state, f"{opening(lore.name)} is filed under “{kind}”."
    if change.edit == "join":
        return _joined(state, lore, _named(state, change.to))
    if change.edit in ("pin", "unpin"):
        pinned = change.edit == "pin"
        told = "will come back before other lore" if pinned else "takes its turn again"
        state = changed(state, lore, pinned=pinned, retired=lore.retired and not pinned)
        return state, f"{opening(lore.name)} {told}."
    retired = change.edit == "retire"
    told = "will not come back" if retired else "may come back again"
    return changed(state, lore, retired=retired, pinned=False), f"{opening(lore.name)} {told}."


def _joined(state: State, lore: Entity, other: Entity) -> tuple[State, str]:
    if other.id == lore.id:
        raise Refusal(f"Both of those are {lore.name}. Name two pieces of lore.")
    if state.is_in_cast(lore) and state.is_in_cast(other):
        raise Refusal(f"{opening(lore.name)} and {other.name} each hold a slot, so they stay two.")
    if state.was_ever_in_cast(lore) and not state.is_in_cast(other):
        state = changed(
            state, other, kind="person", pronouns=lore.pronouns, condition=lore.condition
        )
    state = changed(
        entities.absorbed(state, lore, other),
        other,
        aliases=other.aliases + lore.names,
        origin="added" if other.origin == "link" else other.origin,
        part=other.part or lore.part,
        pinned=other.pinned or lore.pinned,
        seen=max(other.seen, lore.seen),
        taken={**(lore.taken or {}), **(other.taken or {})},
    )
    return state, f"{opening(lore.name)} is another name for {other.name}."


def _named(state: State, name: str) -> Entity:
    if lore := find(state, name):
        return lore
    raise Refusal(f"No lore is called “{name[:40]}”. Check the name against the list.")


def _unused_name(state: State, typed: str, but: Entity | None = None) -> str:
    """A typed name, checked. Raises `Refusal` if any lore `but` this one has it."""
    name = checked_name(typed)
    if (other := find(state, name)) and (but is None or other.id != but.id):
        raise Refusal(
            f"{opening(other.name)} is in the lore already. Choose another name, or join the two."
        )
    return name


def _kind(typed: str) -> LoreKind:
    if (kind := typed.strip().lower()) not in LORE_KINDS:
        raise Refusal(f"“{typed[:40]}” is no kind of lore. Choose from: {', '.join(LORE_KINDS)}.")
    return kind


def _name_decision(state: State, step: Step) -> Decision:
    prompt = step.question or QUESTIONS[step.gives.partition(":")[0]]
    note = "Name it, and the story will bring it back. Or skip this."
    return Decision("lore.name", "text", prompt, "", title="Something to remember", note=note)


def _answer_name(move: Move, step: Step, answer: str) -> None:
    if not answer.strip():
        return
    name, (kind, _, mark) = checked_name(answer), step.gives.partition(":")
    given: dict[str, Any] = {"part" if mark in PARTS else "mark": mark} if mark else {}
    if known := find(move.state, name):
        if known.origin == "link":
            given |= {"origin": "named", "kind": kind, "prompt": step.prompt}
        move.state = changed(move.state, known, seen=move.state.turn, **given)
        name = known.name
    else:
        move.state = added(move.state, name, _kind(kind), "named", prompt=step.prompt, **given)
    again = known is not None and known.origin != "link"
    text = f"You have met with {name} before." if again else f"{opening(name)} will be remembered."
    if kind == "promise":
        text = f"Your promise will be remembered: {name}."
    move.tell("lore.named", text, name=name, kind=kind)


STEPS: Steps = {"lore.name": DecisionStep(_name_decision, _answer_name)}
