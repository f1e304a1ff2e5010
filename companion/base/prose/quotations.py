"""Find where a prompt, a heading or a note may hold the player's words: quoted, or as a name."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from companion.base.prose.inline import WIKILINK, wikilink
from companion.base.prose.likeness import Phrases, Words, located_words, stem
from companion.base.prose.secret_index import AnalysedText
from companion.base.prose.spans import Span
from companion.base.prose.words import is_single, words

# The game says these of itself, whatever the player has written.
_GAME = """
ace jack queen king joker hearts diamonds clubs spades card turn spell points opens joins words
power page coin wound corruption omen discover research consort perform heal quest meet retire
brunch duel friend foe wizard goal glyph lens undone recovered draft written stays
"""
_GAME_STEMS = frozenset(map(stem, _GAME.split()))
_NAME = 4  # words, at most
_BRIDGE = 2  # small words between two that tell, as in "key of the well"
_OPENING = re.compile(r"(?:\A|[.!?…:\n])[\W_]*\Z")


def quotations(text: str) -> list[Span]:
    """What stands between curly quotes. If they do not pair, all from the first to the last."""
    found, depth, start = [], 0, 0
    for sign in re.finditer("[“”]", text):
        depth += 1 if sign[0] == "“" else -1
        if depth == 1 and sign[0] == "“":
            start = sign.end()
        elif depth == 0:
            found.append(Span("quotation", start, sign.start()))
        elif depth < 0:
            break
    if depth and "“" in text and text.find("“") < text.rfind("”"):
        return [Span("quotation", text.find("“") + 1, text.rfind("”"))]
    return found


class Mention(NamedTuple):
    """Words that could be a name: one with a capital, or two that tell and stand together."""

    span: Span
    key: Words
    capital: bool
    sure: bool  # the capital does not merely open a sentence


def mentions(text: str, start: int, end: int) -> Iterator[Mention]:
    places = located_words(text, start, end)
    last = -_BRIDGE - 2
    for at, word in enumerate(places):
        if word.kind.isdigit() or not stem(word.kind) or stem(word.kind) in _GAME_STEMS:
            continue
        first = text[word.start]
        if first.isalpha() and not first.islower() and not is_single(word.kind):
            opens = _OPENING.search(text[max(0, word.start - 12) : word.start])
            yield Mention(word, (word.kind,), True, not opens)
        if at - last <= _BRIDGE + 1:
            span = Span("mention", places[last].start, word.end)
            if not re.search(r"[.!?…:;,·。、，]", text[span.start : span.end]):
                yield Mention(
                    span, tuple(each.kind for each in places[last : at + 1]), False, False
                )
        last = at


class PromptText:
    """A prompt, a heading or a note, as the places where it may hold the player's words."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.quotations = quotations(text)

    @cached_property
    def mentions(self) -> list[Mention]:
        return list(mentions(self.text, 0, len(self.text)))

    @cached_property
    def places(self) -> list[Span]:
        return located_words(self.text, 0, len(self.text))

    @cached_property
    def words(self) -> Words:
        return tuple(words(self.text))


class NameIndex:
    """The names and short phrases in private text, each with the first entry that hides it."""

    ANYWHERE = -(2**62)  # for an entry's place: it counts in what was written earlier too

    def __init__(self) -> None:
        self._capitals: dict[Words, int] = {}
        self._runs: dict[Words, int] = {}
        self._phrases = Phrases()

    def add(self, source: AnalysedText, place: int) -> None:
        for secret in source.secrets:
            said = secret.said
            for each in mentions(source.text, said.start, said.end):
                if each.capital:
                    known = self._capitals.get(each.key, place)
                    self._capitals[each.key] = self.ANYWHERE if each.sure else min(known, place)
                else:
                    self._add_run(each.key, place)
            if said.telling - _GAME_STEMS or (len(said.words) > _NAME and not said.telling):
                self._add_run(said.words, place)
            for link in re.finditer(WIKILINK, source.text[said.start : said.end]):
                if name := tuple(words(wikilink(link[0]).target)):
                    self._add_run(name, self.ANYWHERE)

    def found_in(self, prompt_text: PromptText, place: int) -> Iterator[Mention]:
        """What may have been taken from private text. A prompt quotes only what came before it,
        so words that an answer took from its own prompt are not found there."""
        if any((word,) in self._capitals for word in prompt_text.words):
            for each in prompt_text.mentions:
                first = self._capitals.get(each.key) if each.capital else None
                if first is not None and (first < place or each.sure):
                    yield each
        for start, end in self._phrases.within(prompt_text.words):
            run, places = prompt_text.words[start:end], prompt_text.places
            if len(places) != len(prompt_text.words):
                places = [Span("", 0, len(prompt_text.text))] * len(prompt_text.words)
            named = all(prompt_text.text[each.start].isupper() for each in places[start:end])
            if self._runs[run] < place or (named and len(run) > 1):
                span = Span("mention", places[start].start, places[end - 1].end)
                yield Mention(span, run, False, False)

    def keys(self) -> set[Words]:
        """Runs of one word or two. A text that holds none of them holds nothing of this index."""
        return {run[:2] for run in (*self._capitals, *self._runs)}

    def _add_run(self, run: Words, place: int) -> None:
        self._runs[run] = min(place, self._runs.get(run, place))
        self._phrases.add(run)
