"""A player's text: what of it is private, and how it is shown safely."""

import re

PRIVATE = re.compile(r"%%.*?(?:%%|\Z)", re.DOTALL)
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
