"""Fill a prompt's roles from the lore. A role takes only lore in the condition that it names."""

from collections.abc import Mapping, Sequence
from functools import cache

from companion.rules.grimoire import conditions
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story import world
from companion.rules.packs.storylet import (
    CONDITION_ROLES,
    GOAL_ROLES,
    LORE_ROLES,
    WORLD_ROLES,
    Storylet,
)
from companion.rules.wizard import role as side_of

REST = 4  # turns between one return of a piece of lore and the next
LATELY = 12  # turns for which a change is recent
FAR = "far"  # the mark of a place that is a journey away


class Casting:
    """The lore that may come back now, the likeliest first. At the end none needs rest."""

    def __init__(self, move: Move, *, is_plot: bool = False) -> None:
        """In a prompt that `is_plot`, the goal's parts need no rest either."""
        self._state, self._pack = move.state, move.pack
        state, self._in_doubt = move.state, cache(lambda id: move.pack.in_doubt(state.entities[id]))
        ready = (
            each
            for each in state.lore
            if (state.ending or state.turn - each.seen > REST or (is_plot and _is_part(each)))
            and (each.condition == "held" or _is_part(each) or not state.is_in_cast(each))
            and self._is_in_play(each)
        )
        self._ready = sorted(ready, key=lambda each: (not each.pinned, each.seen, int(each.id)))
        self._of_the_world = cache(
            lambda role, follows: self._world_role(role, rested=not (is_plot or follows))
        )

    def _world_role(self, role: str, *, rested: bool) -> list[Entity]:
        """The location's place or power, if it is as it was and may come back now."""
        state = self._state
        if (each := world.playing(state, role)) is None:
            return []
        if each.id == world.UNMET:
            return [] if self._pack.in_doubt(each) else [each]
        is_resting = rested and not state.ending and state.turn - each.seen <= REST
        is_out = each.condition or state.is_in_cast(each) or self._in_doubt(each.id)
        return [each] if self._is_in_play(each) and not (is_resting or is_out) else []

    def filled(self, storylet: Storylet) -> dict[str, Entity] | None:
        """Who or what plays each role, or None if one that the prompt needs cannot be filled."""
        roles: dict[str, Entity] = {}
        needs = [need for need in storylet.needs if need.partition(":")[0] in LORE_ROLES]
        for spec in (*needs, *(role for role in LORE_ROLES if role in storylet.uses)):
            role, *marks = spec.split(":")
            if role in roles or role == "holder":
                continue
            follows = bool(storylet.follows)  # so it may go on in the place where the last began
            for each in self._of_the_world(role, follows) if role in WORLD_ROLES else self._ready:
                if self._can_play(each, role, marks) and self._is_free(each, storylet, roles):
                    holder = self._holder(each) if "holder" in storylet.uses else None
                    if role in _HELD_BY_ANOTHER and "holder" in needs and not holder:
                        continue
                    roles |= {role: each} | ({"holder": holder} if holder else {})
                    break
            if role not in roles and spec in needs:
                return None
        return None if "holder" in needs and "holder" not in roles else roles

    def _can_play(self, lore: Entity, role: str, marks: Sequence[str]) -> bool:
        if role in WORLD_ROLES:
            return _has_marks(self._state, lore, marks)
        return _fits(self._state, lore, role, marks) and (
            "any" in marks or not self._in_doubt(lore.id)
        )

    def _is_free(self, lore: Entity, storylet: Storylet, roles: Mapping[str, Entity]) -> bool:
        """Nobody plays two parts, such as the foe and the one whom the goal is for."""
        is_cast = self._state.is_in_cast(lore) and last_side(self._state, lore) in storylet.uses
        return not is_cast and lore not in roles.values()

    def _holder(self, lore: Entity) -> Entity | None:
        """Whoever was given a thing or is owed a promise, if they are here."""
        holder = self._state.entities.get(lore.holder)
        is_here = holder and not (holder.condition or self._in_doubt(holder.id))
        return holder if holder and is_here and self._is_in_play(holder) else None

    def _is_in_play(self, lore: Entity) -> bool:
        return not (lore.retired or self._pack.hidden(lore.name))


_HELD_BY_ANOTHER = ("given", "promise", "kept", "broken")


def _is_part(lore: Entity) -> bool:
    return lore.part in GOAL_ROLES.values()


def _fits(state: State, lore: Entity, role: str, marks: Sequence[str]) -> bool:
    if lore.origin == "heir":
        inherited = "old_spell" if lore.kind == "spell" else "heirloom"
        return role == inherited and not lore.condition and _has_marks(state, lore, marks)
    if role == "obstacle" and last_side(state, lore) == "friend" and "friend" not in marks:
        return False  # whoever has been won over stands in the way no longer
    if role in GOAL_ROLES:
        as_it_is = not lore.condition or lore.condition in marks or "any" in marks
        wanted = [mark for mark in marks if mark != "any"]
        return lore.part == GOAL_ROLES[role] and as_it_is and _has_marks(state, lore, wanted)
    if _is_part(lore) and state.is_in_cast(lore):
        return False
    if not (_is_of_role(lore, role, marks) and _has_marks(state, lore, marks)):
        return False
    if lore.kind == "promise" and (owed := state.entities.get(lore.holder)) and owed.condition:
        # A promise to the dead or the absent has prompts of its own.
        return owed.condition in marks
    is_personal = lore.kind == "person" and (lore.condition or role == "person")
    if is_personal and last_side(state, lore) == "foe":
        return "foe" in marks  # nobody is told that they miss an enemy, or are fond of one
    return role != "place" or (lore.mark == FAR) == (FAR in marks)


def _is_of_role(lore: Entity, role: str, marks: Sequence[str]) -> bool:
    if role == "lost":  # a promise is no noun, so it is lost only where one is asked for
        is_noun = lore.kind != "promise" or "promise" in marks
        return is_noun and lore.condition == conditions.when_lost(lore.kind)
    if lore.condition or role in CONDITION_ROLES:  # `kept` may be written `promise:kept`
        return lore.condition == role or (role == lore.kind and lore.condition in marks)
    if lore.part:
        return role == lore.part
    return role == lore.kind or (role == "anything" and lore.kind != "promise")


def _has_marks(state: State, lore: Entity, marks: Sequence[str]) -> bool:
    if not marks:
        return True
    owed = state.entities.get(lore.holder) if lore.kind == "promise" else None
    has = {lore.mark, lore.kind, lore.part, lore.condition, last_side(state, lore)}
    if owed:
        has.add(owed.condition)
    if not lore.is_plural:
        has.add("one")
    if lore.since > lore.turn:
        has.add("meanwhile")
    if lore.since > max(lore.turn, state.turn - LATELY):
        has.add("lately")
    return has.issuperset(marks)


def last_side(state: State, person: Entity) -> str:
    """`friend` or `foe`, for one who has ever held a slot."""
    held = (each for each in reversed((*state.departures, *state.cast)) if each.person == person.id)
    if (last := next(held, None)) is None:
        return ""
    side = side_of(last.suit)
    turned = person.mark == "turned" and not state.is_in_cast(person)
    return {"friend": "foe", "foe": "friend"}[side] if turned else side
