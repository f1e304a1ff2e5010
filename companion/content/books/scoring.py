"""The one reading of a book: NLTK finds its sentences, frequencies and collocations.

None of NLTK's downloadable data is used. The result is four small numbers a word (`Marks`), from
which a page ranks runs of any length.
"""

import math
import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
from nltk.probability import FreqDist
from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

from companion.content.books.lexicon import Language, language_of, languages
from companion.content.books.page import FLAW, NEVER
from companion.content.books.words import HIRAGANA, UNSPACED, WORD, key

QUIRE = 600  # collocations are found in this many pages at a time, which bounds the memory

_ABBREVIATIONS = "mr mrs ms dr st prof capt col gen lieut rev messrs mme mlle m hr viz vs т г"
_UNSPACED = re.compile(f"[{UNSPACED}]")
_HIRAGANA = re.compile(f"[{HIRAGANA}]")
_NO_WORD = re.compile(r"\d|[^'-]{31}|.{46}|^(?=[ivx]{2})x{0,3}(?:ix|iv|v?i{0,3})$")
_SIGNS = re.compile(r"[&@/\\|=+<>#%$£€§©{}\ufffd]")

# What lies between a word and the next.
SPACE, LINE, COMMA, CLAUSE, SENTENCE, PARAGRAPH, GAP = range(7)
_JOIN = (0, -9, -8, -24, -70, FLAW, NEVER)
_OPENING = (0, 7, 9, 11, 12, 12, 12)
_CLOSING = (0, 4, 13, 16, 17, 17, 17)
# Inside a clause: opening on a kind of word, and opening after one.
_OPEN_ON = {"article": 5, "preposition": 0, "conjunction": -8, "pronoun": -14, "helper": -10}
_OPEN_AFTER = {"article": -3, "preposition": 2, "conjunction": 3, "pronoun": -6, "helper": -4}
_CLOSE_BEFORE = {"article": -16, "preposition": -2, "conjunction": 2, "pronoun": -14, "helper": -4}


class Sense(NamedTuple):
    part: str  # as Language.part
    worth: int
    slur: bool = False


class Scored(NamedTuple):
    text: str
    marks: bytes  # four signed bytes a word
    reach: int  # the longest run that it allows
    tainted: bool  # it holds a slur


def score(pages: Sequence[str], progress: Callable[[float], None]) -> Iterator[Scored]:
    spellings = FreqDist()
    for done, page in enumerate(pages):
        spellings.update(WORD.findall(page))
        progress(0.2 * done / len(pages))
    reader = _Reader(spellings)
    for first in range(0, len(pages), QUIRE):
        quire = pages[first : first + QUIRE]
        keys = [list(map(reader.key, WORD.findall(page))) for page in quire]
        bonds = _collocations(keys)
        for done, (page, its_keys) in enumerate(zip(quire, keys, strict=True), first):
            yield reader.mark(page, its_keys, bonds)
            progress(0.2 + 0.8 * done / len(pages))


def _collocations(pages: list[list[str]]) -> set[tuple[str, str]]:
    """Pairs that the book keeps together, such as `Mock Turtle`. A run should not cut them."""
    words, pairs = FreqDist(), FreqDist()
    for keys in pages:
        words.update(keys)
        pairs.update(pairwise(keys))
    finder = BigramCollocationFinder(words, FreqDist({p: n for p, n in pairs.items() if n > 2}))
    return set(finder.above_score(BigramAssocMeasures.pmi, 5))


@lru_cache(maxsize=4096)
def _pause(between: str) -> int:
    if "\n\n\n" in between or _SIGNS.search(between):
        return GAP
    if "\n\n" in between:
        return PARAGRAPH
    for signs, pause in (("。！？!?…", SENTENCE), (';:—–()[]"“”«»„「」『』；：﹔', CLAUSE)):
        if any(sign in between for sign in signs):
            return pause
    if "-" in between or (len(between) > 2 and any(sign in between for sign in "'‘’")):
        return CLAUSE
    if any(sign in between for sign in ",，、"):
        return COMMA
    return LINE if "\n" in between else SPACE


class _Reader:
    def __init__(self, spellings: FreqDist) -> None:
        self.spellings = spellings
        self.total = spellings.N()
        self.key = lru_cache(maxsize=100_000)(key)
        self.sense = lru_cache(maxsize=100_000)(self._sense)
        parameters = PunktParameters()
        parameters.abbrev_types = set(_ABBREVIATIONS.split())
        self.punkt = PunktSentenceTokenizer(parameters)

    def _sense(self, spelling: str, language: Language) -> Sense:
        word = key(spelling)
        pieces = re.split("['-]", word)
        if any(language.barred.fullmatch(piece) for piece in (word, *pieces)):
            return Sense("", NEVER, slur=True)
        if _NO_WORD.search(word):
            return Sense("", NEVER)
        lower = self.spellings[spelling.lower()]
        capital = self.spellings[spelling.capitalize()]
        count = max(self.spellings[spelling], lower + capital if spelling.isascii() else lower)
        unspaced = bool(_UNSPACED.match(word))
        if part := language.part(word):
            return Sense(part, 0)
        if _HIRAGANA.match(word):
            return Sense("pronoun", 0)
        if len(word) == 1 and not unspaced:
            return Sense("helper", 0)
        if language is languages()[-1] and len(word) < 5 and count > 2 + self.total / 500:
            return Sense("helper", 0)

        word = language.bare(word)
        stems = language.stems(word)
        vivid = stems.union(*map(language.stems, pieces)) if len(pieces) > 1 else stems
        if word in language.said:
            return Sense("", -25)
        if word in language.dull or (stems & language.dull and not stems & language.vivid):
            return Sense("", 3)
        # From 8 for a word that the book uses all the time to 22 for one that it uses once.
        rarity = 1 - math.log(count) / math.log(max(self.total / 100, 20))
        worth = 8 + round(14 * max(rarity, 0))
        named = spelling[0].isupper() and not lower and not language.capital_nouns
        if named and (count > 7 or not vivid & language.vivid):
            worth //= 2 if count == 1 else 4
        elif vivid & language.vivid:
            worth += 18
        elif word.endswith(language.abstract) and len(word) > 5:
            worth -= 9
        elif len(word) < 4 and not unspaced:
            worth -= 5
        if spelling.isupper():
            worth //= 2
        return Sense("", max(worth, 2))

    def _pauses(self, page: str, spans: list[tuple[int, int]]) -> list[int]:
        """What follows each word."""
        stops = [end for _, end in self.punkt.span_tokenize(page)] if "." in page else []
        pauses = []
        for (_, end), (start, _) in pairwise([*spans, (len(page), 0)]):
            between = page[end:start]
            pause = SPACE if between == " " else _pause(between)
            if "." in between and any(end < stop <= start for stop in stops):
                pause = max(pause, SENTENCE)
            pauses.append(pause)
        return pauses

    def mark(self, page: str, keys: list[str], bonds: set[tuple[str, str]]) -> Scored:
        found = list(WORD.finditer(page))
        language = language_of(keys)
        senses = [self.sense(word[0], language) for word in found]
        pauses = self._pauses(page, [word.span() for word in found])
        slurs = [at for at, sense in enumerate(senses) if sense.slur]

        marks = array("b")
        reach = stretch = 0
        before, last, tied = SENTENCE, Sense("", 0), False
        for at, (sense, after) in enumerate(zip(senses, pauses, strict=True)):
            final = at + 1 == len(senses)
            following = sense if final else senses[at + 1]
            bound = (
                after == SPACE
                and not (final or sense.part or following.part)
                and (keys[at], keys[at + 1]) in bonds
            )
            worth = sense.worth
            if slurs and worth > 0 and any(abs(at - slur) <= 6 for slur in slurs):
                worth = 1  # nor is the rest of the insult wanted
            opening = _opening(sense, last, before) - 14 * (tied or keys[at] in language.links)
            closing = _closing(sense, following, after) - 14 * bound
            if after <= LINE and keys[at].endswith(language.leaning) and not final:
                closing = FLAW
            marks.extend((worth, opening, closing, _JOIN[after] + 2 * bound))
            stretch = 0 if worth == NEVER else 1 if before == GAP else stretch + 1
            reach = max(reach, stretch)
            before, last, tied = after, sense, bound
        return Scored(page.replace("\n\n\n", "\n\n"), marks.tobytes(), reach, bool(slurs))


def _opening(sense: Sense, last: Sense, pause: int) -> int:
    if pause > SPACE:
        return _OPENING[pause] + (-5 if sense.part in ("conjunction", "pronoun") else 0)
    if sense.part:
        return _OPEN_ON[sense.part] - 3
    return _OPEN_AFTER.get(last.part, -12)


def _closing(sense: Sense, following: Sense, pause: int) -> int:
    if sense.part:
        return FLAW if sense.part != "pronoun" or pause < COMMA else -4
    weak = -8 if sense.worth <= 7 else 0
    if pause > LINE:
        return _CLOSING[pause] + weak
    return _CLOSING[pause] * 2 + _CLOSE_BEFORE.get(following.part, -18) + weak
