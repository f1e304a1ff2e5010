"""Add, change, join and forget the entities of a state, and find them by name."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from companion.rules.grimoire.entity import Entity, LoreKind, Origin, Relationship
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story_state import Recall

LORE_LIMIT = 500


def folded(name: str) -> str:
    """`The Mill` and `mill` are one name."""
    parts = unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split()
    has_article = len(parts) > 1 and parts[0] in ("the", "a", "an", "my")
    return " ".join(parts[1:] if has_article else parts)


def called(name: str, among: Iterable[Entity]) -> Entity | None:
    wanted = folded(name)
    return next((each for each in among if wanted in map(folded, each.names)), None)


def created(
    state: State, name: str, kind: LoreKind, origin: Origin, **more: Any
) -> tuple[State, Entity]:
    number = state.entities_made + 1
    new = Entity(str(number), name, kind, origin, state.turn, state.turn, **more)
    return state.changed(entities={**state.entities, new.id: new}, entities_made=number), new


def changed(state: State, entity: Entity, **changes: Any) -> State:
    now = replace(state.entities[entity.id], **changes)
    return state.changed(entities={**state.entities, entity.id: now})


def remembered(state: State, entity: Entity) -> State:
    """The state with one of the cast in the lore too, if it has room and lacks that name."""
    if entity.is_lore or len(state.lore) >= LORE_LIMIT or called(entity.name, state.lore):
        return state
    return changed(state, entity, is_lore=True, seen=state.turn)


def renamed(state: State, entity: Entity, name: str) -> State:
    """Its earlier names are kept, for the pages that have them."""
    aliases = tuple(each for each in entity.names if folded(each) != folded(name))
    return changed(state, entity, name=name, aliases=aliases)


def typed_as(state: State, entity: Entity, name: str) -> State:
    """The state with an entity renamed to a name typed for the cast, which rests on no entry."""
    if entity.origin == "cast" and not entity.is_lore:
        return changed(state, entity, name=name)
    taken = {
        word: form
        for word, form in (entity.taken or {}).items()
        if not re.search(rf"(?i)(?<!\w){re.escape(word)}(?!\w)", name)
    }
    origin = "added" if entity.origin == "link" else entity.origin
    return changed(renamed(state, entity, name), entity, taken=taken, origin=origin)


def forgotten(state: State, entity: Entity) -> State:
    """The state with an entity out of the lore. If it has had a slot, it is still in the cast."""
    if state.was_ever_in_cast(entity):
        return changed(state, entity, is_lore=False)
    return _without(state, entity)


def absorbed(state: State, entity: Entity, other: Entity) -> State:
    """The state without an entity, and with the other wherever it was referred to."""

    def present(id: str) -> str:
        return other.id if id == entity.id else id

    def relationships(old: tuple[Relationship, ...]) -> tuple[Relationship, ...]:
        return tuple(replace(each, person=present(each.person)) for each in old)

    def recall(old: Recall) -> Recall:
        return replace(old, id=present(old.id)) if old.kind == "lore" else old

    def step(old: Step) -> Step:
        person = old.person and replace(old.person, id=present(old.person.id))
        candidates = tuple(dict.fromkeys(map(present, old.candidates)))
        return replace(old, person=person, candidates=candidates, entity=present(old.entity))

    for each in state.entities.values():
        if each.holder == entity.id:
            state = changed(state, each, holder=other.id)
    state = _without(state, entity).changed(
        agenda=tuple(map(step, state.agenda)),
        cast=relationships(state.cast),
        departures=relationships(state.departures),
    )
    if story := state.story:
        arcs = tuple(replace(arc, person=present(arc.person)) for arc in story.arcs)
        seconds = tuple(map(present, story.seconds))
        if working := story.working:
            paid = (
                replace(x, what=present(x.what)) if x.kind in ("friend", "treasure") else x
                for x in working.paid
            )
            working = replace(working, treasure=present(working.treasure), paid=tuple(paid))
        state = state.changed(story=replace(story, arcs=arcs, seconds=seconds, working=working))
    if asking := state.asking:
        roles = {role: present(id) for role, id in asking.roles.items()}
        recalls = tuple(map(recall, asking.recalls))
        asking = replace(asking, people={side: present(id) for side, id in asking.people.items()})
        named = tuple(dict.fromkeys(map(present, asking.named)))
        asking = replace(asking, roles=roles, recalls=recalls, named=named)
        state = state.changed(asking=replace(asking, owed_to=present(asking.owed_to)))
    return state


def _without(state: State, entity: Entity) -> State:
    return state.changed(entities={id: x for id, x in state.entities.items() if id != entity.id})
