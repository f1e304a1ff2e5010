"""Choose the player's sentence that says most about a piece of lore."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice, pairwise

from companion.app.lore.change_phrases import sign
from companion.app.quoting.mentions import clues, gist, is_a_relative, last_about, pattern, quotable
from companion.base.prose import quotable_sentences
from companion.base.prose.small_words import SMALL
from companion.journal.entries.entry import Entry
from companion.rules.grimoire import conditions
from companion.rules.grimoire.entity import Entity

_LONGEST = 320  # characters; a longer sentence is not quoted, since it would have to be cut
_BARE = 30  # characters; a shorter one, such as “It was Pell.”, brings the next with it
_WEIGHED = 3  # mentions; a weightier sentence that is further off than this is stale
_IN_PASSING, _OBJECT, _SUBJECT = range(3)

_DETERMINER = r"(?:(?:the|an?|my|our|that|old|poor) )*$"
_OPENS_A_CLAUSE = re.compile(
    rf"(?i)(?:^\W*|[,;:—] ?|\b(?:and|but|so|then|is|was|called) ){_DETERMINER}"
)
_BY_THE_WAY = re.compile(
    rf"(?i)\b(?:past|near|beside|like|than|as|from|via|towards?|outside|behind|of|after) "
    rf"{_DETERMINER}|, who\b.*\b(?:that|which)\b"
)
_QUALIFIED = re.compile(r"(?i)\b(?:the|an?) (?!old |poor )\w+ $")
_ANOTHERS = re.compile(r"(?i)(?:\b(?:his|her|their|your|another|an?|no|every)|['’]s) $")


class MentionIndex:
    """Finds the entries that may speak of something, without reading all of them each time."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries

    def of(self, lore: Entity) -> list[int]:
        """The indexes of those that name it, in order."""
        wanted = clues(lore.names, person=lore.kind == "person")
        if all(clue.isascii() and clue for clue in wanted):
            maybe = sorted({at for clue in wanted for at in self._by_word.get(clue, ())})
        else:  # some scripts put no space between words
            maybe = [at for at, each in enumerate(self.entries) if may_name(lore, each.prose)]
        return [at for at in maybe if any(_sentences_naming(lore, self.entries[at]))]

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for at, entry in enumerate(self.entries):
            for word in _words(entry.prose):
                index[word].append(at)
        return index


@lru_cache(maxsize=4096)
def _words(prose: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", prose.lower()))


def may_name(lore: Entity, prose: str) -> bool:
    """A quick first test."""
    lower = _lower(prose)
    return any(clue in lower for clue in _clues(lore.names, lore.kind == "person"))


_lower = lru_cache(maxsize=4096)(str.lower)


@lru_cache(maxsize=1024)
def _clues(names: tuple[str, ...], person: bool) -> tuple[str, ...]:
    return clues(names, person=person)


def first_sentence(lore: Entity, index: MentionIndex) -> tuple[Entry, str] | None:
    """The one that brings it in; or else the opening of the entry after which it was named."""
    for entry in (index.entries[at] for at in index.of(lore)[:1]):
        return entry, next(_sentences_naming(lore, entry))[0]
    return _origin(lore, index.entries)


def reminder(lore: Entity, entries: Sequence[Entry]) -> str:
    """One of the last few whole sentences that are really about it; if it can be, about its fate.

    Equally good ones take turns, so that the same is not quoted every time.
    """
    if _is_restored(lore):  # what was written before then may say that it is held, or lost
        entries = [entry for entry in entries if entry.about.get("turn", 0) >= lore.since - 1]
    having = (entry for entry in reversed(entries) if may_name(lore, entry.prose))
    said = (each for entry in having for each in reversed([*_sentences_naming(lore, entry)]))
    telling = (each for each in said if each[1] > _IN_PASSING and is_whole(each[0]))
    fate = sign(lore.condition)
    if weighed := list(islice(telling, _WEIGHED * 6 if fate else _WEIGHED)):
        ranks = {
            text: (bool(fate and fate.search(text)), not _is_overtaken(lore, text), part)
            for text, part in weighed
        }
        best = [text for text, rank in ranks.items() if rank == max(ranks.values())]
        return best[
            0 if lore.condition and fate and fate.search(best[0]) else lore.seen % len(best)
        ]
    # The goal's need and obstacle come with our names, and the answer before may be on anything.
    origin = None if lore.part in ("need", "obstacle") else _origin(lore, entries)
    return whole_gist(origin[0]) if origin else ""


def _is_restored(lore: Entity) -> bool:
    return lore.since > lore.turn and not lore.condition


def _is_overtaken(lore: Entity, sentence: str) -> bool:
    """Whether it may tell of a condition that has ended, such as prison for one who is free."""
    ended = (word for word in conditions.words_for(lore.kind) if conditions.stored(word))
    return _is_restored(lore) and any(
        (found := sign(word)) and found.search(sentence) for word in ended
    )


def is_whole(sentence: str) -> bool:
    is_closed = sentence.count("“") == sentence.count("”") and not sentence.count('"') % 2
    return (
        is_closed
        and len(sentence) <= _LONGEST
        and len(re.findall(r"(?<!\w)['‘]|['’](?!\w)", sentence)) != 1
    )


def is_subject(lore: Entity, sentence: str) -> bool:
    found = pattern(lore.names, lore.kind == "person").finditer(sentence)
    return any(_part(lore, sentence, each) == _SUBJECT for each in found)


def whole_gist(entry: Entry) -> str:
    """An entry's `gist`, unless that had to be cut in the middle of a sentence."""
    said = gist(entry) if is_whole(gist(entry)) else ""
    return (
        "" if said.endswith("…") and said not in " ".join(quotable(entry).story.split()) else said
    )


def _origin(lore: Entity, entries: Sequence[Entry]) -> tuple[Entry, str] | None:
    entry = last_about(entries, "prompt", lore.prompt) if lore.prompt else None
    return (entry, gist(entry)) if entry else None


def _sentences_naming(lore: Entity, entry: Entry) -> Iterator[tuple[str, int]]:
    """Each sentence of an entry that names it, and how large a part it has there."""
    prose, named = quotable(entry), pattern(lore.names, lore.kind == "person")
    shown = tuple(link.shown for link in prose.wikilinks if named.fullmatch(link.target))
    finder = pattern((*lore.names, *shown), lore.kind == "person") if shown else named
    if not finder.search(prose.story):
        return
    for sentence, after in pairwise([*quotable_sentences(prose.story), ""]):
        parts = [_part(lore, sentence, found) for found in finder.finditer(sentence)]
        if (part := max((each for each in parts if each is not None), default=None)) is not None:
            yield f"{sentence} {after}".rstrip() if len(sentence) < _BARE else sentence, part


def _part(lore: Entity, sentence: str, found: re.Match[str]) -> int | None:
    """None if these words mean something else: `her mother`, or `will` for a man called Will."""
    before, after = sentence[: found.start()], sentence[found.end() :]
    if lore.kind == "person":
        is_common_word = found[0].islower() and " " not in found[0] and lore.name[:1].isupper()
        is_anothers = lore.addressed != lore.name and _ANOTHERS.search(before)
        if is_anothers or is_a_relative(lore.name, found) or (is_common_word and found[0] in SMALL):
            return None
        if is_common_word:
            return _IN_PASSING
    is_plain_noun = found[0].isalpha() and found[0].islower() and not lore.name.islower()
    if is_plain_noun and _QUALIFIED.search(before):  # `the spare hearse` is not the Hearse
        return _IN_PASSING
    if re.match(r"['’]s \w", after) or _BY_THE_WAY.search(before):
        return _IN_PASSING
    return _SUBJECT if _OPENS_A_CLAUSE.search(before) else _OBJECT
