"""An idea for a spell, and what both ways of making one start from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from companion.muse.text import keywords, model_prompts
from companion.muse.text.model_prompts import cut

COUNT = 3  # ideas in one answer


@dataclass(frozen=True)
class Idea:
    name: str
    effect: str
    nature: str = ""  # a spell's nature, such as `mends`; empty in a language model's idea


def public_words(power: Sequence[str]) -> str:
    return cut(" ".join(power), 120)


def telling_words(power: Sequence[str]) -> list[str]:
    """The words of power that carry meaning; or all of them, if none does."""
    words = public_words(power)
    return keywords.content_words(words) or words.lower().split()


def lens_phrases(lens: str) -> dict[str, Any]:
    """A value's table in lenses.toml, or the one for values that players make up."""
    lenses, value = model_prompts.table("lenses"), cut(lens, 30).lower()
    name = value.replace("humor", "humour")
    if name != "other" and (found := lenses.get(name) or lenses.get(f"{name}s")):
        return dict(found)
    other = lenses["other"]
    phrases = {key: text.format(value=value) for key, text in other.items() if key != "purposes"}
    return phrases | {"purposes": [text.format(value=value) for text in other["purposes"]]}
