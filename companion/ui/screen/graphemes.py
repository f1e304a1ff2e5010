"""Find the edges of what a reader sees as one character, such as a joined emoji or a flag."""

import regex

_GRAPHEME = regex.compile(r"\X")
# A letter with its vowel signs or points, as in Hindi, Thai, Arabic and Hebrew.
_TYPED_IN_PARTS = regex.compile(r"\p{L}.*[^\u0300-\u036f\p{Variation_Selector}]")


def around(line: str, column: int) -> tuple[int, int]:
    """Where the grapheme that holds this code point begins and ends."""
    spans = (found.span() for found in _GRAPHEME.finditer(line))
    return next((span for span in spans if column < span[1]), (column, column))


def erased_from(line: str, column: int) -> int:
    """Backspace takes a whole grapheme, but one sign at a time where each is typed by itself."""
    start, _ = around(line, column - 1)
    return column - 1 if _TYPED_IN_PARTS.fullmatch(line, start, column) else start
