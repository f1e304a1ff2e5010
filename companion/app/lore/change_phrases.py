"""Read `change_phrases.toml`: how a diary says that someone has died, or something is lost."""

import re
import tomllib
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from importlib.resources import files
from typing import Any, Literal, NamedTuple

Guard = Literal[
    "unreal", "figurative", "taken_back", "found_again", "frame", "still_about", "not_today"
]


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
def guard(name: Guard) -> re.Pattern[str]:
    return re.compile(_file()["guards"][name], re.IGNORECASE)


@cache
def sign(condition: str) -> re.Pattern[str] | None:
    """What finds any word that hints at a condition."""
    words = _file()["signs"].get(condition)
    whole = r"(?!\w)(?!(?<=§0)'s\b)"  # `holding Nan's hand` is not holding Nan
    return re.compile(rf"(?<!\w)(?:{_with_parts(words)}){whole}", re.IGNORECASE) if words else None


def compilers() -> Iterator[Callable[[], object]]:
    """Functions that between them compile the patterns, which takes longer than a move should."""
    for kind in _file()["phrases"]:
        yield from (partial(phrases, kind), partial(cues, kind))
    yield from (partial(sign, condition) for condition in _file()["signs"])
    yield from (partial(guard, name) for name in _file()["guards"])


def in_the_past(sentence: str) -> str:
    """A marked sentence with each verb that could tell of a change put in the past tense."""
    verbs = _file()["parts"]["where_a_verb_is"] + r"[a-z]+\b(?!')"
    return re.sub(verbs, lambda verb: _past_of(verb[0]), sentence)


@lru_cache(maxsize=4096)
def _past_of(word: str) -> str:
    """`seized` for `seize` or `seizes`. A word that gives no verb of the phrases is unchanged."""
    if word in _file()["past"].values():  # or `fell` would become `felled`
        return word
    for stem in (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)):
        if stem in _file()["past"]:
            return str(_file()["past"][stem])
        endings = (f"{stem}ed", f"{stem}d", f"{stem}{stem[-1:]}ed", re.sub("y$", "ied", stem))
        if len(stem) > 2 and (pasts := _regular_pasts().intersection(endings)):
            return min(pasts)
    return word


@cache
def _regular_pasts() -> frozenset[str]:
    tables = (table for part in ("phrases", "cues") for table in _file()[part].values())
    patterns = (each for table in tables for some in table.values() for each in some.values())
    return frozenset(re.findall(r"[a-z]{2,}ed\b", " ".join(patterns).replace(r"\b", " ")))


def _with_parts(pattern: str) -> str:
    return re.sub(r"<([a-z_]+)>", lambda part: _with_parts(_file()["parts"][part[1]]), pattern)


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("change_phrases.toml").read_text("utf-8"))
