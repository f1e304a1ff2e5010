"""Split text into words for searching, without case or accents, in any script."""

import re
import unicodedata

# Scripts written without spaces, and symbols: each character is a word by itself.
_SINGLE = "\u0e00-\u0eff\u20a0-\u20bf\u2600-\u27bf\u3040-\u30ff\u3400-\u9fff\U0001f000-\U0003ffff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f"
WORD = re.compile(f"[{_SINGLE}]|(?:[^\\W_{_SINGLE}]|[{_MARKS}\u0900-\u0963\u0981-\u0dff])+")
_ACCENTS = re.compile(f"[{_MARKS}]")
_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "ħ": "h", "æ": "ae", "œ": "oe", "þ": "th"}
)
_ASCII_WORD = re.compile("[a-z0-9]+")


def fold(word: str) -> str:
    """One word, in lower case and bare of accents."""
    if word.isascii():
        return word.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold())
    return "".join(WORD.findall(unicodedata.normalize("NFC", bare).translate(_LETTERS)))


def words(text: str) -> list[str]:
    """The words of a text, folded."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return [
        each for word in WORD.findall(unicodedata.normalize("NFC", text)) if (each := fold(word))
    ]
