"""Fill a prompt's roles from the lore."""

from collections.abc import Iterable

from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.move import Move
from companion.rules.packs.storylet import LORE_ROLES, Storylet

REST = 4  # turns between one return of a piece of lore and the next


def available(move: Move) -> list[Entity]:
    """The lore that may come back now, the likeliest first. At the end none needs rest."""
    state = move.state
    ready = (
        each
        for each in state.lore
        if not each.retired
        and (state.ending or state.turn - each.seen > REST)
        and not state.is_in_cast(each)
        and not move.pack.hidden(each.name)
    )
    return sorted(ready, key=lambda each: (not each.pinned, each.seen, int(each.id)))


def filled(storylet: Storylet, lore: Iterable[Entity]) -> dict[str, Entity] | None:
    """Who or what plays each role, or None if one that the prompt needs cannot be filled."""
    roles: dict[str, Entity] = {}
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


def _fits(lore: Entity, role: str, mark: str) -> bool:
    if mark and mark not in (lore.mark, lore.kind, lore.part):
        return False
    if lore.origin == "heir":
        return role == ("old_spell" if lore.kind == "spell" else "heirloom")
    if lore.lost:
        return role == "lost"
    if role == "anything" and lore.kind == "promise":  # "to come back" is no noun
        return False
    return role == lore.part if lore.part else role in (lore.kind, "anything")
