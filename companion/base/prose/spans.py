"""A stretch of a text, and ways to take stretches out."""

from collections.abc import Callable, Iterable
from typing import NamedTuple


class Span(NamedTuple):
    kind: str
    start: int
    end: int


def merged_spans(spans: Iterable[Span]) -> list[Span]:
    """The spans in order, with those that overlap made one."""
    found: list[Span] = []
    for span in sorted(spans, key=lambda each: each.start):
        if found and span.start < found[-1].end:
            found[-1] = found[-1]._replace(end=max(span.end, found[-1].end))
        else:
            found.append(span)
    return found


def without(text: str, spans: Iterable[Span], gap: str = "") -> str:
    """The text with `gap` in place of each span."""
    return replaced(text, spans if gap else (_with_its_line(text, s) for s in spans), lambda _: gap)


def _with_its_line(text: str, span: Span) -> Span:
    """The span, and the line feed before it if it is a whole line inside a paragraph.

    Cutting the line alone would leave a blank one, and so split the paragraph.
    """
    before, after = text[max(span.start - 2, 0) : span.start], text[span.end : span.end + 2]
    within = before[1:] == after[:1] == "\n" and before[0] != "\n" and after[1:].isalpha()
    return span._replace(start=span.start - 1) if within else span


def blanked(text: str, spans: Iterable[Span], sign: str = " ") -> str:
    """The text with each span filled with one sign, so that every offset is as it was."""
    return replaced(text, spans, lambda old: sign * len(old))


def replaced(text: str, spans: Iterable[Span], new: Callable[[str], str]) -> str:
    """The text with each span replaced by what `new` makes of it."""
    parts, at = [], 0
    for span in merged_spans(spans):
        parts += [text[at : span.start], new(text[span.start : span.end])]
        at = span.end
    return "".join(parts) + text[at:]
