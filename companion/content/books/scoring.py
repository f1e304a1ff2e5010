"""Score a book's words for suggestion, by NLTK's sentences, frequencies and collocations.

None of NLTK's downloadable data is used. The result is four small numbers a word (`Marks`), from
which a page ranks runs of any length.
"""

import math
import re
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from typing import NamedTuple

from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
from nltk.probability import FreqDist
from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

from companion.content.books.lexicon import Language, language_of, languages
from companion.content.books.page import FLAW, NEVER
from companion.content.books.words import HIRAGANA, UNSPACED_LETTER, WORD, key

QUIRE = 600  # collocations are found in this many pages at a time, which bounds the memory
VOCABULARY = 300_000  # past so many spellings, those seen once are forgotten, and count as rare

_ABBREVIATIONS = frozenset(
    "mr mrs ms dr st prof capt col gen lieut rev messrs mme mlle m hr viz vs т г".split()  # noqa: SIM905
)
_HIRAGANA = re.compile(f"[{HIRAGANA}]")
_PARTED = re.compile(f"({WORD.pattern})")  # splits a page into words and what lies between them
# A full stop that is not simply between a whole word and a space.
_SHORTENED = "|".join(rf"(?<=(?<![a-z]){word}\.)" for word in sorted(_ABBREVIATIONS))
_DOUBTFUL_STOP = re.compile(
    rf"""\.(?i:(?<![^\W\d_]{{2}}\.)|(?!["')]*+(?:\s++[^.]|\s*+$))|{_SHORTENED})"""
)
_PIECES = re.compile("['-]")
_NO_WORD = re.compile(r"\d|[^'-]{31}|.{46}|^(?=[ivx]{2})x{0,3}(?:ix|iv|v?i{0,3})$")
_SIGNS = re.compile(r"[&@/\\|=+<>#%$£€§©{}\ufffd]")

# What lies between a word and the next.
SPACE, LINE, COMMA, CLAUSE, SENTENCE, PARAGRAPH, GAP = range(7)
_JOIN = (0, -9, -8, -24, -70, FLAW, NEVER)
_OPENING = (0, 7, 9, 11, 12, 12, 12)
_CLOSING = (0, 4, 13, 16, 17, 17, 17)
# Inside a clause: opening on a kind of word, and opening after one.
_OPEN_ON = {"article": 2, "preposition": -4, "conjunction": -11, "pronoun": -17, "helper": -13}
_OPEN_AFTER = {"article": -3, "preposition": 2, "conjunction": 3, "pronoun": -6, "helper": -4}
_CLOSE_BEFORE = {"article": -16, "preposition": -2, "conjunction": 2, "pronoun": -14, "helper": -4}


class Sense(NamedTuple):
    part: str  # as Language.part
    worth: int
    link: bool = False  # it ties its phrase to the one before
    leaning: bool = False  # it needs the next word


_SLUR = Sense("", NEVER)


class Scored(NamedTuple):
    text: str
    marks: bytes  # four signed bytes a word
    reach: int  # the longest run that it allows
    tainted: bool  # it holds a slur


def score(pages: Sequence[str], progress: Callable[[float], None]) -> Iterator[Scored]:
    spellings: Counter[str] = Counter()  # which counts many times faster than a FreqDist
    for done, page in enumerate(pages):
        spellings.update(WORD.findall(page))
        if done % QUIRE == 0 and len(spellings) > VOCABULARY:
            spellings = Counter({word: count for word, count in spellings.items() if count > 1})
        progress(0.2 * done / len(pages))
    reader = _Reader(spellings)
    for first in range(0, len(pages), QUIRE):
        quire = pages[first : first + QUIRE]
        pieces = list(map(_PARTED.split, quire))
        keys = [list(map(reader.key, each[1::2])) for each in pieces]
        bonds = _collocations(keys)
        for done, parted in enumerate(zip(quire, pieces, keys, strict=True), first):
            yield reader.mark(*parted, bonds)
            progress(0.2 + 0.8 * done / len(pages))


def _collocations(pages: list[list[str]]) -> set[tuple[str, str]]:
    """Pairs that the book keeps together, such as `Mock Turtle`. A run should not cut them."""
    words = FreqDist()
    dict.update(words, Counter(chain.from_iterable(pages)))  # its own update goes word by word
    pairs = Counter(chain.from_iterable(map(pairwise, pages)))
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


@lru_cache(maxsize=4096)
def _pause_of_sentence(between: str) -> int:
    return max(_pause(between), SENTENCE * ("." in between))


class _Reader:
    def __init__(self, spellings: Counter[str]) -> None:
        self.spellings = spellings
        self.total = spellings.total()
        self.key = lru_cache(maxsize=100_000)(key)
        self.senses = {
            each: lru_cache(maxsize=100_000)(partial(self._sense, language=each))
            for each in languages()
        }
        parameters = PunktParameters()
        parameters.abbrev_types = set(_ABBREVIATIONS)
        self.punkt = PunktSentenceTokenizer(parameters)

    def _sense(self, spelling: str, language: Language) -> Sense:
        word = key(spelling)
        simple = word.isalpha()
        if any(map(language.barred.fullmatch, (word,) if simple else {word, *_PIECES.split(word)})):
            return _SLUR
        if (not simple or len(word) > 30 or word[0] in "ivx") and _NO_WORD.search(word):
            return Sense("", NEVER)
        seen = self.spellings.get
        lower = seen(spelling.lower(), 0)
        count = max(seen(spelling, 0), lower + seen(spelling.capitalize(), 0))
        if part := language.part(word) or self._small(word, count, language):
            return Sense(part, 0, link=word in language.links)
        named = spelling[0].isupper() and not lower and not language.capital_nouns
        worth = self._worth(language.bare(word), count, named, language)
        worth = max(worth // 2, 1) if spelling.isupper() else worth
        return Sense("", worth, leaning=word.endswith(language.leaning))

    def _small(self, word: str, count: int, language: Language) -> str:
        """The part of a small word that no list holds."""
        if UNSPACED_LETTER.match(word):
            return "pronoun" if _HIRAGANA.match(word) else ""
        frequent = language is languages()[-1] and len(word) < 5 and count > 2 + self.total / 500
        return "helper" if frequent or len(word) == 1 else ""

    def _worth(self, word: str, count: int, named: bool, language: Language) -> int:
        if word in language.said:
            return -25
        stems = language.stems(word)
        if word in language.dull or (stems & language.dull and not stems & language.vivid):
            return 3
        if "-" in word:
            stems = stems.union(*map(language.stems, word.split("-")))
        vivid = not stems.isdisjoint(language.vivid)
        # From 8 for a word that the book uses all the time to 22 for one that it uses once.
        rarity = 1 - math.log(count or 1) / math.log(max(self.total / 100, 20))
        worth = 8 + round(14 * max(rarity, 0))
        if named and (count > 7 or not vivid):
            return worth // (2 if count <= 1 else 4)
        if vivid:
            return worth + 18
        if word.endswith(language.abstract) and len(word) > 5:
            return max(worth - 9, 2)
        return worth - 5 if len(word) < 4 and not UNSPACED_LETTER.match(word) else worth

    def _pauses(self, page: str, pieces: list[str]) -> list[int]:
        """What follows each word. Where that is in doubt, Punkt says which stops end a sentence."""
        if "." in page and not _DOUBTFUL_STOP.search(page):
            pauses = list(map(_pause_of_sentence, pieces[2::2]))
            if pauses and pieces[-1].strip():
                pauses[-1] = max(pauses[-1], SENTENCE)
            return pauses
        edges = list(accumulate(map(len, pieces)))
        ends, starts = edges[1::2], edges[2::2]
        pauses = list(map(_pause, pieces[2::2]))
        for _, stop in self.punkt.span_tokenize(page) if "." in page else ():
            at = bisect_left(ends, stop) - 1
            if at >= 0 and stop <= starts[at]:
                pauses[at] = max(pauses[at], SENTENCE)
        return pauses

    def mark(
        self, page: str, pieces: list[str], keys: list[str], bonds: set[tuple[str, str]]
    ) -> Scored:
        """This is done for every word of a book, so the loops are left to `map`."""
        senses = list(map(self.senses[language_of(keys)], pieces[1::2]))
        worths = list(map(attrgetter("worth"), senses))
        unfit = [at for at, worth in enumerate(worths) if worth == NEVER] if NEVER in worths else []
        slurs = [at for at in unfit if senses[at] is _SLUR]
        for slur in slurs:  # nor is the rest of the insult wanted
            for at in range(max(slur - 6, 0), min(slur + 7, len(senses))):
                senses[at] = senses[at]._replace(worth=min(senses[at].worth, 1))
        parts = list(map(attrgetter("part"), senses))
        after = self._pauses(page, pieces)
        bound = list(map(bonds.__contains__, pairwise(keys)))
        neighbours = (["", *parts], [*parts[1:], ""], [False, *bound], [*bound, False])
        marks = b"".join(map(_marks, senses, [SENTENCE, *after], after, *neighbours))
        return Scored(page.replace("\n\n\n", "\n\n"), marks, _reach(after, unfit), bool(slurs))


def _reach(after: list[int], unfit: list[int]) -> int:
    """The most words that stand together with no gap, and with none that no run may hold."""
    steps = bytearray(after)
    for at in unfit:
        steps[at] = 255
    gap = bytes([GAP])
    return max(map(len, steps.replace(gap, b"\0\xff").split(b"\xff")))


@lru_cache(maxsize=50_000)
def _marks(
    sense: Sense, before: int, after: int, last: str, following: str, tied: bool, bound: bool
) -> bytes:
    """A word's `Marks`, from the pause, the part and any collocation on each side of it."""
    tied = tied and before == SPACE and not (last or sense.part)
    bound = bound and after == SPACE and not (sense.part or following)
    opening = _opening(sense, last, before) - 14 * (tied or sense.link)
    closing = _closing(sense, following, after) - 14 * bound
    return array("b", (sense.worth, opening, closing, _JOIN[after] + 2 * bound)).tobytes()


def _opening(sense: Sense, last: str, pause: int) -> int:
    if pause > SPACE:
        return _OPENING[pause] + (-5 if sense.part in ("conjunction", "pronoun") else 0)
    return _OPEN_ON[sense.part] if sense.part else _OPEN_AFTER.get(last, -12)


def _closing(sense: Sense, following: str, pause: int) -> int:
    if sense.part:
        return FLAW if sense.part != "pronoun" or pause < COMMA else -4
    if sense.leaning and pause <= LINE:
        return FLAW
    weak = -8 if sense.worth <= 7 else 0
    if pause > LINE:
        return _CLOSING[pause] + weak
    return _CLOSING[pause] * 2 + _CLOSE_BEFORE.get(following, -18) + weak
