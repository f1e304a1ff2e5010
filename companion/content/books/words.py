"""What counts as a word, in a book and in what a player types."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

FEWEST = 10  # words in a book: the longest run that a card asks for

HAN = "\u3005\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HIRAGANA = "\u3041-\u3096\u309d\u309e"
KATAKANA = "\u30a1-\u30fa\u30fc-\u30fe\uff66-\uff9f"
UNSPACED = HAN + HIRAGANA + KATAKANA
UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")

# Accents and vowel signs, which `\w` does not match.
_MARKS = (
    "\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05c1\u05c2\u0610-\u061a\u064b-\u065f\u0670"
    "\u0900-\u0963\u0981-\u0df3\u0e31-\u0e3a\u0e47-\u0e4e"
)
_LETTERS = rf"[^\W_{UNSPACED}]++"
_PART = rf"{_LETTERS}(?>(?:[{_MARKS}]++(?>(?:{_LETTERS})?))*)"
# An apostrophe at a word's edge is taken for a quotation mark, but for these elisions.
_CLIPPED_HEAD = (
    r"['’](?i:t(?:is|was|were|will|would|wixt|ween)"
    r"|gainst|bove|mongst|midst|neath|em|gins?|scaped?)(?![\w-])"
)
_CLIPPED_TAIL = r"(?:[Tt]h|wi|[oit])['’](?= )"

WORD = re.compile(
    r"(?![ ,.\n])(?:[A-Za-z]++(?=[ ,.\n])|"  # only a short cut, which halves the time
    rf"{_CLIPPED_HEAD}|{_CLIPPED_TAIL}|{_PART}(?>(?:['’‐‑-]{_PART})*)"
    rf"|[{HAN}]|[{HIRAGANA}]{{1,4}}|[{KATAKANA}]{{1,12}})"
)

# Soft hyphens, joiners, direction marks and control characters: none of them parts a word.
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff]"
)
_LIGATURES = re.compile("[\ufb00-\ufb06]")


def tidy(text: str) -> str:
    """Text without invisible characters, and with one spelling for each letter."""
    text = unicodedata.normalize("NFC", _UNSEEN.sub("", text))
    return _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def split_words(text: str) -> tuple[str, ...]:
    """Typed text as words, by the same rule as a book's."""
    return tuple(WORD.findall(tidy(text) + " "))


def is_too_short(text: str) -> bool:
    words = (word for word in WORD.finditer(text) if not word[0].isdigit())
    return len(list(islice(words, FEWEST))) < FEWEST


def key(word: str) -> str:
    """A word with its case and its style of apostrophe and hyphen set aside."""
    return word.lower().replace("’", "'").replace("‐", "-").replace("‑", "-").strip("'")


def in_portions(text: str, size: int = 100_000) -> Iterator[str]:
    """A long text in parts that end at line ends, so that no list of all its words is needed."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + size, start + 2 * size) + 1 or start + size
        yield text[start:end]
        start = end
