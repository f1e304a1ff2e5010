"""Find the words of a name in prose, whatever ending they have there, and shorten a name to some.

`Марфа` stands in `у Марфы`, and `Zenobia's attic` in `the attic where Zenobia died`.
"""

import re
import unicodedata
from collections.abc import Collection
from functools import cached_property, lru_cache
from itertools import takewhile
from operator import eq

from companion.base import nouns
from companion.base.prose.words import fold

_LETTERS = re.compile(r"[^\s\x00-/:-@\[-`{-~«»“”‘’„…—–·。、，！？「」『』।،؟]+")
_ARTICLES = """
a an the my our your his her their its le la les el los las il lo der die das den ein eine het
"""
_JOINERS = "of to and in on at for with by from de du di da del von van"
ARTICLES = frozenset(_ARTICLES.split())
_LINKING = ARTICLES | frozenset(_JOINERS.split())
_VOWELS = "aeiouyаеиоуыэюяйьαεηιουω"
_SHORTEST_STEM = 4  # letters; `Mara` and `Mary` are two names


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """The words that make it this name: not its articles, nor the `s` of `Pell's`."""
    found = _LETTERS.findall(unicodedata.normalize("NFC", name))
    return tuple(
        word
        for word in found
        if word.lower() not in _LINKING and (len(word) > 1 or not _has_case(word))
    )


class ProseWords:
    """The words of one text, in which to look for those of a name."""

    def __init__(self, text: str) -> None:
        self._text = unicodedata.normalize("NFC", text)

    def has(self, word: str) -> bool:
        """Whether a word is here, with any ending.

        A capital must match: `Ash` is not in `the ash`.
        """
        if not _has_case(word):  # such scripts join their words, or put prefixes on them
            return word in self._text
        stem = _stem(word)
        if self._text.isascii() and stem not in self._lower:
            return False
        return any(form[0].isupper() or not word[0].isupper() for form in self._forms.get(stem, ()))

    def form_of(self, word: str) -> str:
        """How a word of a name is spelt here, if it is here at all, however it is inflected."""
        if self.has(word):
            return word
        if self.has(word.lower()):
            return word.lower()
        forms = (form for alike in self._forms.values() for form in alike)
        return next((form for form in forms if _is_inflection(form, word)), "")

    @cached_property
    def _lower(self) -> str:
        return self._text.lower()

    @cached_property
    def _forms(self) -> dict[str, list[str]]:
        """Its words, by their stems."""
        found: dict[str, list[str]] = {}
        for word in dict.fromkeys(_LETTERS.findall(self._text)):
            found.setdefault(_stem(word), []).append(word)
        return found


def shortened_name(name: str, gone: Collection[str]) -> str:
    """A name without the words that are `gone`: `Hob` of `Hob Tarry`.

    It is empty if what is left would not do as a name.
    """
    parts = name.split()
    kept = [part for part in parts if not any(word in gone for word in name_words(part))]
    if kept == parts:
        return name
    while kept and not name_words(kept[-1]):
        kept.pop()
    if not kept or not _can_stand_alone(kept, parts):
        return ""
    while kept[0].lower() in _LINKING and kept[1].lower() in _LINKING:
        kept.pop(0)
    if kept[0].lower() in _LINKING - ARTICLES:
        kept.pop(0)
    kept[-1] = re.sub(r"['’]s$|,$", "", kept[-1])
    needs_article = re.fullmatch("[a-z-]+", kept[0]) and kept[0] not in ARTICLES
    return " ".join(["the", *kept] if needs_article and kept[0] != parts[0] else kept)


def _can_stand_alone(kept: list[str], parts: list[str]) -> bool:
    """Whether the `kept` ones of a name's `parts` still name someone or something.

    `Mrs` of `Mrs Oddie`, and `the crooked` of `the crooked stair`, do not.
    """
    last, following = kept[-1], parts[parts.index(kept[-1]) + 1 :]
    common = last.islower() or kept[0].lower() in ARTICLES
    describes = common and following and following[0].lower() not in _LINKING
    is_owner = re.search("['’]s$", last)
    is_title = last.lower().rstrip(".") in nouns.listed("titles")
    return bool(is_owner) or not (describes or (is_title and following))


def _has_case(word: str) -> bool:
    return word.lower() != word.upper() or word.isascii()


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    """A word less a plural's `s` and any last vowels, which is where most cases differ."""
    folded = fold(word)
    singular = folded.removesuffix("s") if len(folded) > 3 else folded
    stem = singular.rstrip(_VOWELS)
    return stem if len(stem) >= _SHORTEST_STEM else singular


def _is_inflection(form: str, word: str) -> bool:
    """A looser test than the stem's, for `Helsingissä` of `Helsinki` and `Анне` of `Анна`."""
    shared = sum(takewhile(bool, map(eq, fold(form), fold(word))))
    same_capital = form[0].isupper() == word[0].isupper()
    return same_capital and shared >= max(3, len(word) - 2) and len(form) - shared <= 5
