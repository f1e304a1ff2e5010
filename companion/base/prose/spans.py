"""A stretch of a text, and ways to take stretches out."""

from collections.abc import Callable, Iterable
from typing import NamedTuple


class Span(NamedTuple):
    kind: str
    start: int
    end: int


def united(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that overlap made one."""
    found: list[Span] = []
    for span in sorted(spans, key=lambda each: each.start):
        if found and span.start < found[-1].end:
            found[-1] = found[-1]._replace(end=max(span.end, found[-1].end))
        else:
            found.append(span)
    return found


def without(text: str, spans: Iterable[Span], gap: str = "") -> str:
    """The text with `gap` in place of each span."""
    return replaced(text, spans, lambda _: gap)


def blanked(text: str, spans: Iterable[Span], sign: str = " ") -> str:
    """The text with each span filled with one sign, so that every offset is as it was."""
    return replaced(text, spans, lambda old: sign * len(old))


def replaced(text: str, spans: Iterable[Span], new: Callable[[str], str]) -> str:
    parts, at = [], 0
    for span in united(spans):
        parts += [text[at : span.start], new(text[span.start : span.end])]
        at = span.end
    return "".join(parts) + text[at:]
