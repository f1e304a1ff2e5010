"""Rulesets: the bundled ones, and a player's own file laid over one of them."""

from dataclasses import fields
from typing import Any

from pydantic import TypeAdapter, ValidationError

from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import slug
from companion.base.toml import faults, read_toml, suggest
from companion.rules.ruleset import Ruleset

BUNDLED = ("standard", "gentle", "long-study", "harsh", "one-evening")

_KEYS = [field.name for field in fields(Ruleset)]
_RANGES = {
    "coin": (0, 99),
    "wound_limit": (1, 99),
    "corruption_limit": (1, 99),
    "last_omen": (1, 99),
    "open_spells": (1, 12),
    "story_open_spells": (1, 12),
    "faces_to_win": (1, 3),
    **{key: (0, 99) for key in _KEYS if key.endswith("_cost")},
}


def load_ruleset(name_or_file: str) -> Ruleset:
    """A file need hold only what differs from its `base`, which is `standard` unless it says."""
    if (name := slug(name_or_file)) in BUNDLED and not set("./\\~") & set(name_or_file):
        return _checked(_bundled(name), name)
    path = paths.expanded(name_or_file)
    if not path.is_file():
        raise UserError(
            f"There is no ruleset or file called {name_or_file!r}. {suggest(name_or_file, BUNDLED)}"
        )
    own = read_toml(path)
    if "open_spells" in own:
        own.setdefault("story_open_spells", own["open_spells"])
    base = slug(str(own.pop("base", "standard")), "")
    if base not in BUNDLED:
        raise UserError(
            f"{path}: there is no ruleset {base!r} to build on. {suggest(base, BUNDLED)}"
        )
    return _checked(_bundled(base) | {"name": path.stem, "description": ""} | own, str(path))


def _bundled(name: str) -> dict[str, Any]:
    """Each is laid over `standard`."""
    own = read_toml(paths.bundled("prompts") / "rulesets" / f"{name}.toml")
    return own if name == "standard" else _bundled("standard") | own


def _checked(data: dict[str, Any], where: str) -> Ruleset:
    for key in data:
        if key not in _KEYS:
            raise UserError(f"{where}: `{key}` is an unknown key. {suggest(key, [*_KEYS, 'base'])}")
        if key in _RANGES and isinstance(data[key], bool):
            raise UserError(f"{where}: `{key}` is not right: it should be a whole number.")
    try:
        ruleset = TypeAdapter(Ruleset).validate_python(data)
    except ValidationError as error:
        raise UserError(f"{where}: {' '.join(faults(error, _KEYS))}") from error
    for key, (least, most) in _RANGES.items():
        if not least <= getattr(ruleset, key) <= most:
            raise UserError(
                f"{where}: `{key}` is out of range. Give a number from {least} to {most}."
            )
    return ruleset
