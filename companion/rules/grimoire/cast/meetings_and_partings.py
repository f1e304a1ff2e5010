"""Lose friends and foes from the four slots, and meet strangers to fill them."""

from dataclasses import replace

from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.cards import SUIT_NAMES
from companion.rules.engine.grammar import opening_name
from companion.rules.engine.protocol import Decision, EntryHead, Option, Refusal
from companion.rules.grimoire.cast import slots
from companion.rules.grimoire.cast.entities import folded
from companion.rules.grimoire.cast.slots import empty_slots
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.wizard import LINE_LIMIT, Person, one_line, role


def lose_person(move: Move, suit: str, *, absent: bool = False) -> None:
    """Empty a slot. Its person is `absent` if that is only because they have died or left."""
    state = move.state
    if person := state.slots[suit]:
        move.state = slots.vacated(state, suit, absent=absent)
        text = f"{person.opens('is')} your {role(suit)} no longer: {SUIT_NAMES[suit]} stands empty."
        if absent or (state.story and role(suit) == "friend"):  # it may have been a fond farewell
            text = f"Without {person.addressed}, {SUIT_NAMES[suit]} stands empty."
        move.note("slot.emptied", text, suit=suit, name=person.name)


def _stranger(move: Move, step: Step) -> None:
    """Offer an empty slot to a stranger; or with none, ask a prompt about them."""
    if empty_slots(move.state):
        move.then(Step("slot.choose"))
    else:
        move.then(Step("prompt", table="stranger", heading=move.heading("A stranger")))


def call_off_meeting(move: Move) -> None:
    """One who is brought back takes their slot again, though a stranger was being given it."""
    empty = empty_slots(move.state)
    taken = set(empty_slots(move.before)) - set(empty)

    def has_no_room(step: Step) -> bool:
        return step.do.startswith("slot.") and (step.suit in taken or not empty)

    if taken:
        move.set(agenda=tuple(step for step in move.state.agenda if not has_no_room(step)))


def slot_decision(state: State, step: Step) -> Decision:
    options = tuple(
        Option(suit, f"A {role(suit)}", note=f"{SUIT_NAMES[suit]}, {state.wizard.values[suit]}")
        for suit in empty_slots(state)
    )
    prompt = "You have met someone, and there is room in your life. What do they become?"
    return Decision("slot.choose", "pick", prompt, options[0].id, options, title="A meeting")


def answer_slot(move: Move, step: Step, suit: str) -> None:
    state, quick = move.state, move.pack.quick_start
    known = {person.name for person in (*state.slots.values(), *state.departed) if person}
    people = quick.friends if role(suit) == "friend" else quick.foes
    unmet = [each for each in people if each.name not in known] or people
    others = (each.name for each in state.entities.values() if each.kind == "person")
    in_use = {word for name in (state.wizard.name, *others) for word in _own_words(name)}
    fresh = [each for each in unmet if in_use.isdisjoint(_own_words(each.name))]
    person = move.choose(fresh or unmet)
    move.then(Step("slot.name", suit=suit, person=person))


def _own_words(name: str) -> list[str]:
    """Those by which a diary might call someone, and so mistake them for another."""
    return [word.casefold() for word in name.split() if word[:1].isupper()]


def _person(step: Step) -> Person:
    assert step.person is not None
    return step.person


def _name_decision(state: State, step: Step) -> Decision:
    prompt = f"What is your new {role(step.suit)} called?"
    return Decision("slot.name", "text", prompt, _person(step).name, title="A meeting")


def _answer_name(move: Move, step: Step, answer: str) -> None:
    person = _person(step)
    if (name := one_line(answer, "A name")) != person.name:
        person = Person(name)
    if any(each and folded(each.name) == folded(name) for each in move.state.slots.values()):
        raise Refusal(f"{opening_name(name)} is in your cast already. Give this one another name.")
    if known := _namesake(move, name):
        person = Person(known.name, known.pronouns or person.pronouns, id=known.id)
    move.then(replace(step, do="slot.pronouns", person=person))


def _namesake(move: Move, name: str) -> Entity | None:
    """Someone whom the story knows by this name now, and who is free to take a slot."""
    state = move.state
    for each in state.entities.values():
        is_person = each.kind in ("person", "other") and each.origin != "heir"
        if is_person and folded(each.name) == folded(name) and not state.is_in_cast(each):
            return None if move.pack.hidden(each.name) else each
    return None


def _pronouns_decision(state: State, step: Step) -> Decision:
    prompt = f"Which pronouns {_person(step).does('does')} {_person(step).addressed} use?"
    return Decision("slot.pronouns", "text", prompt, _person(step).pronouns, title="A meeting")


def _answer_pronouns(move: Move, step: Step, answer: str) -> None:
    person = replace(_person(step), pronouns=one_line(answer, "The pronouns"))
    move.then(replace(step, do="slot.fragment", person=person))


def _fragment_decision(state: State, step: Step) -> Decision:
    prompt = f"In a line, how did it begin between you and {_person(step).addressed}?"
    return Decision("slot.fragment", "text", prompt, "You met by chance.", title="A meeting")


def _answer_fragment(move: Move, step: Step, answer: str) -> None:
    person = replace(_person(step), fragment=one_line(answer, "How it began", LINE_LIMIT))
    move.state = slots.filled(move.state, step.suit, person)
    person = move.state.slots[step.suit] or person  # who may have been renamed meanwhile
    text = (
        f"{opening_name(person.addressed)} ({person.pronouns}) {person.does('becomes')} "
        f"your {role(step.suit)} in {SUIT_NAMES[step.suit]}. {person.fragment}"
    )
    move.note("slot.filled", text, suit=step.suit, name=person.name)
    move.enter(EntryHead("meeting", move.heading("A meeting", person.name)))


STEPS: Steps = {
    "stranger": _stranger,
    "slot.choose": DecisionStep(slot_decision, answer_slot),
    "slot.name": DecisionStep(_name_decision, _answer_name),
    "slot.pronouns": DecisionStep(_pronouns_decision, _answer_pronouns),
    "slot.fragment": DecisionStep(_fragment_decision, _answer_fragment),
}
