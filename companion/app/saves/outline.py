"""Read the few facts that a list shows of a stored state, without loading the rules."""

from typing import TYPE_CHECKING, NamedTuple

from companion.app.saves.migrations import Stored, upgrade

if TYPE_CHECKING:
    from companion.rules.state import Ending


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
    data = upgrade(data)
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
