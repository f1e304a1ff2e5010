"""Notice by rule that some prose tells of a death, a departure, a gift or a loss.

A wrong question costs more than a missed one, so whatever is in doubt is left alone.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.app.lore.change_phrases import guard, in_the_past, phrases
from companion.app.lore.references import Sentence, sentences_about
from companion.base.prose.small_words import SMALL
from companion.rules.grimoire import conditions
from companion.rules.grimoire.entity import Entity

_NEW_CLAUSE = re.compile(r"[;:—–]|, (?:and|but|so|then) |\bbut ")
_RECIPIENT = re.compile(r"(?:\bto|gave|given|sold|handed|let) §(\d+)(?!')")
_GRAVEST_FIRST = ("dead", "destroyed", "gone", "held", "given", "broken", "kept")


@dataclass(frozen=True)
class ToldChange:
    entity: Entity
    to: str  # a condition, by name
    quote: str  # the sentence that tells of it
    whom: Entity | None = None  # who was given the thing


def told_changes(
    story: str, known: Sequence[Entity], asked: Sequence[str] = ()
) -> list[ToldChange]:
    """At most one change for each entity, the gravest first. `asked`: the ids in the prompt."""
    said = sentences_about(story, known, asked)
    found: dict[str, ToldChange] = {}
    for number, sentence in enumerate(said):
        later = " ".join(each.marked for each in said[number + 1 :])
        for at, to, end in _changes_in(sentence, known):
            entity = known[at]
            is_return = not conditions.stored(to)
            if not is_return and guard("taken_back").search(f"{sentence.marked[end:]} {later}"):
                continue
            earlier = found.get(entity.id)
            if earlier is None or is_return or _gravity(to) < _gravity(earlier.to):
                whom = _recipient(sentence, known) if to == "given" else None
                found[entity.id] = ToldChange(entity, to, sentence.text, whom)
    changes = (each for each in found.values() if _is_news(each))
    return sorted(changes, key=lambda each: _gravity(each.to))


def _is_news(change: ToldChange) -> bool:
    """The dead are often said to have gone or to be back, so only plain life brings them back."""
    if change.entity.condition == "dead":
        return change.to == "here" and "alive" in change.quote
    return change.to != change.entity.condition_word


def _gravity(condition: str) -> int:
    return (*_GRAVEST_FIRST, condition).index(condition)


def _changes_in(sentence: Sentence, known: Sequence[Entity]) -> Iterator[tuple[int, str, int]]:
    """The index of each entity that changes, its condition, and where the phrase ends."""
    text = in_the_past(sentence.marked)
    if text.rstrip("”\"'").endswith("?"):
        return
    for at, entity in enumerate(known):
        is_named = re.search(rf"§{at}\b", text) is not None
        if not (is_named or (entity.kind == "promise" and _is_the_promise(entity, text, known))):
            continue
        alone = re.sub(rf"§{at}\b", "@", text.replace("@", " "))
        for phrase in phrases(entity.kind):
            told = (
                each for each in phrase.pattern.finditer(alone) if _is_told_as_fact(alone, each)
            )
            if found := next(told, None):
                yield at, phrase.condition, found.end()


def _is_told_as_fact(text: str, found: re.Match[str]) -> bool:
    clause = _NEW_CLAUSE.split(text[: found.start()])[-1]
    is_foreseen = (
        re.search(r"(?i)\b(?:when|before|after|till) (?:@|I|they)?\s*$", clause) and "will" in text
    )
    opens_unreal = is_foreseen or re.match(
        r"\W*(?:if|suppose|I dream|in (?:my|the) dream|an? (?:dream|nightmare)|I wish)",
        text,
        re.IGNORECASE,
    )
    skipped = re.search(r"\b(?:not|never|nearly|almost|would|will)\b.* (?:and|then) ", found[0])
    unreal = opens_unreal or skipped or guard("unreal").search(clause.replace("@", "§") + "§")
    return not (unreal or guard("figurative").match(text, found.end()))


def _is_the_promise(promise: Entity, text: str, known: Sequence[Entity]) -> bool:
    """Whether a sentence about a promise can mean this one: the only one, or one with its words."""
    still_open = [each for each in known if each.kind == "promise" and not each.condition]
    words = {word for word in re.findall(r"\w{4,}", promise.name.lower()) if word not in SMALL}
    is_to_another = re.search(
        r"(?:promise|word|oath|vow) to (?:him|her|them|my |our |§|[A-Z])", text
    )
    owed = (f"to §{at}" for at, each in enumerate(known) if each.id == promise.holder)
    is_only = still_open == [promise] and (not is_to_another or any(each in text for each in owed))
    return is_only or any(word in text.lower() for word in words - {"promise"})


def _recipient(sentence: Sentence, known: Sequence[Entity]) -> Entity | None:
    named = (known[int(at)] for at in _RECIPIENT.findall(sentence.marked))
    return next((each for each in named if each.kind == "person"), None)
