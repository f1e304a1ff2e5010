"""Index what some texts hide, and find it again in other text: copied, reworded or quoted."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from companion.base.prose import parse, public
from companion.base.prose.inline import MUSE
from companion.base.prose.likeness import (
    Phrases,
    Sentence,
    Words,
    line_of,
    located_sentences,
    located_words,
    repeats,
    resembles,
    sentence_of,
    slack,
)
from companion.base.prose.spans import Span, blanked
from companion.base.prose.words import words

_CANDIDATES = 300  # compared with one sentence; those that share its rarest words come first
_BY_CHANCE = 4  # fewer words than this may stand in two entries and mean nothing
_LONG = 7  # and so may fewer than this from the middle of a sentence


class Secret(NamedTuple):
    """A private sentence, or the private part of one."""

    said: Sentence
    whole: Sentence  # the sentence that it lies in
    source: "AnalysedText"


class AnalysedText:
    """One text, with its public sentences and its secrets."""

    def __init__(self, text: str) -> None:
        self.text, self.prose = text, parse(text)

    @cached_property
    def muse_lines(self) -> list[Span]:
        lines = re.finditer(MUSE, blanked(self.text, self.prose.private))
        return [Span("muse", *line.span()) for line in lines] if "Muse:" in self.text else []

    @cached_property
    def sentences(self) -> list[Sentence]:
        """The player's own public ones, at their places in the text."""
        return list(located_sentences(blanked(self.text, (*self.prose.private, *self.muse_lines))))

    @cached_property
    def telling(self) -> frozenset[str]:
        return frozenset().union(*(each.telling for each in self.sentences))

    @cached_property
    def secrets(self) -> list[Secret]:
        spans, at, found = self.prose.private, 0, []
        for whole in located_sentences(self.text.replace("%%", "  ")) if spans else ():
            while at < len(spans) and spans[at].end <= whole.start:
                at += 1
            for index in range(at, len(spans)):
                start, end = max(spans[index].start, whole.start), min(spans[index].end, whole.end)
                if start >= end:
                    break
                if said := words(self.text[start:end]):
                    found.append(Secret(sentence_of(said, start, end), whole, self))
        return found

    @cached_property
    def line(self) -> str:
        """Its public words as they were typed, and as a prompt would quote them."""
        typed = [word for each in self.sentences for word in each.words]
        linked = "[" in self.text or "`" in self.text
        return line_of([typed, words(self.prose.story)] if linked else [typed])

    @cached_property
    def whole_line(self) -> str:
        return line_of([words(self.text)])

    def spells(self, name: str) -> bool:
        """Whether a public sentence has this name, with its capital."""
        first = name.split()[0]
        said = (self.text[each.start : each.end] for each in self.sentences)
        return any(first in text or first.upper() in text for text in map(public, said))

    def shows(self, sentence: Sentence) -> bool:
        return sentence.words in self._shown

    def is_rest_of(self, whole: Sentence, sentence: Sentence) -> bool:
        """Whether a sentence is what this text shows of one that it partly hides."""
        return self.shows(sentence) and any(
            each.words == sentence.words and each.start < whole.end and whole.start < each.end
            for each in self.sentences
        )

    def cuts_in(self, other: "AnalysedText", *, stale: bool) -> Iterator[Span]:
        """What another version of the same entry must lose, for what this one hides.

        A `stale` version may be from before the hiding, so any likeness at all counts against it.
        """
        for sentence in other.sentences if self.secrets else ():
            if self.shows(sentence):
                continue
            runs = list(self._phrases.within(sentence.words))
            if runs and (places := self._places(other, sentence, runs)):
                yield from places
            elif runs or self._like(sentence, stale):
                yield sentence.span

    def _places(
        self, other: "AnalysedText", sentence: Sentence, runs: list[tuple[int, int]]
    ) -> list[Span]:
        """Where secrets lie in a sentence, if without them it is one that this text shows."""
        hidden = {at for start, end in runs for at in range(start, end)}
        rest = tuple(word for at, word in enumerate(sentence.words) if at not in hidden)
        places = located_words(other.text, sentence.start, sentence.end)
        if rest not in self._shown or len(places) != len(sentence.words):
            return []
        return [Span("secret", places[start].start, places[end - 1].end) for start, end in runs]

    def _like(self, sentence: Sentence, stale: bool) -> bool:
        new = sentence.telling - self.telling
        if stale and new and (self._index.tells(new) or self._index.around(sentence)):
            return True
        return bool(new or not sentence.telling or stale) and self._index.like(sentence)

    @cached_property
    def _shown(self) -> set[Words]:
        return {each.words for each in self.sentences}

    @cached_property
    def _phrases(self) -> Phrases:
        phrases = Phrases()
        for secret in self.secrets:
            if secret.said.telling or len(secret.said.words) > 1:
                phrases.add(secret.said.words)
        return phrases

    @cached_property
    def _index(self) -> "SecretIndex":
        index = SecretIndex()
        index.add(self)
        return index


class SecretIndex:
    """The secrets of many texts."""

    def __init__(self) -> None:
        self.secrets: list[Secret] = []
        self.sources: list[AnalysedText] = []
        self._by_word: dict[str, list[Secret]] = {}  # by each telling word of the whole sentence
        self._private: set[str] = set()
        self._phrases = Phrases()

    def add(self, source: AnalysedText) -> None:
        self.sources.append(source)
        self.secrets += source.secrets
        last = None
        for secret in source.secrets:
            said, whole, _ = secret
            self._private |= said.telling
            keys = said.telling if whole is last else said.telling | whole.telling
            for word in keys if said.telling else (*keys, ""):
                self._by_word.setdefault(word, []).append(secret)
            for run, least in ((said, _LONG), (whole, _BY_CHANCE)):
                if run is not last and run.telling and len(run.words) >= least:
                    self._phrases.add(run.words)
            last = whole

    def tells(self, telling: frozenset[str]) -> frozenset[str]:
        """Which of these words stand in private text."""
        return telling & self._private

    def like(self, sentence: Sentence, least: int = 1) -> bool:
        """Whether a sentence resembles a secret, by at least so many telling words."""
        return any(
            resembles(sentence, each.said, least) and not each.source.shows(sentence)
            for each in self._near(sentence)
        )

    def around(self, sentence: Sentence, least: int = 1) -> bool:
        """Whether it resembles a sentence of which only a part is private."""
        return any(
            each.said.words != each.whole.words
            and resembles(sentence, each.whole, least)
            and not sentence.telling <= each.source.telling
            for each in self._near(sentence)
        )

    def repeated(self, sentence: Sentence) -> bool:
        """Whether it says a private sentence again, so closely that it must be a copy."""
        if any(self._phrases.within(sentence.words)):
            return True
        return bool(self.tells(sentence.telling)) and any(
            repeats(sentence, each.said) or _repeats_whole(sentence, each)
            for each in self._near(sentence)
        )

    def may_be_repeated(self, telling: frozenset[str]) -> bool:
        """A quick test of a whole text, for an index of few secrets."""
        return any(
            len(each.said.telling - telling) <= slack(each.said)
            for each in self.secrets
            if each.whole.telling
        )

    def holds(self, said: Words) -> bool:
        """Whether these words stand together in a text that hides some of them."""
        run = line_of([said])
        holding = (each for each in self.sources if run in each.whole_line)
        return any(
            run not in each.line or run in line_of(secret.said.words for secret in each.secrets)
            for each in holding
        )

    def _near(self, sentence: Sentence) -> Iterator[Secret]:
        lists = sorted((self._by_word.get(word, ()) for word in sentence.telling), key=len)
        return islice(chain(*lists, self._by_word.get("", ())), _CANDIDATES)


def _repeats_whole(sentence: Sentence, secret: Secret) -> bool:
    """Whether it repeats a sentence of which only a part is private, with that part in it."""
    said, whole, source = secret
    holds = bool(said.telling) and len(said.telling - sentence.telling) <= slack(said)
    return holds and repeats(sentence, whole) and not source.is_rest_of(whole, sentence)
