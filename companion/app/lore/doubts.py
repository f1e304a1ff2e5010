"""Tell when the player's writing hints at a change that the game has not been told of.

The game offers nothing on a hint, and changes nothing. It lets that name rest, and asks how
things stand only if the cards call for one of the cast.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from companion.app.lore.change_phrases import sign
from companion.app.lore.epithets import Epithet, as_called, epithets_in
from companion.app.lore.references import (
    NAME_AS_SUBJECT,
    Sentence,
    is_in_prompt,
    may_refer_to,
    sentences_about,
)
from companion.app.lore.telling_sentences import is_subject
from companion.app.lore.told_changes import changes_told_by, promise_words
from companion.base.prose import parse, sentences
from companion.base.prose.small_words import SMALL
from companion.base.sequences import starts_with
from companion.journal.entries.entry import Entry
from companion.rules.grimoire import conditions
from companion.rules.grimoire.entity import Entity

_NEAR = 45  # characters between a name and a word that hints at its fate
_ANOTHER_NAME = re.compile(rf"(?<=[a-z,] )[A-Z][a-z]+|{NAME_AS_SUBJECT}")
_ACTS = re.compile(
    r"§0 (?:and I |\w+ly )?(?!(?:had|would|used|once|always|never|loved|liked|must|might|will|"
    r"wrote|writes|sent|sends|left|taught|gave|who|that|which|and|or|in|on|at|with|was|were)\b)\w"
)
_NO_HINT = re.compile(r"^If |§0 and I buried ")
_NAMED_LATE = re.compile(r"\S+ name (?:is|was) §0")  # what came before was about them
_TOGETHER = re.compile(r"§0.*\b(?:both|neither|(?:two|pair|none|all|one) of them|all three)\b")


class Answer(NamedTuple):
    prompt: str
    prose: str  # what is public of it
    is_its_origin: bool = False  # it was named after this, so a pronoun here may mean it


class Doubts:
    """Whose condition the writing puts in doubt. Entries that were read before are not read again.

    Call `update` before asking.
    """

    def __init__(self) -> None:
        self._entries: Sequence[Entry] = ()
        self._unsaved = Answer("", "")
        self._epithets: set[Epithet] = set()
        self._verdicts: dict[Entity, tuple[int, str | None]] = {}  # by so many of the entries
        self._found: dict[Entity, bool] = {}

    def update(self, entries: Sequence[Entry], unsaved: Answer) -> None:
        """Take the public entries as they now stand, and the answer that is being saved."""
        if entries is self._entries and unsaved == self._unsaved:
            return
        known = len(self._entries)
        if not starts_with(entries, self._entries):
            self._epithets, self._verdicts, known = set(), {}, 0
        self._epithets |= epithets_in(entries[known:])
        self._entries, self._unsaved, self._found = entries, unsaved, {}

    def __contains__(self, entity: Entity) -> bool:
        entity = replace(entity, seen=0, taken=None)
        if entity not in self._found:
            known = as_called(entity, self._epithets)
            latest = _verdict(known, [self._unsaved])
            self._found[entity] = bool(self._of_the_entries(known) if latest is None else latest)
        return self._found[entity]

    def _of_the_entries(self, entity: Entity) -> str | None:
        read, earlier = self._verdicts.get(entity, (0, None))
        later = _verdict(entity, answers_since_told(entity, self._entries[read:]))
        verdict = earlier if later is None else later
        self._verdicts[entity] = (len(self._entries), verdict)
        return verdict


def answers_since_told(entity: Entity, entries: Sequence[Entry]) -> Iterator[Answer]:
    """Those of some public entries that are no older than its condition, the newest first."""
    # The turn that told of a change is about that change, and hints at no further one.
    first = entity.told + bool(entity.condition)
    for entry in reversed(entries):
        is_its_naming = entity.kind == "promise" and entry.about.get("turn", 0) <= entity.turn
        if entry.about.get("turn", 0) >= first and tells_of_events(entry) and not is_its_naming:
            yield Answer(entry.prompt, entry.prose, is_named_after(entity, entry))


def tells_of_events(entry: Entry) -> bool:
    """A boast at brunch does not, and nor does a spell that is invented in a duel."""
    return "words" not in entry.about


def is_named_after(entity: Entity, entry: Entry) -> bool:
    """Whether a person was given a name after this entry, which speaks of them without it."""
    is_origin = entity.kind == "person" and entity.prompt == entry.about.get("prompt")
    return bool(entity.prompt) and is_origin and not may_refer_to(entity, entry.prose)


def hint(entity: Entity, answers: Iterable[Answer]) -> str:
    """The sentence that puts its condition in doubt, if any. The `answers` are the newest first.

    A later sentence in which it simply goes about its business settles the doubt.
    """
    return _verdict(entity, answers) or ""


def _verdict(entity: Entity, answers: Iterable[Answer]) -> str | None:
    """The `_reading` of the first answer that has one."""
    if entity.condition in ("dead", "destroyed", "kept", "broken") or entity.kind == "spell":
        return ""
    # Only what `_reading` looks at, so that its results are found again on a later turn.
    was_vouched_for = entity.told > entity.turn and not entity.condition
    entity = replace(entity, seen=0, told=0, mark="", taken=None)
    readings = (_reading(entity, answer, was_vouched_for) for answer in answers)
    return next((each for each in readings if each is not None), None)


@lru_cache(maxsize=16384)
def _reading(entity: Entity, answer: Answer, was_vouched_for: bool) -> str | None:
    """A sentence that hints; the empty text if the answer settles any doubt; or else None.

    Once the player has said that all is as usual, only a sentence that refers to it can hint.
    """
    if entity.kind == "promise":
        return _reading_of_a_promise(entity, parse(answer.prose).story)
    is_asked = answer.is_its_origin or is_in_prompt(entity, answer.prompt)
    if not (is_asked or may_refer_to(entity, answer.prose)):
        return None
    story, asked = parse(answer.prose).story, [entity.id] if is_asked else []
    said = sentences_about(story, [entity], asked)
    signs = _signs(entity)
    for sentence, near in _passages(said, entity):
        is_heeded = not was_vouched_for or "§0" in sentence.marked
        is_heeded = is_heeded and not _NO_HINT.search(sentence.marked)
        if is_heeded and any(each.search(near) for each in signs):
            return sentence.text
    if is_asked and entity.kind == "person" and not entity.condition and (fate := sign("fate")):
        for sentence in takewhile(lambda each: not is_subject(entity, each.text), reversed(said)):
            if fate.search(sentence.marked) and not _names_another(sentence):
                return sentence.text
    if not was_vouched_for and (told := changes_told_by(said, [entity], story)):
        return told[0].quote  # its offer may have been passed over, or had the wrong change
    acting = next((each.text for each in said if _is_about(entity, each)), None)
    if not entity.condition:
        return "" if acting else None
    # One who is away or held, and is seen at something unprompted, may be back.
    return acting if entity.kind == "person" and not is_asked else None


def _is_about(entity: Entity, sentence: Sentence) -> bool:
    """Whether it goes about its business there. The dead and the absent are subjects too."""
    return is_subject(entity, sentence.text) and bool(_ACTS.search(sentence.marked))


def _signs(entity: Entity) -> list[re.Pattern[str]]:
    others = [word for word in conditions.words_for(entity.kind) if word != entity.condition_word]
    wanted = others if entity.condition else [word for word in others if conditions.stored(word)]
    wanted += ["won"] if entity.part == "need" else []
    return [found for word in wanted if (found := sign(word))]


def _passages(said: Sequence[Sentence], entity: Entity) -> Iterator[tuple[Sentence, str]]:
    """The words in which a hint could stand, each with its sentence.

    They are those near a reference to it, all of a sentence of which it is the subject, the only
    person or one of `both`, and the sentence after the last reference, unless that names another.
    """
    referring = [at for at, each in enumerate(said) if "§0" in each.marked]
    for sentence in (said[at] for at in referring):
        is_alone = entity.kind == "person" and not _names_another(sentence)
        is_meant = is_alone or _TOGETHER.search(sentence.marked)
        if is_meant or sentence.marked.startswith("§0") or is_subject(entity, sentence.text):
            yield sentence, sentence.marked
        for found in re.finditer("§0", sentence.marked):
            yield sentence, sentence.marked[max(0, found.start() - _NEAR) : found.end() + _NEAR]
    if referring and referring[0] and _NAMED_LATE.match(said[referring[0]].marked):
        yield said[referring[0] - 1], said[referring[0] - 1].marked
    for after in said[referring[-1] + 1 :][:1] if referring else ():
        if not _names_another(after):
            yield after, after.marked


def _names_another(sentence: Sentence) -> bool:
    return any(name.lower() not in SMALL for name in _ANOTHER_NAME.findall(sentence.marked))


def _reading_of_a_promise(promise: Entity, story: str) -> str | None:
    """A promise is kept or broken by deeds, so any entry with most of its words may tell it."""
    if promise.name.lower() in story.lower():
        return ""  # it is made there, or made again
    words = promise_words(promise)
    found = sorted(word for word in words if re.search(rf"(?i)\b{word}", story))
    if not words or len(found) < len(words) * 2 / 3:
        return None
    return next((each for each in sentences(story) if found[0] in each.lower()), story)
