"""What a prompt takes for granted in its own text, and in no role: proper names, and a home."""

import re

from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story.world import UNMET

_TITLES = {"Mr": "he/him", "Mrs": "she/her", "Miss": "she/her"}
_TITLED = re.compile(rf"\b({'|'.join(_TITLES)}) [A-Z]\w+")
# A wizard who has lost their home will soon have a door and a bed again, but none of these.
_A_HOUSE = re.compile(
    r"\b[Yy]our (?:own |front |back )?"
    r"(?:house|porch|kitchen|roof|chimney|stairs?|landing|rooms|cellar|attic|hearth|stove|garden"
    r"|gate|doorstep)\b"
)


def named_in(state: State, text: str) -> list[Entity]:
    """Those whom the story knows. A name of one word is left alone, since it may be `Will`."""
    return [
        each
        for each in state.entities.values()
        if any(form in text and re.search(rf"{re.escape(form)}\b", text) for form in _forms(each))
    ]


def still_hold(move: Move, text: str) -> bool:
    """Whether nothing has become of any of it, by the facts or by a hint in the writing."""
    is_homeless = any(each.part == "home" and each.condition for each in move.state.lore)
    if is_homeless and _A_HOUSE.search(text):
        return False
    known = named_in(move.state, text)
    forms = {form for each in known for form in _forms(each)}
    unmet = [
        Entity(UNMET, found[0], "person", "added", pronouns=_TITLES[found[1]])
        for found in _TITLED.finditer(text)
        if found[0] not in forms
    ]
    return not any(
        each.condition or (each.kind == "person" and move.pack.in_doubt(each))
        for each in (*known, *unmet)
    )


def _forms(entity: Entity) -> list[str]:
    """`Ada Mossop` is `Mrs Mossop` too, and `the Nap` may open a sentence."""
    forms = []
    for name in entity.names:
        first, _, last = name.rpartition(" ")
        if not last.istitle():
            continue
        if first:
            forms += [name, name[0].upper() + name[1:]]
        if entity.kind == "person" and not _TITLED.search(name):
            subject = entity.pronouns.partition("/")[0]
            titles = (x for x, its in _TITLES.items() if not subject or its.startswith(subject))
            forms += [f"{title} {last}" for title in titles]
    return forms
