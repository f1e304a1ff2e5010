"""Score a book's words for suggestion, by their frequencies and NLTK's sentences and collocations.

None of NLTK's downloadable data is used. The result is four small numbers a word (`Marks`), from
which a page ranks runs of any length.
"""

import math
import re
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import accumulate, chain, pairwise
from operator import itemgetter
from typing import NamedTuple

from nltk.metrics.association import BigramAssocMeasures
from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

from companion.content.books.lexicon import UNKNOWN, Lexicon, lexicon_for, lexicons
from companion.content.books.page import FLAW, NEVER
from companion.content.books.words import HIRAGANA, UNSPACED_LETTER, WORD, key

BATCH = 600  # collocations are found in this many pages at a time, which bounds the memory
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


@dataclass(frozen=True, eq=False)
class Role:
    """How a word stands to its neighbours. There are few, and `_role` makes each only once."""

    part: str  # as Lexicon.part
    link: bool = False  # it ties its phrase to the one before
    leaning: bool = False  # it needs the next word
    weak: bool = False  # it is worth too little to end on


_role = cache(Role)
_EDGE, _UNFIT, _SLUR = Role(""), Role("", weak=True), Role("", weak=True)
_WEAK = 7
Weighed = tuple[int, Role]  # a word's worth, and its role


class Scored(NamedTuple):
    text: str
    marks: bytes  # four signed bytes a word
    reach: int  # the longest run that it allows
    tainted: bool  # it holds a slur


def score(pages: Sequence[str], progress: Callable[[float], None]) -> Iterator[Scored]:
    """Score every word of a book's pages. `progress` is told the fraction done."""
    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS)
    punkt = PunktSentenceTokenizer(parameters)
    spellings: Counter[str] = Counter()  # which counts many times faster than a FreqDist
    spaced, pauses = [], []  # a page's words as one string, which takes far less memory
    for done, page in enumerate(pages):
        pieces = _PARTED.split(page)
        spellings.update(found := pieces[1::2])
        spaced.append(" ".join(found))
        pauses.append(_pauses(page, pieces, punkt))
        if done % BATCH == 0 and len(spellings) > VOCABULARY:
            spellings = Counter({word: count for word, count in spellings.items() if count > 1})
        progress(0.3 * done / len(pages))
    reader = _WordScorer(spellings)
    for first in range(0, len(pages), BATCH):
        words = list(map(str.split, spaced[first : first + BATCH]))
        keys = [list(map(reader.key, each)) for each in words]
        bonds = _collocations(keys)
        for done, parted in enumerate(zip(words, keys, strict=True), first):
            yield reader.mark(pages[done], pauses[done], *parted, bonds)
            progress(0.3 + 0.7 * done / len(pages))
        reader.forget()


def _collocations(pages: list[list[str]]) -> set[tuple[str, str]]:
    """Pairs that the book keeps together, such as `Mock Turtle`. A run should not cut them."""
    words = Counter(chain.from_iterable(pages))
    pairs = Counter(chain.from_iterable(map(pairwise, pages)))
    total, pmi = words.total(), BigramAssocMeasures.pmi
    return {
        pair
        for pair, count in pairs.items()
        if count > 2 and pmi(count, (words[pair[0]], words[pair[1]]), total) > 5
    }


def _pauses(page: str, pieces: list[str], punkt: PunktSentenceTokenizer) -> bytearray:
    """What follows each word. Where that is in doubt, Punkt says which stops end a sentence."""
    if "." in page and not _DOUBTFUL_STOP.search(page):
        pauses = bytearray(map(_pause_of_sentence, pieces[2::2]))
        if pauses and pieces[-1].strip():
            pauses[-1] = max(pauses[-1], SENTENCE)
        return pauses
    edges = list(accumulate(map(len, pieces)))
    ends, starts = edges[1::2], edges[2::2]
    pauses = bytearray(map(_pause, pieces[2::2]))
    for _, stop in punkt.span_tokenize(page) if "." in page else ():
        at = bisect_left(ends, stop) - 1
        if at >= 0 and stop <= starts[at]:
            pauses[at] = max(pauses[at], SENTENCE)
    return pauses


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
    return max(_pause(between), SENTENCE) if "." in between else _pause(between)


class _WordScorer:
    """Scores the words of one book, given how often each spelling occurs in it."""

    def __init__(self, spellings: Counter[str]) -> None:
        self.spellings = spellings
        self.total = spellings.total()
        self.commonest = math.log(max(self.total / 100, 20))
        self.key = cache(key)
        self.senses = {each: cache(partial(self._weigh, each)) for each in lexicons().values()}

    def forget(self) -> None:
        """Empty the caches if they are large.

        One with a size limit would be slower at every word.
        """
        if self.key.cache_info().currsize > VOCABULARY / 3:
            for remembered in (self.key, *self.senses.values()):
                remembered.cache_clear()

    def _weigh(self, lexicon: Lexicon, spelling: str) -> Weighed:
        """A word's worth in a run, and its role in a phrase."""
        word = self.key(spelling)
        simple, barred = word.isalpha(), lexicon.barred.fullmatch
        if barred(word) or (not simple and any(map(barred, _PIECES.split(word)))):
            return NEVER, _SLUR
        if (not simple or len(word) > 30 or word[0] in "ivx") and _NO_WORD.search(word):
            return NEVER, _UNFIT
        seen = self.spellings.get
        lower = seen(spelling.lower(), 0)
        count = max(seen(spelling, 0), lower + seen(spelling.capitalize(), 0))
        if part := lexicon.part(word) or self._unlisted_part(word, count, lexicon):
            return 0, _role(part, word in lexicon.links)
        named = not lower and spelling[0].isupper() and not lexicon.capital_nouns
        worth = self._worth(word if simple else lexicon.bare(word), count, named, lexicon)
        worth = max(worth // 2, 1) if spelling.isupper() else worth
        return worth, _role("", False, word.endswith(lexicon.leaning), worth <= _WEAK)

    def _unlisted_part(self, word: str, count: int, lexicon: Lexicon) -> str:
        """The part of a small word that no list holds."""
        if not word.isascii() and UNSPACED_LETTER.match(word):
            return "pronoun" if _HIRAGANA.match(word) else ""
        frequent = len(word) < 5 and count > 2 + self.total / 500 and lexicon is lexicons()[UNKNOWN]
        return "helper" if frequent or len(word) == 1 else ""

    def _worth(self, word: str, count: int, named: bool, lexicon: Lexicon) -> int:
        """What a word adds to a run: more if it is rare or vivid, less if it is a name or dull."""
        if word in lexicon.said:
            return -25
        vivid = False
        if word in lexicon.inflected or "-" in word:
            stems = lexicon.stems(word)
            if word in lexicon.dull or (stems & lexicon.dull and not stems & lexicon.vivid):
                return 3
            if "-" in word:
                stems = stems.union(*map(lexicon.stems, word.split("-")))
            vivid = not stems.isdisjoint(lexicon.vivid)
        # From 8 for a word that the book uses all the time to 22 for one that it uses once.
        rarity = 1 - math.log(count or 1) / self.commonest
        worth = 8 + round(14 * max(rarity, 0))
        if named and (count > 7 or not vivid):
            return worth // (2 if count <= 1 else 4)
        if vivid:
            return worth + 18
        if word.endswith(lexicon.abstract) and len(word) > 5:
            return max(worth - 9, 2)
        return worth - 5 if len(word) < 4 and not UNSPACED_LETTER.match(word) else worth

    def mark(
        self,
        page: str,
        after: bytearray,
        words: list[str],
        keys: list[str],
        bonds: set[tuple[str, str]],
    ) -> Scored:
        """Work out the `Marks` of a page.

        This runs for every word, so the loops are left to `map`.
        """
        senses = list(map(self.senses[lexicon_for(page, len(words))], words))
        worths, roles = list(map(itemgetter(0), senses)), list(map(itemgetter(1), senses))
        unfit = [at for at, worth in enumerate(worths) if worth == NEVER] if NEVER in worths else []
        slurs = [at for at in unfit if roles[at] is _SLUR]
        for slur in slurs:  # nor is the rest of the insult wanted
            for at in range(max(slur - 6, 0), min(slur + 7, len(words))):
                worths[at] = min(worths[at], 1)
                roles[at] = _role(roles[at].part, roles[at].link, roles[at].leaning, True)
        bound = [False, *map(bonds.__contains__, pairwise(keys)), False]
        seams = b"".join(map(_seam, [_EDGE, *roles], [SENTENCE, *after], [*roles, _EDGE], bound))
        marks = bytearray(4 * len(words))
        marks[0::4], marks[1::4] = array("b", worths).tobytes(), seams[2:-3:3]
        marks[2::4], marks[3::4] = seams[3::3], seams[4::3]
        text = page.replace("\n\n\n", "\n\n")
        return Scored(text, bytes(marks), _reach(after, unfit), bool(slurs))


def _reach(after: bytearray, unfit: list[int]) -> int:
    """The most words that stand together with no gap, and with none that no run may hold."""
    steps = bytearray(after)
    for at in unfit:
        steps[at] = 255
    gap = bytes([GAP])
    return max(map(len, steps.replace(gap, b"\0\xff").split(b"\xff")))


@cache
def _seam(left: Role, pause: int, right: Role, collocated: bool) -> bytes:
    """The `Marks` that lie between two words: one's closing and join, and the next's opening."""
    bound = collocated and pause == SPACE and not (left.part or right.part)
    closing, join = _closing(left, right.part, pause), _JOIN[pause]
    opening = _opening(right, left.part, pause)
    if bound:
        closing -= 14
        join += 2
    if bound or right.link:
        opening -= 14
    return array("b", (closing, join, opening)).tobytes()


def _opening(role: Role, last: str, pause: int) -> int:
    """The score for opening a run on a word, given the part of the one before and the pause."""
    if pause > SPACE:
        return _OPENING[pause] + (-5 if role.part in ("conjunction", "pronoun") else 0)
    return _OPEN_ON[role.part] if role.part else _OPEN_AFTER.get(last, -12)


def _closing(role: Role, following: str, pause: int) -> int:
    """The score for closing a run on a word, given the part of the one after and the pause."""
    if role.part:
        return FLAW if role.part != "pronoun" or pause < COMMA else -4
    if role.leaning and pause <= LINE:
        return FLAW
    weak = -8 if role.weak else 0
    if pause > LINE:
        return _CLOSING[pause] + weak
    return _CLOSING[pause] * 2 + _CLOSE_BEFORE.get(following, -18) + weak
