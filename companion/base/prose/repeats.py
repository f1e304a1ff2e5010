"""Find a private sentence again, word for word, in other prose.

Case, accents, punctuation, tags and Markdown's signs do not count. Any other difference does.
"""

import re
from collections.abc import Iterable, Iterator

from companion.base.prose import parse
from companion.base.prose.inline import MUSE
from companion.base.prose.spans import Span, blanked
from companion.base.prose.typed_signs import BULLET
from companion.base.prose.words import WORD, fold, is_single, words

Words = tuple[str, ...]

FEWEST = 3  # words; a shorter sentence may stand in two entries by chance
_END = re.compile(
    r"(?<![.!?…।؟])[.!?…।؟]++[\"'”’»)*_=~]*+(?=\s)|[。！？]++[」』”=]*+"
    rf"|\n(?=[ \t>]*+(?:\n|[-*+#] |\d+[.)] |```|~~~|{BULLET}))"
)
_NEXT = re.compile(r"[ \t*_=~]*(.?)")
_UNPRINTED = re.compile(r"</?[A-Za-z]{1,6}(?: [^<>\n]{0,300})?/?>|(?<=\])\([^()\n]{1,2000}\)")


def as_printed(text: str) -> str:
    """With spaces for tags and the addresses of links, which stand between words only as typed."""
    return _UNPRINTED.sub(lambda found: " " * len(found[0]), text)


def sentence_spans(text: str) -> Iterator[Span]:
    """Where each sentence of some Markdown lies, without the space around it.

    Hiding and merging go by these. They also end at a list's item, and at a `。` with no space
    after it, where `sentences` must not: its parts are joined again by spaces, to be quoted.
    """
    at = 0
    for end in (*(found.end() for found in _END.finditer(text)), len(text)):
        part = text[at:end]
        if part.strip():
            yield Span("sentence", end - len(part.lstrip()), at + len(part.rstrip()))
        at = end


def private_runs(text: str) -> Iterator[Words]:
    """The folded words of each sentence, or part of one, that a text hides, however short."""
    for span in parse(text).private:
        hidden = text[span.start : span.end].replace("%%", "  ")
        runs = (tuple(words(hidden[each.start : each.end])) for each in sentence_spans(hidden))
        yield from filter(None, runs)


def hidden_sentences(text: str) -> frozenset[Words]:
    """The sentences of a text that are wholly or partly private, if they are long enough."""
    if not (private := parse(text).private):
        return frozenset()
    unmarked, hiding = text.replace("%%", "  "), blanked(" " * len(text), private, "%")
    found = set()
    for reading in {unmarked, as_printed(unmarked)}:
        for sentence in sentence_spans(reading):
            for part in re.compile("%+").finditer(hiding, sentence.start, sentence.end):
                hidden = reading[part.start() : part.end()]
                if _is_a_sentence(hidden, reading, part.end()):
                    found.add(tuple(words(hidden)))
            if "%" in hiding[sentence.start : sentence.end]:
                found.add(tuple(words(reading[sentence.start : sentence.end])))
    return frozenset(each for each in found if _word_count(each) >= FEWEST)


def _is_a_sentence(hidden: str, text: str, end: int) -> bool:
    """Whether a private part, which stops at `end` in the text, reads as a sentence by itself.

    An aside or a line of verse does, though no full stop parts it from what is around it.
    """
    first = next(filter(str.isalnum, hidden), "")
    following = _NEXT.match(text, end)
    after = following[1] if following else ""
    return not first.islower() and (not after or after.isupper())


def _word_count(said: Words) -> float:
    """How many words these are. In Chinese and the like, two characters count as one."""
    return sum(0.5 if is_single(word) else 1 for word in said)


class SentenceFinder:
    """Some runs of words, to be looked for in any number of texts."""

    def __init__(self, runs: Iterable[Words]) -> None:
        self._by_opening: dict[Words, list[Words]] = {}
        for run in runs:
            self._by_opening.setdefault(run[:FEWEST], []).append(run)
        self._sizes = {len(opening) for opening in self._by_opening}

    def may_be_in(self, said: list[str]) -> bool:
        """A quick first test: whether a text's words hold the opening of any run."""
        openings = self._by_opening.keys()
        return any(
            not openings.isdisjoint(zip(*(said[at:] for at in range(size)), strict=False))
            for size in self._sizes
        )

    def spans_in(self, text: str) -> Iterator[Span]:
        """Where the runs stand in a text's public prose: the whole sentence that holds each.

        If a run fills a line by itself, as in verse, only that line is given.
        """
        shown = blanked(text, parse(text).private)
        shown = re.sub(MUSE, lambda line: " " * len(line[0]), shown)
        typed = list(self._spans_in(shown))
        yield from typed
        if (printed := as_printed(shown)) != shown:
            yield from self._spans_in(blanked(printed, typed))

    def _spans_in(self, shown: str) -> Iterator[Span]:
        for sentence in sentence_spans(shown):
            found = WORD.finditer(shown, sentence.start, sentence.end)
            places = [word for word in found if fold(word[0])]
            said = tuple(fold(word[0]) for word in places)
            for first, last in self._runs_in(said):
                yield _line_or_sentence(shown, sentence, places[first].start(), places[last].end())

    def _runs_in(self, said: Words) -> Iterator[tuple[int, int]]:
        """The indexes of the first and last word of each run that these words hold."""
        for at in range(len(said)):
            for size in self._sizes:
                for run in self._by_opening.get(said[at : at + size], ()):
                    if said[at : at + len(run)] == run:
                        yield at, at + len(run) - 1


def _line_or_sentence(text: str, sentence: Span, start: int, end: int) -> Span:
    """The line from `start` to `end` if it holds no other word; or else the whole sentence."""
    line_start = max(text.rfind("\n", sentence.start, start) + 1, sentence.start)
    line_end = text.find("\n", end, sentence.end)
    line_end = sentence.end if line_end < 0 else line_end
    more_on_the_line = WORD.search(text[line_start:start] + text[end:line_end])
    return sentence if more_on_the_line else Span("line", line_start, line_end)
