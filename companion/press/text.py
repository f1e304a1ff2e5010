"""A player's text, made fit to set."""

import re

_UNFIT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")


def fit(text: str) -> str:
    """Text without the control characters that XML forbids and no font draws."""
    return _UNFIT.sub("", re.sub("\r\n?|[\x0b\x0c\x85]", "\n", text))


def one_line(text: str) -> str:
    return " ".join(fit(text).split())
