"""States and events as the JSON that the log holds.

Every command reads a state, and importing pydantic to do it would double the time that a command
takes to start. So the few shapes that a state is made of are read, and checked, here.
"""

from collections.abc import Mapping
from dataclasses import is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, cast, get_args, get_origin, get_type_hints

from companion.base.errors import Trouble
from companion.rules.games import AnyState
from companion.rules.protocol import Event

_PLAIN = (str, int, bool, NoneType)


def dump_state(state: AnyState) -> dict[str, Any]:
    return cast(dict[str, Any], _dumped(state))


def load_state(data: Mapping[str, Any], game: str = "this game") -> AnyState:
    """A stored state. A field added since it was stored takes its default."""
    try:
        return cast(AnyState, _loaded(AnyState, data))
    except TypeError as error:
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


@cache
def _fields(shape: type) -> dict[str, Any]:
    return get_type_hints(shape)


def _dumped(value: Any) -> Any:
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, tuple):
        return [_dumped(item) for item in value]
    if isinstance(value, Mapping):
        return {key: _dumped(item) for key, item in value.items()}
    shape: type = type(value)
    return {name: _dumped(getattr(value, name)) for name in _fields(shape)}


def _loaded(shape: Any, value: Any) -> Any:
    """A value in the shape of a type hint. Raises `TypeError` if it does not fit."""
    if type(value) is shape:
        return value
    origin, parts = get_origin(shape), get_args(shape)
    if origin is tuple and isinstance(value, list):
        return tuple(_loaded(parts[0], item) for item in value)
    if origin is Mapping and isinstance(value, dict):
        return {key: _loaded(parts[1], item) for key, item in value.items()}
    if origin is Literal and value in parts:
        return value
    if origin in (Union, UnionType):
        return _loaded(_member(parts, value), value)
    if isinstance(shape, type) and is_dataclass(shape) and isinstance(value, dict):
        known = _fields(shape)
        return shape(**{key: _loaded(known.get(key), item) for key, item in value.items()})
    raise TypeError(f"{value!r} is no {shape}")


def _member(union: tuple[Any, ...], value: Any) -> Any:
    """The member of a union that a value is meant as. States are told apart by their `kind`."""
    if type(value) in union:
        return type(value)
    kind = value.get("kind") if isinstance(value, dict) else None
    return next((shape for shape in union if kind == getattr(shape, "kind", "")), union[0])
