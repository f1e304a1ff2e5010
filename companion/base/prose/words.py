"""Split text into words for searching and comparing, without case or accents, in any script."""

import re
import unicodedata
from functools import lru_cache

# Each character is a word by itself: in scripts written without spaces, in Korean, whose particles
# are joined to its nouns, and among symbols.
_SINGLE = (
    "\u0e00-\u109f\u1780-\u17ff\u20a0-\u20bf\u2600-\u27bf\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
    "\U0001f000-\U0003ffff"
)
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f"
WORD = re.compile(f"[{_SINGLE}]|(?:[^\\W_{_SINGLE}]|[{_MARKS}\u0900-\u0963\u0981-\u0dff])+")
_ACCENTS = re.compile(f"[{_MARKS}]")
_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "ħ": "h", "æ": "ae", "œ": "oe", "þ": "th"}
)
_SIGNS = (
    bytes(range(256))
    .lower()
    .translate(bytes(n if chr(n).isalnum() or n > 127 else 32 for n in range(256)))
)
_PUNCTUATION = "’“”‘—–…·−"


def fold(word: str) -> str:
    """One word, in lower case and bare of accents."""
    if word.isascii():
        return word.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold())
    return "".join(WORD.findall(unicodedata.normalize("NFC", bare).translate(_LETTERS)))


def words(text: str) -> list[str]:
    """The words of a text, folded."""
    if not text.isascii():
        for sign in _PUNCTUATION:
            text = text.replace(sign, " ")
    parts = text.encode(errors="replace").translate(_SIGNS).decode().split()
    if text.isascii():
        return parts
    return [
        word for part in parts for word in ((part,) if part.isascii() else _non_ascii_words(part))
    ]


def is_single(word: str) -> bool:
    """Whether this is one character of a script whose words are not told apart."""
    return len(word) == 1 and not word.isascii() and len(WORD.findall(word * 2)) == 2


@lru_cache(maxsize=50_000)
def _non_ascii_words(part: str) -> tuple[str, ...]:
    return tuple(filter(None, map(fold, WORD.findall(unicodedata.normalize("NFC", part)))))
