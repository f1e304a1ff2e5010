"""Read `change_phrases.toml`: how a diary says that someone has died, or something is lost."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple


class ChangePhrase(NamedTuple):
    condition: str
    pattern: re.Pattern[str]
    example: str


@cache
def phrases(kind: str) -> list[ChangePhrase]:
    """Those for one kind of lore. Of lore of no known kind, only a death is looked for."""
    tables = _file()["phrases"]
    by_condition = {"dead": tables["person"]["dead"]} if kind == "other" else tables.get(kind, {})
    return [
        ChangePhrase(condition, re.compile(_with_parts(pattern), re.IGNORECASE), example)
        for condition, patterns in by_condition.items()
        for example, pattern in patterns.items()
    ]


@cache
def guard(name: Literal["unreal", "figurative", "taken_back"]) -> re.Pattern[str]:
    return re.compile(_file()["guards"][name], re.IGNORECASE)


def _with_parts(pattern: str) -> str:
    return re.sub(r"<([a-z_]+)>", lambda part: _with_parts(_file()["parts"][part[1]]), pattern)


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("change_phrases.toml").read_text("utf-8"))
