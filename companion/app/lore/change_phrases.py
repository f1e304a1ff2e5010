"""Read `change_phrases.toml`: how a diary says that someone has died, or something is lost."""

import re
import tomllib
from collections.abc import Callable, Iterator
from functools import cache, partial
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
    return _compiled(by_condition)


@cache
def cues(kind: str) -> list[ChangePhrase]:
    """As `phrases`, for words that need no name beside them."""
    return _compiled(_file()["cues"].get(kind, {}))


@cache
def introductions() -> list[ChangePhrase]:
    """As `phrases`, for how a person already stands when they are first named."""
    return _compiled(_file()["introductions"])


def _compiled(by_condition: dict[str, dict[str, str]]) -> list[ChangePhrase]:
    return [
        ChangePhrase(condition, re.compile(_with_parts(pattern), re.IGNORECASE), example)
        for condition, patterns in by_condition.items()
        for example, pattern in patterns.items()
    ]


@cache
def guard(
    name: Literal["unreal", "figurative", "taken_back", "frame", "still_about", "not_today"],
) -> re.Pattern[str]:
    return re.compile(_file()["guards"][name], re.IGNORECASE)


@cache
def sign(condition: str) -> re.Pattern[str] | None:
    """What finds any word that hints at a condition."""
    words = _file()["signs"].get(condition)
    return re.compile(rf"(?<!\w)(?:{_with_parts(words)})(?!\w)", re.IGNORECASE) if words else None


def compilers() -> Iterator[Callable[[], object]]:
    """Functions that between them compile the patterns, which takes longer than a move should."""
    for kind in _file()["phrases"]:
        yield from (partial(phrases, kind), partial(cues, kind))
    yield from (partial(sign, condition) for condition in _file()["signs"])
    yield from (partial(guard, name) for name in _file()["guards"])


def in_the_past(sentence: str) -> str:
    """A marked sentence with each telling verb that follows a subject put in the past tense."""
    return _present().sub(lambda verb: _file()["past"][verb[1]], sentence)


@cache
def _present() -> re.Pattern[str]:
    subject = _file()["parts"]["after_a_subject"]
    return re.compile(rf"{subject}({'|'.join(_file()['past'])})(?:e?s)?\b")


def _with_parts(pattern: str) -> str:
    return re.sub(r"<([a-z_]+)>", lambda part: _with_parts(_file()["parts"][part[1]]), pattern)


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("change_phrases.toml").read_text("utf-8"))
