"""Read a few facts of a stored state, without loading it or the rules.

What no migration has moved is read where it lies, which spares a list of games their upgrade.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from companion.app.saves.migrations import upgrade
from companion.app.saves.upgrade_1_to_2 import Stored

if TYPE_CHECKING:
    from companion.rules.grimoire.state import Ending


class StateOutline(NamedTuple):
    """What a list says of a stored state. It can be had even of one that the rules cannot load."""

    kind: str
    wizard: str  # empty for an interlude
    turn: int
    spells: int  # completed
    ending: "Ending | None"
    asked: tuple[str, ...]
    location: str  # its id; empty for the classic game
    goal: str


def outline(data: Stored) -> StateOutline:
    return StateOutline(
        str(data.get("kind", "")),
        str(data.get("wizard", {}).get("name", "")),
        data.get("turn", 0),
        sum(spell.get("fate") == "complete" for spell in data.get("finished", ())),
        data.get("ending"),
        tuple(data.get("asked", ())),
        str(data.get("story", {}).get("setting", {}).get("id", "")),
        str(data.get("wizard", {}).get("goal", "")),
    )


def book_of(data: Stored) -> str:
    return str(data.get("book", ""))


def lore_in_prompt(data: Stored) -> set[str]:
    """The ids of the lore that the prompt on the table names."""
    asking = upgrade(data).get("asking") or {}
    recalled = (each["id"] for each in asking.get("recalls", ()) if each["kind"] == "lore")
    return {*asking.get("roles", {}).values(), *recalled}


def own_wordings(data: Stored) -> Iterator[str]:
    """Every text of the game's own in a state's prompt, interlude and finished spells.

    The state is not upgraded, since that drops lines which its release put on a page.
    """
    if data.get("kind") != "grimoire":
        return _texts(data)
    return _texts([data.get(part) for part in ("asking", "interlude", "finished")])


def _texts(part: object) -> Iterator[str]:
    if isinstance(part, str):
        yield part
    elif isinstance(part, dict | list):
        for each in part.values() if isinstance(part, dict) else part:
            yield from _texts(each)
