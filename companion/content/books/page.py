"""A page of a book, and the best runs on it. The marks were made when the book was first read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from companion.content.books.words import key

NEVER = -128  # as a worth: no run holds this word; as a join: no run goes on past it
FLAW = -100  # as a closing or a join: only if the page has nothing better


class Marks(NamedTuple):
    """What a word adds to the score of a run. Each fits in a signed byte."""

    worth: int  # wherever it stands
    opening: int  # as the first word
    closing: int  # as the last word
    join: int  # when the run goes on to the next word


class Run(NamedTuple):
    start: int
    score: int
    flawed: bool


@dataclass(frozen=True)
class BookPage:
    book: str
    title: str
    number: int
    text: str
    words: tuple[str, ...]
    spans: tuple[tuple[int, int], ...]
    marks: tuple[Marks, ...] = field(default=(), repr=False)

    def suggestions(self, count: int) -> tuple[int, ...]:
        """Where the three best runs of `count` words start, best first. They do not overlap."""
        chosen: list[int] = []
        seen = set()
        for start, _, flawed in self.ranked(count):
            if len(chosen) == 3 or (flawed and chosen):
                break
            words = tuple(map(key, self.run(start, count)))
            if words not in seen and all(abs(start - other) >= count for other in chosen):
                chosen.append(start)
                seen.add(words)
        return tuple(chosen)

    def ranked(self, count: int) -> list[Run]:
        """Every run that may be suggested, best first."""
        if count < 1:
            return []
        keys = [key(word) for word in self.words]
        runs = []
        for start in range(len(self.marks) - count + 1):
            marks = self.marks[start : start + count]
            worths = [mark.worth for mark in marks]
            joins = [mark.join for mark in marks[:-1]]
            if NEVER in worths or NEVER in joins or max(worths) <= 0:
                continue
            # A word that is said twice counts once.
            worth = sum(dict(zip(keys[start : start + count], worths, strict=True)).values())
            edges = marks[0].opening + marks[-1].closing
            # A pause near either end strands a word or two of another phrase.
            stranded = sum(joins[:1] + joins[:2] + joins[-2:] + joins[-1:])
            # The longer the run, the more it matters that it is a whole phrase.
            wholeness = edges * (1 if count == 1 else min(count + 2, 9))
            score = 4 * (worth + sum(joins)) + 3 * stranded + wholeness
            runs.append(Run(start, score, min([marks[-1].closing, *joins]) <= FLAW))
        return sorted(runs, key=lambda run: (run.flawed, -run.score))

    def run(self, start: int, count: int) -> tuple[str, ...]:
        return self.words[start : start + count]

    def quote(self, start: int, count: int) -> str:
        """A run as the book prints it, with its punctuation, on one line."""
        spans = self.spans[start : start + count]
        return " ".join(self.text[spans[0][0] : spans[-1][1]].split())

    def find(self, words: Sequence[str]) -> int | None:
        """Where that run starts on this page, whatever its case."""
        wanted = [key(word) for word in words]
        keys = [key(word) for word in self.words]
        starts = range(len(keys) - len(wanted) + 1) if wanted else ()
        return next((at for at in starts if keys[at : at + len(wanted)] == wanted), None)
