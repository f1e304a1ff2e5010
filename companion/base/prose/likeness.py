"""Compare sentences by their words, to know one again after it is reworded a little."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from companion.base.prose.small_words import SMALL
from companion.base.prose.spans import Span
from companion.base.prose.words import WORD, fold, is_single, words

Words = tuple[str, ...]

_END = re.compile(
    r"(?<![.!?…])[.!?…]++[\"'”’»)*_=~]*+(?=\s)|[。！？]++[」』”=]*+"
    r"|\n(?=[ \t>]*+(?:\n|[-*+#] |\d+[.)] |```|~~~))"
)
_CLIPPED = ("don", "didn", "doesn", "isn", "wasn", "couldn", "wouldn", "hadn", "haven")


class Sentence(NamedTuple):
    start: int
    end: int
    words: Words
    telling: frozenset[str]

    @property
    def span(self) -> Span:
        return Span("sentence", self.start, self.end)


def sentence_of(said: Sequence[str], start: int = 0, end: int = 0) -> Sentence:
    return Sentence(start, end, tuple(said), telling(said))


def located_sentences(text: str) -> Iterator[Sentence]:
    at = 0
    for end in (*(found.end() for found in _END.finditer(text)), len(text)):
        part = text[at:end]
        if said := words(part):
            yield sentence_of(said, end - len(part.lstrip()), at + len(part.rstrip()))
        at = end


def located_words(text: str, start: int, end: int) -> list[Span]:
    """Each word of a stretch, folded, as the kind of its span."""
    found = (Span(fold(word[0]), *word.span()) for word in WORD.finditer(text, start, end))
    return [word for word in found if word.kind]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """A folded word less its ending; or nothing, if it tells nothing."""
    if word.isdigit() or is_single(word):
        return word
    if len(word) < 3 or word in SMALL or word in _CLIPPED:
        return ""
    if not word.isascii():
        return word[:4]
    return re.sub(r"(?<=...)(?:ing|ed|es|e|(?<!s)s)$", "", word)


def telling(said: Sequence[str]) -> frozenset[str]:
    """The stems of the words that tell. Where each character is a word, pairs of them tell."""
    stems = set(map(stem, said))
    if not "".join(stems).isascii():
        pairs = [pair for pair in pairwise(said) if all(map(is_single, pair))]
        stems = stems.difference(*pairs).union(map("".join, pairs))
    return frozenset(stems - {""})


def resembles(one: Sentence, other: Sentence, least: int = 1) -> bool:
    """Whether one holds half of what the other tells, or is mostly a part of it."""
    shared = len(one.telling & other.telling)
    if shared >= least and 2 * shared >= len(other.telling):
        return True
    if shared >= least and (shared > 1 or len(one.telling) == 1):
        return 3 * shared >= 2 * len(one.telling)
    longer = max(len(one.words), len(other.words))
    small = longer < 12 and (shared > 0 or not other.telling)
    return small and 5 * len(set(one.words) & set(other.words)) >= 3 * max(longer, 3)


def repeats(one: Sentence, other: Sentence) -> bool:
    """Whether one is the other but for a word or so. Chance does not bring that about."""
    size, shared = len(other.telling), len(one.telling & other.telling)
    close = size >= 3 and shared >= size - slack(other)
    return close and len(one.telling) - shared <= max(1, size // 3)


def slack(sentence: Sentence) -> int:
    """How many of its telling words a repetition of it may lack."""
    return (len(sentence.telling) + 2) // 6


class Phrases:
    """Runs of words, to be found whole in longer ones."""

    def __init__(self) -> None:
        self._runs: set[Words] = set()
        self._lengths: dict[Words, set[int]] = {}  # by a run's first two words, or its only one

    def add(self, run: Words) -> None:
        self._runs.add(run)
        self._lengths.setdefault(run[:2], set()).add(len(run))

    def within(self, said: Words) -> Iterator[tuple[int, int]]:
        for at in range(len(said) if self._runs else 0):
            for opening in {said[at : at + 1], said[at : at + 2]} & self._lengths.keys():
                for length in self._lengths[opening]:
                    if at + length <= len(said) and said[at : at + length] in self._runs:
                        yield at, at + length


def line_of(runs: Iterable[Sequence[str]]) -> str:
    """Runs of words as one text, in which `line_of([run])` finds a run that lies within one."""
    return "|".join(f" {' '.join(run)} " for run in runs)
