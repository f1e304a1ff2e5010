"""Find the private text of an entry. Where its marks can be read two ways, both are hidden."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from companion.base.prose.code import code_spans, fences
from companion.base.prose.spans import Span, blanked, merged_spans

_COMMENTED = ("mermaid", "erlang", "latex", "tex", "matlab")  # `%%` opens a comment in these


class Privacy(NamedTuple):
    spans: tuple[Span, ...] = ()  # marks and all
    unclosed: bool = False
    doubtful: bool = False  # more is hidden than lies between one mark and the next


def privacy(text: str) -> Privacy:
    """Find all that a text's `%%` marks hide, and whether they are left open or are ambiguous.

    A mark in code never pairs with one outside it, which is also how Obsidian reads them.
    """
    code = list(_code_stretches(text))
    outside = _mark_offsets(blanked(text, code), 0, len(text))
    spans, doubtful = _paired_marks(text, outside, len(text))
    unclosed = len(outside) % 2 == 1
    for stretch in code:
        marks = _mark_offsets(text, stretch.start, stretch.end)
        if len(marks) % 2 == 0:
            inside, unsure = _paired_marks(text, marks, stretch.end)
            spans += inside
            doubtful |= unsure
        elif len(marks) > 1 or _may_hide(text, marks[0], stretch):
            # It may be meant for a mark outside after all.
            end = len(text) if unclosed else stretch.end
            spans.append(Span("private", marks[0], end))
            doubtful = True
    return Privacy(tuple(merged_spans(spans)), unclosed, doubtful)


def _code_stretches(text: str) -> Iterator[Span]:
    """Each stretch of code in which marks pair among themselves."""
    at = 0
    for fence in fences(text):
        yield from _inline_code(text, at, fence.start)
        if fence.language in _COMMENTED:
            lines = re.compile(r".+").finditer(text, fence.start, fence.inside_end)
            yield from (Span("comment", *line.span()) for line in lines if "%%" in line[0])
        else:
            yield Span("code", fence.start, fence.inside_end)
        at = fence.end
    yield from _inline_code(text, at, len(text))


def _inline_code(text: str, start: int, end: int) -> Iterator[Span]:
    """Each inline code span of a stretch, without its closing backticks."""
    for span in code_spans(text, start, end):
        inside = text[span.start : span.end].rstrip("`")
        yield span._replace(end=span.start + len(inside))


def _may_hide(text: str, mark: int, stretch: Span) -> bool:
    """Whether a lone mark in code has words after it, which it may have been meant to hide."""
    return stretch.kind == "code" and bool(re.compile(r"\w").search(text, mark, stretch.end))


def _mark_offsets(text: str, start: int, end: int) -> list[int]:
    return [found.start() for found in re.compile("%%").finditer(text, start, end)]


def _paired_marks(text: str, marks: list[int], end: int) -> tuple[list[Span], bool]:
    """The spans between pairs of marks, and whether more than those had to be hidden.

    A stray mark shifts every pair after it, so the text between two pairs is hidden too if the
    marks around it face inwards. A mark with no partner hides all up to `end`.
    """
    ends = [*(mark + 2 for mark in marks[1::2]), end]
    spans = [Span("private", *pair) for pair in zip(marks[::2], ends, strict=False)]
    odd, shifted = len(marks) % 2 == 1, []
    for left, right in zip(marks[1::2], marks[2::2], strict=False):
        opens, closes = _facing(text, left), -_facing(text, right)
        if (opens + closes >= 0) if odd else (opens > 0 and closes > 0):
            shifted.append(Span("private", left, right + 2))
    if (
        marks
        and not odd
        and _facing(text, marks[-1]) > 0
        and (shifted or _facing(text, marks[-2]) > 0)
    ):
        shifted.append(Span("private", marks[-1], end))  # the last one opens, and closes nothing
    return spans + shifted, bool(shifted)


def _facing(text: str, mark: int) -> int:
    """1 for a mark that looks as if it opens, -1 if it closes, and 0 if it could do either."""
    before, after = text[mark - 1 : mark] or " ", text[mark + 2 : mark + 3] or " "
    follows = not (before.isspace() or before in "([“‘«—")
    leads = not (after.isspace() or after in ".,;:!?)]”’»—。、，")
    if leads == follows:
        return 0
    return 1 if leads else -1
