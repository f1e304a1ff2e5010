"""Recall: the earlier passages that bear most on a prompt or a question."""

import difflib
import heapq
import math
import re
import textwrap
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Protocol

from companion.base import nouns
from companion.base.prose import public, sentences
from companion.muse.calls import Call
from companion.muse.recall import thesaurus
from companion.muse.text import keywords

COUNT = 3
PASSAGE_LENGTH = 360  # characters
MOST_KEYWORDS = 16
KEYWORD_WEIGHT = 0.25  # of holding all the query's words, beside a cosine
PASSAGE_WEIGHT, ENTRY_WEIGHT, PROMPT_WEIGHT = 0.2, 0.7, 0.1  # the shares of an entry's cosine
THESAURUS_WEIGHT = 0.18  # of its evidence, beside a cosine
LEAST_EVIDENCE = 0.8  # for an entry that nothing but the thesaurus finds
LEAST_SCORE = 0.17  # by meaning; an entry that scores less is not shown
# A best score under this may be an accident. Some right answers score less, so it only adds a note.
SURE_ANSWER = 0.36
_COMPARED_LENGTH = 1500  # characters of an entry: more than the model takes in
_READ_LENGTH = 1000  # about what it does take in: a longer entry is as near as its best passage
_WHEN = re.compile(r"\b(?:I|we) (last|first)\b|\b(last|first) time\b|\b(last|first)\W*$", re.I)
_ABOUT = re.compile(
    r"(?i)(?:what (?:do|did|have) (?:I|we) (?:know|write|written|say|said)|tell me|everything|all)"
    r" (?:about|of|on) (.{1,80}?)[\s?.!]*"
)
_CAPITALISED = re.compile(r"\b[A-Z]\w\w+")
_PROPER_NAME = re.compile(r"(?<= )[A-Z][a-z]\w+(?: [A-Z][a-z]\w+)*")
_SAME_NAME = 0.82  # difflib's ratio: Isolde is Ysolde, but Bell is not Pell
_MEETING = "see saw seen meet met speak spoke talk talked hear heard mention write wrote time"

# For each word, the ids of the entries that hold it.
Index = Callable[[Sequence[str]], Mapping[str, Collection[str]]]


class Likeness(Protocol):
    def likeness(self, query: str, texts: Sequence[str], call: Call) -> list[float]: ...


@dataclass(frozen=True)
class QuotableEntry:
    """An entry, as much of it as may be quoted."""

    entry: str
    night: date
    heading: str
    prompt: str
    passages: tuple[str, ...]
    whole: bool = True  # nothing was left out of it, so the index may be taken at its word
    loose: bool = False  # text outside any entry, for which the index has no id

    @cached_property
    def roots(self) -> tuple[str, ...]:
        return thesaurus.roots(" ".join((self.prompt, *self.passages)))


@dataclass(frozen=True)
class Passage:
    entry: str
    night: date
    heading: str
    text: str
    score: float


def subject_of(query: str) -> str:
    """`Pell`, of "What do I know about Pell?". Of any other kind of question, nothing."""
    found = _ABOUT.fullmatch(" ".join(public(query).split()))
    return found[1].strip('[]"“”') if found else ""


def is_own_question(query: str) -> bool:
    """Whether it is the player's one sentence, and no prompt, which speaks to `you`, or draft."""
    return len(sentences(query)) == 1 and not re.search(r"(?i)\byour?\b", query)


def passages(prose: str) -> tuple[str, ...]:
    """Public prose in runs of whole sentences, each short enough to quote."""
    runs: list[str] = []
    for paragraph in re.split(r"\n\s*\n", public(prose)):
        run = ""
        for sentence in sentences(paragraph):
            parts = (
                textwrap.wrap(sentence, PASSAGE_LENGTH)
                if len(sentence) > PASSAGE_LENGTH
                else [sentence]
            )
            for part in parts:
                if run and len(run) + len(part) >= PASSAGE_LENGTH:
                    runs.append(run)
                    run = ""
                run = f"{run} {part}".lstrip()
        runs.append(run)
    return tuple(run for run in runs if any(c.isalnum() for c in run))


class RecallIndex:
    """A game's entries, oldest first."""

    def __init__(self, written: Sequence[QuotableEntry]) -> None:
        self.written = [each for each in written if each.passages]
        self.texts = [text for each in self.written for text in each.passages]
        self._owners = [n for n, each in enumerate(self.written) for _ in each.passages]
        wholes = [
            " ".join((each.prompt, *each.passages)).strip()[:_COMPARED_LENGTH]
            for each in self.written
        ]
        prompts = [each.prompt or whole for each, whole in zip(self.written, wholes, strict=True)]
        self._compared = [*self.texts, *wholes, *prompts]
        self._long = {n for n, whole in enumerate(wholes) if len(whole) > _READ_LENGTH}
        self._loose = [n for n, each in enumerate(self.written) if each.loose]
        self._places = {each.entry: n for n, each in enumerate(self.written)}

    def recall(
        self,
        wordings: Sequence[str],
        index: Index,
        embeddings: Likeness | None,
        call: Call,
        skip: str = "",
    ) -> list[Passage]:
        """The best passage of each of the best entries, other than the entry `skip`.

        `wordings` are one query, with each name by which its subject has gone.
        """
        queries = [" ".join(public(each).split())[:1000] for each in wordings]
        if not (self.written and keywords.split(queries[0])):
            return []
        when = _WHEN.search(queries[0])
        scores, ranks, nearest = dict[int, float](), dict[int, float](), dict[int, str]()
        all_keys, hold_all = list[str](), set[int]()
        for query in queries:
            keys = keywords.content_words(query)
            if when:  # in "When did I last see Pell?", only Pell is looked for
                keys = [key for key in keys if key not in _MEETING.split()]
            holders = self._holders(keys[:MOST_KEYWORDS], index)
            all_keys += keys[:MOST_KEYWORDS]
            hold_all |= set.intersection(*holders) if holders else set()
            found = shares = self._by_keywords(holders)
            if embeddings:
                found, texts = self._by_meaning(query, shares, embeddings, call)
                nearest = texts | nearest
            ranked = found
            if is_own_question(query):
                ranked = self._by_thesaurus(query, shares, found if embeddings else None)
            scores |= {n: score for n, score in found.items() if score > scores.get(n, 0)}
            ranks |= {n: rank for n, rank in ranked.items() if rank >= ranks.get(n, rank)}
        order = heapq.nlargest(COUNT + 1, ranks, key=lambda n: (ranks[n], n))
        if when and hold_all:
            order = sorted(hold_all, reverse="last" in when[0].lower())
        recalled = []
        for n in [n for n in order if self.written[n].entry != skip][:COUNT]:
            each = self.written[n]
            text = _best_passage(each.passages, all_keys, nearest.get(n, ""))
            recalled.append(Passage(each.entry, each.night, each.heading, text, scores.get(n, 0)))
        return recalled

    def _by_meaning(
        self, query: str, shares: Mapping[int, float], embeddings: Likeness, call: Call
    ) -> tuple[dict[int, float], dict[int, str]]:
        """The scores of the entries that are near enough, and each entry's nearest passage.

        `shares` are of the query's words that the entries hold.
        """
        cosines = embeddings.likeness(query, self._compared, call)
        best: dict[int, tuple[float, str]] = {}
        for owner, cosine, text in zip(self._owners, cosines, self.texts, strict=False):
            if owner not in best or cosine > best[owner][0]:
                best[owner] = (cosine, text)
        wholes, prompts = cosines[len(self.texts) :], cosines[-len(self.written) :]
        scores = {
            n: PASSAGE_WEIGHT * cosine
            + ENTRY_WEIGHT * (max(wholes[n], cosine) if n in self._long else wholes[n])
            + PROMPT_WEIGHT * prompts[n]
            + KEYWORD_WEIGHT * shares.get(n, 0)
            for n, (cosine, _) in best.items()
        }
        near = {n: score for n, score in scores.items() if score >= LEAST_SCORE}
        return near, {n: text for n, (_, text) in best.items()}

    def _by_thesaurus(
        self, question: str, shares: Mapping[int, float], near: Mapping[int, float] | None
    ) -> dict[int, float]:
        """Rank the entries that the model finds `near`; or with no model, those with evidence.

        The thesaurus counts the question's own words, so `shares` add only for nearly all of them.
        """
        evidence = thesaurus.evidence(question, [each.roots for each in self.written])
        if near is None:
            evident = (n for n, amount in evidence.items() if amount >= LEAST_EVIDENCE)
            meanings = dict.fromkeys((*shares, *evident), 0.0)
        else:
            meanings = {n: score - KEYWORD_WEIGHT * shares.get(n, 0) for n, score in near.items()}
        return {
            n: meaning
            + THESAURUS_WEIGHT * evidence.get(n, 0)
            + KEYWORD_WEIGHT * shares.get(n, 0) ** 3
            for n, meaning in meanings.items()
        }

    def unwritten_names(self, query: str) -> list[str]:
        """What a question is about, if the journal has none of it, even spelt a little otherwise.

        That is the subject of "What do I know about…?", or else the question's proper names.
        """
        query = " ".join(public(query).split())[:1000]
        if subject := subject_of(query):
            asked, keys = [subject], keywords.content_words(subject)
        else:
            names = _PROPER_NAME.findall(query) if is_own_question(query) else []
            asked = [name for name in names if not nouns.is_time_or_subject(name)]
            keys = keywords.content_words(" ".join(asked))
        if not keys or any(_holds(each, key) for key in keys for each in self.written):
            return []
        capitalised = {word.lower() for text in self.texts for word in _CAPITALISED.findall(text)}
        near = (difflib.get_close_matches(key, capitalised, 1, _SAME_NAME) for key in keys)
        return [] if any(near) else asked

    def _holders(self, keys: list[str], index: Index) -> list[set[int]]:
        """The index knows private text too, so a match in an entry that has some is checked."""
        held = index(keys) if keys else {}
        return [
            {
                n
                for entry in held.get(key, ())
                if (n := self._places.get(entry)) is not None
                and ((each := self.written[n]).whole or _holds(each, key))
            }
            | {n for n in self._loose if _holds(self.written[n], key)}
            for key in keys
        ]

    def _by_keywords(self, holders: list[set[int]]) -> dict[int, float]:
        """The share of the query's words that each entry holds, the rarer counting for more."""
        rarities = [math.log(1 + len(self.written) / max(len(held), 1)) for held in holders]
        total, scores = sum(rarities), dict[int, float]()
        for rarity, held in zip(rarities, holders, strict=True):
            for n in held:
                scores[n] = scores.get(n, 0) + rarity / total
        return scores


def _best_passage(texts: Sequence[str], keys: Sequence[str], nearest: str) -> str:
    """The one with the most of the query's words; among equals, the `nearest` in meaning."""
    return max(texts, key=lambda text: (keywords.count_shared(text, keys), text == nearest))


def _holds(written: QuotableEntry, key: str) -> bool:
    text = " ".join((written.prompt, *written.passages))
    return keywords.stem(key)[:3] in text.lower() and bool(keywords.count_shared(text, [key]))
