"""Cut a clean text into pages short enough for a small screen."""

import re
from collections.abc import Iterator

from companion.content.books.words import UNSPACED_LETTER

ROWS = 17
COLUMNS = 72
LETTERS = 1050  # about 190 words of English
CHARACTERS = 230  # of Chinese or Japanese, in which each is a word

_BLANK = re.compile(r"\s*")
# Where a page may end, best first.
_ENDS = tuple(
    re.compile(pattern)
    for pattern in (
        r"\n\n",
        r"[.!?…][\"'”’»)]*\n",
        r"(?<!Mr)(?<!Dr)(?<!St)(?<!Mrs)[.!?…][\"'”’»)]*\s|[。！？][」』”]*",
        r"[;:]\s|[；﹔]",
        r"\n",
        r",\s|[，、]",
        r"\s",
    )
)


def paginate(text: str) -> Iterator[str]:
    at = 0
    while (at := _skip_blank(text, at)) < len(text):
        window = text[at : at + LETTERS]
        if not window.isascii() and len(UNSPACED_LETTER.findall(window)) * 3 > len(window):
            window = window[:CHARACTERS]
        window = _fit(window)
        if text[at + len(window) : at + len(window) + 3].strip():
            window = _end_well(window)
        yield window.rstrip()
        at += len(window)


def _skip_blank(text: str, at: int) -> int:
    blank = _BLANK.match(text, at)
    return blank.end() if blank else at


def _fit(window: str) -> str:
    """As much of a text as fits in `ROWS` rows."""
    rows = end = 0
    previous = ""
    for line in window.split("\n"):
        if line or previous:  # two blank lines are shown as one
            needed = len(line) // COLUMNS + 1
            if rows + needed > ROWS:
                return window[: end + (ROWS - rows) * COLUMNS]
            rows += needed
        end += len(line) + 1
        previous = line
    return window


def _end_well(window: str) -> str:
    """A text cut at the best place in its last two fifths: a paragraph's end, if there is one."""
    for pattern in _ENDS:
        if ends := [found.end() for found in pattern.finditer(window, len(window) * 3 // 5)]:
            return window[: ends[-1]]
    return window
