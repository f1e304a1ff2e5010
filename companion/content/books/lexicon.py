"""Load what is known of common words: their part in a phrase, and how vivid they are."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

_PARTS = ("article", "preposition", "conjunction", "pronoun", "helper")
_ELIDED = re.compile(r"^(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu)'")


@dataclass(frozen=True, eq=False)
class Language:
    parts: dict[str, str]  # the small words, each with one of _PARTS
    links: frozenset[str]
    leaning: tuple[str, ...]
    said: frozenset[str]
    dull: frozenset[str]
    vivid: frozenset[str]
    endings: frozenset[str]  # what inflection may add to a dull or vivid word
    abstract: tuple[str, ...]
    barred: re.Pattern[str]
    elides: bool
    capital_nouns: bool

    def bare(self, word: str) -> str:
        """`l'ombre` as `ombre`."""
        return _ELIDED.sub("", word) if self.elides else word

    def part(self, word: str) -> str:
        """One of _PARTS, or "" for a word with a meaning of its own."""
        if word.isalpha():
            return self.parts.get(word, "")
        word = self.bare(word)
        head, _, tail = word.replace("-", "'").partition("'")
        contracted = head in self.parts and (len(tail) <= 2 or tail in self.parts)
        return self.parts.get(word) or ("helper" if contracted or word.endswith("n't") else "")

    @cached_property
    def inflected(self) -> frozenset[str]:
        """Every word that could have a dull or vivid one among its `stems`."""
        listed = self.dull | self.vivid
        stems = listed | {word.removesuffix("e") for word in listed}
        return listed | {stem + ending for stem in stems for ending in self.endings}

    def stems(self, word: str) -> set[str]:
        cut = {word[:-n] for n in range(1, min(5, len(word) - 2)) if word[-n:] in self.endings}
        return {word, *cut, *[stem + "e" for stem in cut if len(stem) > 3]} if cut else {word}


@cache
def languages() -> tuple[Language, ...]:
    """English first, and last the stand-in for a language that has no table."""
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    everywhere = tables.pop("barred")
    return tuple(
        Language(
            parts={word: part for part in _PARTS for word in table.get(part, "").split()},
            links=frozenset(table.get("links", "").split()),
            leaning=tuple(table.get("leaning", "").split()),
            said=frozenset(table.get("said", "").split()),
            dull=frozenset(table.get("dull", "").split()),
            vivid=frozenset(table.get("vivid", "").split()),
            endings=frozenset(table.get("endings", "").split()),
            abstract=tuple(table.get("abstract", "").split()),
            barred=re.compile("|".join(f"{everywhere} {table.get('barred', '')}".split())),
            elides=table.get("elides", False),
            capital_nouns=table.get("capital_nouns", False),
        )
        for table in tables.values()
    )


@cache
def _small_words() -> tuple[frozenset[str], list[frozenset[str]]]:
    """Those of all languages together, and those of each."""
    each = [frozenset(language.parts) for language in languages()]
    return frozenset[str]().union(*each), each


def language_of(keys: list[str]) -> Language:
    """The language whose small words a page uses most."""
    used = set(keys)
    every, each = _small_words()
    counts = list(map(len, map((used & every).intersection, each)))
    best = languages()[counts.index(known := max(counts))]
    return best if known * 14 >= len(used) or len(used) < 30 else languages()[-1]
