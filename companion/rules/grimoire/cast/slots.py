"""Record who is in the four slots. The steps that change that are in `meetings_and_partings`."""

from collections.abc import Mapping
from dataclasses import replace

from companion.rules.engine.cards import SUITS
from companion.rules.grimoire.cast import entities
from companion.rules.grimoire.entity import Relationship
from companion.rules.grimoire.state import State
from companion.rules.wizard import Person, role


def empty_slots(state: State) -> list[str]:
    return [suit for suit in SUITS if state.slots[suit] is None]


def empty_across(state: State, suit: str) -> list[str]:
    """The empty slots of the other side: a friend's for a foe, and a foe's for a friend."""
    return [each for each in empty_slots(state) if role(each) != role(suit)]


def with_cast(state: State, slots: Mapping[str, Person | None]) -> State:
    """A state whose slots are empty, with these people in them."""
    for suit, person in slots.items():
        if person:
            state = filled(state, suit, replace(person, id=""))  # any id is from another game
    return state


def filled(state: State, suit: str, person: Person) -> State:
    """One who has the id of an entity is that entity, and keeps its name."""
    entity = state.entities.get(person.id)
    if entity is None:
        state, entity = entities.created(state, person.name, "person", "cast", is_lore=False)
    state = entities.changed(state, entity, kind="person", pronouns=person.pronouns, condition="")
    return state.changed(cast=(*state.cast, Relationship(entity.id, suit, person.fragment)))


def vacated(state: State, suit: str, *, absent: bool = False) -> State:
    ended = tuple(replace(each, absent=absent) for each in state.cast if each.suit == suit)
    return state.changed(
        cast=tuple(each for each in state.cast if each.suit != suit),
        departures=state.departures + ended,
        duelled=tuple(other for other in state.duelled if other != suit),
    )
