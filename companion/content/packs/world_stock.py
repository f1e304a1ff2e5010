"""What is rolled for a world of the player's own, and what its `location.toml` may leave out."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from companion.base import paths
from companion.base.toml import read_toml
from companion.rules.engine.grammar import addressed
from companion.rules.packs.storylet import VOICES, WORLD_FACTS
from companion.rules.wizard import LINE_LIMIT

_PRONOUNS = re.compile(
    r"(.+?)\s*\(((?:he|she|it|they)(?:[/,][^()]*)?|[a-z]{1,5}(?:/[a-z]{1,8})+)\)", re.IGNORECASE
)


@cache
def _stock() -> dict[str, Any]:
    return read_toml(paths.bundled("prompts") / "worlds" / "stock.toml")


def of_voice(voice: str) -> Mapping[str, Any]:
    """Its `about` and `acts`, and a list of answers to each question."""
    found: Mapping[str, Any] = _stock()["voice"][voice]
    return found


def goal_ids() -> list[str]:
    """Those of the goals that every world offers, for which a shared prompt may be written."""
    return [goal["id"] for goal in _stock()["goal"]]


def name_and_pronouns(typed: str) -> tuple[str, str]:
    """`the Captain (she/her)` as its two parts. Other brackets are a part of the name."""
    found = _PRONOUNS.fullmatch(typed)
    return (found[1], found[2].lower()) if found else (typed, "")


def _voice(manifest: Mapping[str, Any]) -> str:
    return str(manifest.get("voice", "")).strip().lower()


def is_world(manifest: Mapping[str, Any]) -> bool:
    """Whether a location says enough of itself to be played on the shared prompts alone."""
    texts = (manifest.get(key) for key in ("name", "threat", *WORLD_FACTS))
    return _voice(manifest) in VOICES and all(isinstance(x, str) and x for x in texts)


def completed(manifest: Mapping[str, Any]) -> dict[str, Any]:
    """A world's manifest, with our acts, goals, people and brunch where it has none."""
    names = {
        key: addressed(name_and_pronouns(manifest[key])[0], "our")
        for key in ("name", "threat", *WORLD_FACTS)
    }
    goals = [
        goal | {"text": goal["text"].format_map(names)[:LINE_LIMIT]} for goal in _stock()["goal"]
    ]
    usual = {key: each for key, each in _stock().items() if key != "voice"}
    return {**usual, "acts": of_voice(_voice(manifest))["acts"], "goal": goals, **manifest}
