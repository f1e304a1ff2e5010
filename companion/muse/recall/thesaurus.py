"""Find the entries that show what a question only names: `jail`, in one about a turnkey.

The small model knows few such links, so they are listed, in `prompts/muse/thesaurus/`.
"""

import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

from companion.base.paths import bundled
from companion.muse.text import keywords

_MOST_TERMS = 16  # of one question
_SURE = 2  # the weight of the term itself, and of a word that two lists link to it
_COMMONPLACE = 0.4  # added to a term's mean evidence, so that one faint link does not look rare
_FILLER = re.compile(r"\b(?:the|that) time\b")
_PARTICLES = frozenset(("up", "down", "out", "off", "away", "back"))


def roots(text: str) -> tuple[str, ...]:
    """The content words of a text, without their endings."""
    return tuple({_root(word) for word in keywords.content_words(text.replace("-", " "))})


def evidence(question: str, texts: Sequence[Sequence[str]]) -> dict[int, float]:
    """How strongly each text, given as its `roots`, shows what the question names.

    A term counts for more in a text, the less the others have of it. Texts with none are left out.
    """
    terms = _terms(question)
    related = [_related(term) for term in terms]
    wanted, holders = set[str]().union(*related), defaultdict(list)
    for at, text in enumerate(texts):
        for root in wanted.intersection(text):
            holders[root].append(at)
    usual = sum(map(len, texts)) / len(texts)  # of their lengths
    scores = defaultdict[int, float](float)
    for weights in related:
        found = defaultdict[int, float](float)
        for root in sorted(weights.keys() & holders.keys()):
            rarity = math.log(1 + len(texts) / len(holders[root])) / math.log(1 + len(texts))
            for at in holders[root]:
                found[at] += weights[root] * rarity * 2 / (1 + len(texts[at]) / usual)
        mean = sum(found.values()) / len(texts) + _COMMONPLACE
        for at, amount in found.items():
            scores[at] += math.log1p(amount / mean / 2) / math.sqrt(len(terms))
    return scores


def _terms(question: str) -> list[str]:
    """Its content words, and its listed expressions, such as `give-up` in `gave it up`."""
    words = keywords.split(_FILLER.sub("", question.lower()).replace("-", " "))
    expressions = []
    for at, word in enumerate(words):
        parted = ([word, each] for each in words[at + 2 : at + 4] if each in _PARTICLES)
        expressions += [
            "-".join(each) for each in (words[at : at + 2], words[at : at + 3], *parted)
        ]
    listed = [term for term in map(_root, expressions) if "-" in term and term in _links()]
    single = map(_root, keywords.content_words(" ".join(words)))
    return list(dict.fromkeys((*listed, *single)))[:_MOST_TERMS]


def _related(term: str) -> dict[str, int]:
    """The roots that show a term, and the weight of each."""
    counts = Counter(root for group in _links().get(term, ()) for root in group)
    return {root: min(count, _SURE) for root, count in counts.items()} | {term: _SURE}


@cache
def _links() -> dict[str, list[tuple[str, ...]]]:
    """For each term of a question, the groups of roots that show it."""
    folder = bundled("prompts") / "muse" / "thesaurus"
    links = defaultdict[str, list[tuple[str, ...]]](list)
    for names, signs in _lines(sorted((folder / "ideas").glob("*.txt"))):
        for name in names:
            links[name] += (names, signs)
    for word, meanings in _lines([folder / "words.txt"]):
        links[word[0]].append(meanings)
        for meaning in meanings:
            links[meaning].append(word)
    return links


def _lines(files: Iterable[Path]) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    """The roots on each side of each line's colon."""
    for file in files:
        for line in file.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                left, right = (tuple(set(map(_root, side.split()))) for side in line.split(":"))
                yield left, right


@lru_cache(maxsize=40_000)
def _root(term: str) -> str:
    """The same for `rob`, `robs` and `robbed`, and for `bury` and `buried`."""
    return sys.intern("-".join(map(_without_ending, term.split("-"))))


def _without_ending(word: str) -> str:
    word = re.sub(r"(?<=\w\w)(?:ies|ied)$", "y", word)
    word = re.sub(r"(?<=\w\w[^su])s$", "", word)
    if found := re.fullmatch(r"(\w*[aeiouy]\w*?)(?<=\w{3})(?:(?<!e)ed|ing|ly|ness)", word):
        word = re.sub(r"([^lsfz])\1$", r"\1", found[1])
    return re.sub(r"(?<=\w{3})e$", "", word)
