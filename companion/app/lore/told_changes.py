"""Notice by rule that some prose tells of a death, a departure, a gift or a loss.

A wrong question costs more than a missed one, so whatever is in doubt is left alone.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from companion.app.lore.change_phrases import cues, guard, in_the_past, introductions, phrases
from companion.app.lore.references import MARK, Sentence, sentences_about
from companion.base.prose.small_words import SMALL
from companion.rules.grimoire import conditions
from companion.rules.grimoire.entity import Entity

_NEW_CLAUSE = re.compile(r"[;:—–]|, (?:and|but|so|then|because|that) |\bbut ")
_RECIPIENT = re.compile(r"(?:(?<!take )(?<!carry )\bto|gave|given|sold|handed|let) §(\d+)(?!')")
_AFTER_A_PREPOSITION = re.compile(
    r"\w+ (?:behind|beside|near|next to|opposite|outside|below|above) $"
)
# What makes an object of the name after it, as in `ordered by Maren` or `I direct him left`.
_BEFORE_AN_OBJECT = re.compile(
    r"\b(?:by|with|to|at|from|(?:direct|point|steer|turn|wave|guide)(?:s|e?d)?|sends?|sent|"
    r"told|tells?) $"
)
# `the years they had left`
_OF_WHAT_REMAINS = re.compile(r"\b(?:years|days|hours|time|money|strength|all|what|little) $")
_OWED_TO = re.compile(
    r"(?:(?:promise|word|oath|vow) to|as I (?:had )?promised) "
    r"(?:§(\d+)|him|her|them|my |our |the |[A-Z])"
)
_BEFORE = 2  # sentences before a cue in which its subject may stand
_CUED_KINDS = ("person", "thing", "place", "promise")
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
    return changes_told_by(sentences_about(story, known, asked), known, story)


def changes_told_by(
    said: Sequence[Sentence], known: Sequence[Entity], story: str
) -> list[ToldChange]:
    """As `told_changes`, for a story whose references have been marked."""
    if not any(_may_tell(sentence, known) for sentence in said):
        return []
    found: dict[str, ToldChange] = {}
    for number, sentence in enumerate(said):
        for at, to, end in _changes_in(sentence, known, story):
            if guard("frame").search(" ".join(each.marked for each in said[: number + 1])):
                break
            entity, later = known[at], " ".join(each.marked for each in said[number + 1 :])
            is_return = not conditions.stored(to)
            rest = re.sub(rf"§{at}\b", "@", f"{sentence.marked[end:]} {later}")
            if not is_return and _is_taken_back(to, rest):
                continue
            earlier = found.get(entity.id)
            if (
                earlier is None
                or (is_return and earlier.quote != sentence.text)
                or _gravity(to) < _gravity(earlier.to)
            ):
                whom = _recipient(sentence, known) if to == "given" else None
                found[entity.id] = ToldChange(entity, to, sentence.text, whom)
    changes = [each for each in found.values() if _is_news(each)]
    changes = changes or [each for each in _cued(said, known, story) if _is_news(each)][:1]
    return sorted(changes, key=lambda each: _gravity(each.to))


def _is_taken_back(to: str, rest: str) -> bool:
    """Whether the `rest` of an entry shows that a change which it told of did not last."""
    is_about = to in ("dead", "away") and guard("still_about").search(rest)
    is_found = to != "dead" and guard("found_again").search(rest)
    return bool(is_about or is_found or guard("taken_back").search(rest))


def _may_tell(sentence: Sentence, known: Sequence[Entity]) -> bool:
    """Only a promise can be told of with no reference to it."""
    return "§" in sentence.marked or any(each.kind == "promise" for each in known)


def condition_as_introduced(person: Entity, story: str, others: Sequence[Entity]) -> str:
    """How some prose says that a person stands who is not yet lore, however long that has been."""
    known = [person, *others]
    for change in told_changes(story, known):
        if change.entity == person:
            return change.to
    for sentence in sentences_about(story, known, ()):
        text = re.sub(r"§0\b", "@", sentence.marked.replace("@", " "))
        for phrase in introductions():
            found = phrase.pattern.search(text)
            if found and (", who" in found[0] or _is_told_as_fact(text, found)):
                return phrase.condition
    return ""


def _cued(said: Sequence[Sentence], known: Sequence[Entity], story: str) -> Iterator[ToldChange]:
    """What is told a little way from the name, as in `Tam did not wake. I dug the grave.`

    A cue is taken to be about the only one of its kind that the sentences around it speak of.
    """
    whole = " ".join(each.marked for each in said)
    if any(
        guard(name).search(whole) for name in ("frame", "taken_back", "found_again", "not_today")
    ):
        return
    kinds = [kind for kind in _CUED_KINDS if any(each.kind == kind for each in known)]
    for number, sentence in enumerate(said):
        if sentence.marked.endswith("?"):
            continue
        around = said[max(0, number - _BEFORE) : number + 2]
        for kind in kinds:
            meant = _spoken_of([sentence], known, kind, story)
            meant = meant or _spoken_of(around, known, kind, story)
            tenses = _in_both_tenses(sentence.marked) if len(meant) == 1 else []
            for cue, text in product(cues(kind), tenses):
                found = cue.pattern.search(text)
                named = [known[at] for at in _named_in(found[0])] if found else []
                is_of_another = named and meant[0] not in named
                if found and not is_of_another and _is_told_as_fact(text, found):
                    yield ToldChange(meant[0], cue.condition, sentence.text)


def _in_both_tenses(marked: str) -> list[str]:
    return list(dict.fromkeys((in_the_past(marked), marked)))


def _spoken_of(
    said: Sequence[Sentence], known: Sequence[Entity], kind: str, story: str
) -> list[Entity]:
    named = _named_in(" ".join(each.marked for each in said))
    return [
        each
        for at, each in enumerate(known)
        if each.kind == kind and (at in named or (kind == "promise" and _words_shared(each, story)))
    ]


def _named_in(marked: str) -> set[int]:
    return {int(at) for at in MARK.findall(marked)}


def _words_shared(promise: Entity, story: str) -> int:
    return sum(bool(re.search(rf"(?i)\b{word}", story)) for word in promise_words(promise))


def _is_news(change: ToldChange) -> bool:
    """The dead are often said to have gone or to be back, so only plain life brings them back."""
    if change.entity.condition == "dead":
        return change.to == "here" and "alive" in change.quote
    if change.entity.condition == "destroyed":  # it is gone, and so it is lost
        return change.to == "had"
    return change.to != change.entity.condition_word


def _gravity(condition: str) -> int:
    return (*_GRAVEST_FIRST, condition).index(condition)


def _changes_in(
    sentence: Sentence, known: Sequence[Entity], story: str
) -> Iterator[tuple[int, str, int]]:
    """The index of each entity that changes, its condition, and where the phrase ends."""
    if not _may_tell(sentence, known):
        return
    text = sentence.marked
    if text.rstrip("”\"'").endswith("?"):
        text = text.rpartition(", and ")[0]  # only what comes before the question is told
    named, tenses = _named_in(text), _in_both_tenses(text)
    for at, entity in enumerate(known):
        is_meant = entity.kind == "promise" and _is_the_promise(entity, sentence, story, known)
        if not (at in named or is_meant):
            continue
        readings = tuple(re.sub(rf"§{at}\b", "@", each.replace("@", " ")) for each in tenses)
        for condition, end in _conditions_told(entity.kind, readings):
            yield at, condition, end


@lru_cache(maxsize=1024)  # the offers and the doubts both read each sentence
def _conditions_told(kind: str, readings: tuple[str, ...]) -> list[tuple[str, int]]:
    """Each condition that a sentence gives to its `@`, and where the phrase ends."""
    conditions_told = []
    for phrase in phrases(kind):
        matches = (each for reading in readings for each in phrase.pattern.finditer(reading))
        told = (each for each in matches if _is_told_as_fact(each.string, each))
        if found := next(told, None):
            conditions_told.append((phrase.condition, found.end()))
    return conditions_told


def _is_told_as_fact(text: str, found: re.Match[str]) -> bool:
    clause = _NEW_CLAUSE.split(text[: found.start()])[-1]
    is_foreseen = re.search(
        r"(?i)\b(?:when|before|after|till) (?:@|I|they)?\s*$", clause
    ) and re.search(r"\b(?:will|wants?|shall)\b", text)
    opens_unreal = is_foreseen or re.match(
        r"\W*(?:if|suppose|I dream|in (?:my|the) dream|(?:an? )?(?:dream|nightmare)|I wish)",
        text,
        re.IGNORECASE,
    )
    skipped = re.search(r"\b(?:not|never|nearly|almost|would|will)\b.* (?:and|then) ", found[0])
    if found[0].startswith("@") and _AFTER_A_PREPOSITION.search(clause):
        return False  # as in `The barn behind the mill burned down`
    if found[0].startswith("@ ") and _BEFORE_AN_OBJECT.search(clause):
        return False
    if re.match(r"@ ha\w+ left", found[0]) and _OF_WHAT_REMAINS.search(clause):
        return False
    unreal = opens_unreal or skipped or guard("unreal").search(clause.replace("@", "§") + "§")
    return not (unreal or guard("figurative").match(text, found.end()))


def promise_words(promise: Entity) -> set[str]:
    """The words by which a diary would speak of it, such as `bring` and `noll`."""
    words = set(re.findall(r"\w{3,}", promise.name.lower()))
    return {word for word in words - {"promise", "never"} if word not in SMALL}


def _is_the_promise(
    promise: Entity, sentence: Sentence, story: str, known: Sequence[Entity]
) -> bool:
    """Whether a sentence about a promise can mean this one.

    It goes by its words, and then by whom it was made to. Failing both, it must be the only one.
    """
    promises = [each for each in known if each.kind == "promise"]
    own = _words_shared(promise, sentence.text)
    if any(_words_shared(each, sentence.text) > own for each in promises):
        return False
    if own > 1:
        return True
    if owed_to := _OWED_TO.search(sentence.marked):
        is_owed = owed_to[1] and known[int(owed_to[1])].id == promise.holder
        return bool(is_owed or (not promise.holder and _words_shared(promise, story)))
    is_only = [each for each in promises if not each.condition] == [promise]
    return is_only or (not promise.condition and _words_shared(promise, story) > 0)


def _recipient(sentence: Sentence, known: Sequence[Entity]) -> Entity | None:
    named = (known[int(at)] for at in _RECIPIENT.findall(sentence.marked))
    return next((each for each in named if each.kind == "person"), None)
