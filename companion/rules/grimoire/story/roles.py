"""Fill a prompt's roles from the lore."""

from collections.abc import Iterable

from companion.rules.grimoire.move import Move
from companion.rules.grimoire.story.lore import folded
from companion.rules.grimoire.story_state import Lore
from companion.rules.packs.storylet import LORE_ROLES, Storylet

REST = 4  # turns between one return of a piece of lore and the next


def available(move: Move) -> list[Lore]:
    """The lore that may come back now, the likeliest first. At the end none needs rest."""
    state = move.state
    cast = {folded(person.name) for person in state.slots.values() if person}
    ready = (
        each
        for each in state.lore
        if not each.retired
        and (state.ending or state.turn - each.seen > REST)
        and not (each.kind == "person" and folded(each.name) in cast)
        and not move.pack.hidden(each.name)
    )
    return sorted(ready, key=lambda each: (not each.pinned, each.seen, each.number))


def filled(storylet: Storylet, lore: Iterable[Lore]) -> dict[str, Lore] | None:
    """Who or what plays each role, or None if one that the prompt needs cannot be filled."""
    roles: dict[str, Lore] = {}
    needs = [need for need in storylet.needs if need.partition(":")[0] in LORE_ROLES]
    for spec in (*needs, *(role for role in LORE_ROLES if role in storylet.uses)):
        role, _, mark = spec.partition(":")
        if role in roles:
            continue
        fitting = (x for x in lore if _fits(x, role, mark) and x not in roles.values())
        if found := next(fitting, None):
            roles[role] = found
        elif spec in needs:
            return None
    return roles


def _fits(lore: Lore, role: str, mark: str) -> bool:
    if mark and mark not in (lore.mark, lore.kind, lore.part):
        return False
    if lore.origin == "heir":
        return role == ("old_spell" if lore.kind == "spell" else "heirloom")
    if lore.lost:
        return role == "lost"
    if role == "anything" and lore.kind == "promise":  # "to come back" is no noun
        return False
    return role == lore.part if lore.part else role in (lore.kind, "anything")
