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
    return replaced(text, spans if gap else (_with_its_line(text, s) for s in spans), lambda _: gap)


def _with_its_line(text: str, span: Span) -> Span:
    """A whole line taken from a paragraph or a stanza must not leave a blank one, and part it."""
    before, after = text[max(span.start - 2, 0) : span.start], text[span.end : span.end + 2]
    within = before[1:] == after[:1] == "\n" and before[0] != "\n" and after[1:].isalpha()
    return span._replace(start=span.start - 1) if within else span


def blanked(text: str, spans: Iterable[Span], sign: str = " ") -> str:
    """The text with each span filled with one sign, so that every offset is as it was."""
    return replaced(text, spans, lambda old: sign * len(old))


def replaced(text: str, spans: Iterable[Span], new: Callable[[str], str]) -> str:
    parts, at = [], 0
    for span in united(spans):
        parts += [text[at : span.start], new(text[span.start : span.end])]
        at = span.end
    return "".join(parts) + text[at:]
