"""Find the code in Markdown: fenced blocks, and spans between backticks.

These decide which `%%` marks pair, and so what is private. They differ from CommonMark on purpose:
a fence does not end with the quotation or list that it opens in, and the backtick of don`t opens
nothing.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from companion.base.prose.spans import Span

_FENCE = r"(?m)^[ \t>]*+(?:[-*+] +|\d{1,9}[.)] +)?(`{3,}+(?!.*`)|~{3,}+)(.*)$"
_TICKS = r"\\[\\`]|`+|\n[ \t>]*\n"


class Fence(NamedTuple):
    start: int
    end: int
    inside_end: int  # where its closing line begins; `end` if it is left open
    opener: str
    language: str


def fences(text: str) -> list[Fence]:
    """The fenced code blocks, in order. One that is never closed runs to the end of the text."""
    found: list[Fence] = []
    opened = None
    for line in re.finditer(_FENCE, text) if "```" in text or "~~~" in text else ():
        if opened is None:
            opened = Fence(line.start(), len(text), len(text), line[1], line[2].strip().lower())
        elif line[1].startswith(opened.opener) and not line[2].strip():
            found.append(opened._replace(end=line.end(), inside_end=line.start() - 1))
            opened = None
    return [*found, opened] if opened else found


def code_spans(text: str, start: int, end: int) -> Iterator[Span]:
    """The inline code in a stretch that holds no fence."""
    if text.find("`", start, end) < 0:
        return
    runs: list[tuple[int, int]] = []
    for found in re.compile(_TICKS).finditer(text, start, end):
        if found[0][0] == "`":
            runs.append(found.span())
        elif found[0][0] == "\n":
            yield from _paired_backticks(text, runs)
            runs = []
    yield from _paired_backticks(text, runs)


def _paired_backticks(text: str, runs: list[tuple[int, int]]) -> Iterator[Span]:
    """The code spans of one paragraph: each run of backticks up to the next of the same length."""
    partners: dict[int, int] = {}
    latest: dict[int, int] = {}
    for index in reversed(range(len(runs))):
        length = runs[index][1] - runs[index][0]
        if length in latest:
            partners[index] = latest[length]
        latest[length] = index
    taken = -1
    for index, (start, end) in enumerate(runs):
        before = text[start - 1 : start]
        apostrophe = end - start == 1 and before.isalpha() and before < "\u0530"  # as in don`t
        if index > taken and index in partners and not apostrophe:
            taken = partners[index]
            yield Span("code", start, runs[taken][1])
