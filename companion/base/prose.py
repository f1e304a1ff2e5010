"""A player's text: what of it is private, and how it is shown safely."""

import re

PRIVATE = re.compile(r"%%.*?(?:%%|\Z)", re.DOTALL)
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese are counted by the character
_WORD = re.compile(rf"[{_UNSPACED}]|\w[^\s{_UNSPACED}]*")
_UNFIT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufeff\ufffe\uffff]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_SENTENCE_END = re.compile(r"(?<=[.!?…。！？])\s+|(?<=[.!?…][\"'”’»)*_])\s+|\n\s*\n")


def public(prose: str) -> str:
    """One entry's prose without the text between `%%` marks. An unclosed mark hides the rest.

    Everything that quotes prose goes through here.
    """
    return PRIVATE.sub("", prose)


def printable(text: str) -> str:
    """Text that a terminal shows and does not obey: each control character becomes a sign."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def sentences(prose: str) -> list[str]:
    """The sentences of some prose, each on one line."""
    return [" ".join(part.split()) for part in _SENTENCE_END.split(prose) if part.strip()]


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit].rsplit(" ", 1)[0] + "…"


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def fit(text: str) -> str:
    """Text without the control characters that XML forbids and no font draws."""
    return _UNFIT.sub("", re.sub("\r\n?|[\x0b\x0c\x85\u2028\u2029]", "\n", text))


def one_line(text: str) -> str:
    return " ".join(fit(text).split())
