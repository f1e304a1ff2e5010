"""Make a player's text fit to print in a book or a glyph."""

import re

_UNFIT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufeff\ufffe\uffff]")


def fit(text: str) -> str:
    """Text without the control characters that XML forbids and no font draws."""
    return _UNFIT.sub("", re.sub("\r\n?|[\x0b\x0c\x85\u2028\u2029]", "\n", text))


def one_line(text: str) -> str:
    return " ".join(fit(text).split())
