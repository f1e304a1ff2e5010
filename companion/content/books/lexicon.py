"""Load what is known of common words: their part in a phrase, and how vivid they are."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from companion.base.language import language_of

UNKNOWN = "und"  # the code of the table that stands in for any language that has none

_SHORT_PAGE = 30  # words
_WORDS_PER_COMMON_WORD = 14  # with fewer of a language's common words, a page is not in it
_PARTS = ("article", "preposition", "conjunction", "pronoun", "helper")
_ELIDED = re.compile(r"^(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu)'")


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The word lists of one language."""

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
def lexicons() -> dict[str, Lexicon]:
    """By the code of their language."""
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    barred_everywhere = tables.pop("barred")
    return {
        code: Lexicon(
            parts={word: part for part in _PARTS for word in table.get(part, "").split()},
            links=frozenset(table.get("links", "").split()),
            leaning=tuple(table.get("leaning", "").split()),
            said=frozenset(table.get("said", "").split()),
            dull=frozenset(table.get("dull", "").split()),
            vivid=frozenset(table.get("vivid", "").split()),
            endings=frozenset(table.get("endings", "").split()),
            abstract=tuple(table.get("abstract", "").split()),
            barred=re.compile("|".join(f"{barred_everywhere} {table.get('barred', '')}".split())),
            elides=table.get("elides", False),
            capital_nouns=table.get("capital_nouns", False),
        )
        for code, table in tables.items()
    }


def lexicon_for(page: str, word_count: int) -> Lexicon:
    """That of the page's language. A page too short to tell by is taken for English."""
    expected = "en" if word_count < _SHORT_PAGE else UNKNOWN
    language = language_of(page, expected, lead=max(word_count // _WORDS_PER_COMMON_WORD, 1))
    return lexicons().get(language, lexicons()[UNKNOWN])
