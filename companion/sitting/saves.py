"""States and events as the JSON that the log holds."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from companion.base.errors import Trouble
from companion.rules.games import AnyState
from companion.rules.protocol import Event


@cache
def _states() -> TypeAdapter[AnyState]:
    return TypeAdapter(AnyState)


def dump_state(state: AnyState) -> dict[str, Any]:
    return dict(_states().dump_python(state, mode="json"))


def load_state(data: Mapping[str, Any], game: str = "this game") -> AnyState:
    try:
        return _states().validate_python(data)
    except ValidationError as error:
        raise Trouble(
            f"The log of {game} holds a state that this version cannot read. Nothing has been "
            "changed: update the companion, or bring the log back from a backup."
        ) from error


def dump_event(event: Event) -> dict[str, Any]:
    """An event without its prompt, which may quote the player and belongs only on the page."""
    data = {"type": event.type, **event.data}
    if event.text:
        data["text"] = event.text
    if event.entry:
        data |= {"kind": event.entry.kind, "heading": event.entry.heading}
    return data
