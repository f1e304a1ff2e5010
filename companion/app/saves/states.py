"""Store states and events as JSON, and load them again.

Every command reads a state, and importing pydantic to do it would double the time that a command
takes to start, so the few shapes are checked here.
"""

import math
from collections.abc import Container, Mapping
from dataclasses import MISSING, Field, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, cast, get_args, get_origin, get_type_hints

from companion.app.saves.migrations import latest_version, upgrade
from companion.app.saves.upgrade_1_to_2 import Stored
from companion.base.errors import UserError
from companion.rules import games
from companion.rules.engine.protocol import Event
from companion.rules.games import AnyState
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.spell import Spell

_PLAIN = (str, int, bool, NoneType)
_NEVER = object()  # equal to no value


def dump_state(state: AnyState) -> dict[str, Any]:
    """A state as JSON. Raises `TypeError` for a value that could not be read back."""
    return cast(dict[str, Any], _dumped(state)) | {"version": latest_version()}


def load_state(data: Stored, game: str = "this game") -> AnyState:
    """A stored state. A field that it lacks takes its default."""
    known = dict(upgrade(data))
    if known.pop("version", 1) != latest_version():
        raise _unreadable(game, "a state")
    try:
        state = cast(AnyState, _loaded(AnyState, known))
    except TypeError as error:
        raise _unreadable(game, "a state") from error
    if step := games.unknown_step(state):
        raise _unreadable(game, f"a step, “{step[:40]}”,")
    return state


def load_spells(data: Stored) -> tuple[Spell, ...]:
    """Only the spells of a state, open and finished, which is much quicker than all of it."""
    spells = (*data.get("spells", ()), *data.get("finished", ()))
    return tuple(_loaded(Spell, spell) for spell in spells)


def load_lore(data: Stored, ids: Container[str] | None = None) -> list[Entity]:
    """Only the lore of a state: all of it, or that with these ids."""
    stored = upgrade(data).get("entities", {}).items()
    entities = (_loaded(Entity, each) for id, each in stored if ids is None or id in ids)
    return [each for each in entities if each.is_lore]


def dump_event(event: Event) -> dict[str, Any]:
    """An event without its prompt, which may quote the player and belongs only on the page."""
    data = {"type": event.type, **event.data}
    if event.text:
        data["text"] = event.text
    if event.entry:
        data |= {"kind": event.entry.kind, "heading": event.entry.heading}
    return data


def _unreadable(game: str, what: str) -> UserError:
    return UserError(
        f"The log of {game} holds {what} that this version cannot read. Nothing has been "
        "changed: update the companion, or bring the log back from a backup."
    )


@cache
def _fields(shape: type) -> dict[str, Any]:
    return get_type_hints(shape)


@cache
def _omitted_defaults(shape: type) -> dict[str, object]:
    """For each field of a class, the value at which it is left out.

    Only an empty default is, so that a change to any other default changes no stored game.
    """
    if not is_dataclass(shape):
        raise TypeError(f"a {shape.__name__} cannot be stored in a state")
    defaults = {field.name: _default(field) for field in fields(shape)}
    return {name: _NEVER if default else default for name, default in defaults.items()}


def _default(field: Field[Any]) -> object:
    return field.default if field.default_factory is MISSING else field.default_factory()


def _dumped(value: Any) -> Any:
    if isinstance(value, _PLAIN) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, tuple):
        return [_dumped(item) for item in value]
    if isinstance(value, Mapping):
        if not all(isinstance(key, str) for key in value):
            raise TypeError("only text can be a key in a state")
        return {key: _dumped(item) for key, item in value.items()}
    shape: type = type(value)
    return {
        name: item if isinstance(item, _PLAIN) else _dumped(item)
        for name, usual in _omitted_defaults(shape).items()
        if (item := getattr(value, name)) != usual
    }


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
