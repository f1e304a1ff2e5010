"""Carry what one copy of an entry hides over to the others, as a sync tool or git leaves them."""

from collections.abc import Iterator, Sequence
from functools import reduce

from companion.base.prose import parse, public
from companion.base.prose.repeats import SentenceFinder, Words, private_runs, sentence_spans
from companion.base.prose.spans import Span, blanked, replaced
from companion.base.prose.words import words
from companion.journal.pages.merge import merge


def hiding_all(merged: str, copies: Sequence[str]) -> str:
    """Merged copies, with `%%` marks around each sentence that shows what one of them hides."""
    for copy in dict.fromkeys(copies):
        finder, shown = SentenceFinder(private_runs(copy)), _public_sentences(copy)
        found = finder.spans_in(merged)
        merged = _with_private_marks(
            merged, [span for span in found if _words_at(merged, span) not in shown]
        )
    return merged


def merged_for_good(ours: str, theirs: str) -> str:
    """Merge two copies into a text that can replace them, and publishes no more than they did.

    If only one has private text, what only the other says may be that text in other words, so it is
    marked private too.
    """
    merged = merge(ours, theirs)
    if not (marked := [copy for copy in (ours, theirs) if parse(copy).private]):
        return merged
    shown = _public_sentences(hiding_all(reduce(merge, marked), marked))
    others = [span for span in _sentences(merged) if _words_at(merged, span) not in shown]
    return _with_private_marks(merged, [span for span in others if _words_at(merged, span)])


def _sentences(text: str) -> Iterator[Span]:
    """Each public sentence, line by line, since it is lines that are merged."""
    at = 0
    for line in blanked(text, parse(text).private).split("\n"):
        for span in sentence_spans(line):
            yield span._replace(start=at + span.start, end=at + span.end)
        at += len(line) + 1


def _public_sentences(text: str) -> set[Words]:
    """The folded words of each public sentence of a text, both whole and line by line."""
    whole = sentence_spans(blanked(text, parse(text).private))
    return {_words_at(text, span) for span in (*whole, *_sentences(text))}


def _words_at(text: str, span: Span) -> Words:
    return tuple(words(public(text[span.start : span.end])))


def _with_private_marks(text: str, spans: Sequence[Span]) -> str:
    return replaced(text, spans, lambda old: f"%%{old.replace('%%', '')}%%")
