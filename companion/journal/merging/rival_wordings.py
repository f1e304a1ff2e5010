"""Keep two wordings of one text that were made apart, and publish only what both do.

A sentence that only one has may be new there, or may be what the other deleted or hid, in the same
words or in others. Nothing can tell which, so it is kept as private text for the player to judge.
"""

from collections.abc import Iterable, Sequence

from companion.base.prose import parse
from companion.base.prose.repeats import sentence_spans
from companion.base.prose.spans import Span, blanked, replaced
from companion.journal.pages.merge import join, with_marks_closed


def both_kept(first: str, second: str) -> str:
    """One text with every sentence of both. Their order does not matter, so devices agree on it."""
    fuller = max(first, second, key=lambda text: (len(_unmarked(text)), len(text), text))
    return with_rivals(fuller, (first, second))


def with_rivals(text: str, wordings: Sequence[str]) -> str:
    """`only_shared`, and after it, as private text, each sentence of the wordings that it lacks."""
    kept = only_shared(text, wordings)
    for wording in sorted(wordings):
        said, whole = set(_all_sentences(kept)), f" {_on_one_line(_unmarked(kept))} "
        bare = _unmarked(wording)
        sentences = (bare[span.start : span.end] for span in sentence_spans(bare))
        lacking = [
            each
            for each in sentences
            if _on_one_line(each) not in said and f" {_on_one_line(each)} " not in whole
        ]
        kept = join(kept, as_private("\n".join(lacking)))
    shared = _public_signs(only_shared(text, wordings))
    return kept if _public_signs(kept) == shared else as_private(kept)


def only_shared(text: str, wordings: Sequence[str]) -> str:
    """A text in which each sentence is private, unless it is public in all of the wordings."""
    shared = set.intersection(*({*_public_sentences(each).values()} for each in wordings))
    sentences = _public_sentences(text)
    hidden = [span for span, sentence in sentences.items() if sentence not in shared]
    marked = replaced(text, hidden, _between_marks)
    wanted = "".join("".join(each.split()) for each in sentences.values() if each in shared)
    # A mark that has fallen into code does not act as one.
    return marked if _public_signs(marked) == wanted else as_private(text)


def as_private(text: str) -> str:
    """A text that is private from end to end."""
    if not (bare := _unmarked(text).strip("\n")).strip():
        return ""
    if not _public_signs(marked := _between_marks(bare)) and not parse(marked).unclosed:
        return marked
    return with_marks_closed(f"%%\n\n{bare}")


def _between_marks(text: str) -> str:
    bare = _unmarked(text)
    return f"%% {bare} %%" if "%" in (bare[0], bare[-1]) else f"%%{bare}%%"


def _unmarked(text: str) -> str:
    return text.replace("%%", "")


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def _all_sentences(text: str) -> Iterable[str]:
    bare = _unmarked(text)
    return (_on_one_line(bare[span.start : span.end]) for span in sentence_spans(bare))


def _public_sentences(text: str) -> dict[Span, str]:
    """Where each sentence lies that has a public part, and that part on one line."""
    shown = blanked(text, parse(text).private, " ")
    return {span: _on_one_line(shown[span.start : span.end]) for span in sentence_spans(shown)}


def _public_signs(text: str) -> str:
    """All that is public in a text, without its spaces."""
    return "".join(blanked(text, parse(text).private, " ").split())
