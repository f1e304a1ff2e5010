"""Choose written questions for an entry, and fill their slots with what it holds."""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from companion.base import nouns
from companion.base.language import draft_language
from companion.base.plurals import is_plural
from companion.base.prose import sentences
from companion.base.prose.small_words import SMALL
from companion.muse.questions import noticing
from companion.muse.questions.scene import Scene
from companion.muse.text import keywords, model_prompts
from companion.muse.text.model_prompts import cut

LONGEST_QUOTE = 90  # characters
_I_WITH_AUXILIARIES = (
    r"I(?:['’](?:ve|d))?(?: (?:have|had|then|also|only|just|once|even|still|finally))* "
)
_CLAUSE_END = re.compile(r"[,;:(—–)]\s*|\s-+\s|\s(?=(?:and|but|so|because) (?:I|he|she|they|we)\b)")
_JOINER = re.compile(r"(?i)^(?:(?:and|but|so|because|then|though|although|yet|now)\s+)+")
_SPEECH = re.compile(r'“[^”]*”|"[^"]*"')
_SPELL_PROMPT = re.compile(r"(?i)through the lens of|what does (the|this|your) spell do")
_PRONOUN = re.compile(r"(?i)\b(he|she|him|her|his)\b")
_NAME = re.compile(r"^(?:Mrs?|Miss|Dr)\b|[a-z,] [A-Z][a-z]+ (?:said|says|came|was|is|has|had)\b")
# How promising each kind of question is, beside a moment's `weight`.
_WEIGHTS = {
    "friend": 6,
    "foe": 6,
    "new_spell": 7.5,
    "person": 5.8,
    "promise": 5,
    "lore": 4.5,
    "closing": 4.5,
    "thing": 5,
    "place": 4.5,
    "absent_friend": 3.4,
    "absent_foe": 3,
    "any": 3.3,
    "blank": 3,
    "blank_person": 5,
    "blank_thing": 3.5,
}


@dataclass(frozen=True)
class Candidate:
    text: str
    line: str  # as the bank has it
    angle: str
    subject: str  # the name or the quotation that fills it
    score: float


def candidates(scene: Scene) -> list[Candidate]:
    """Every written question that fits the scene."""
    draft, bank = cut(scene.draft, 900, keep_end=True), model_prompts.table("questions")
    found: list[Candidate] = []

    def offer(lines: Sequence[str], angle: str, subject: str, weight: float) -> None:
        for line in lines:
            tie_breaker = zlib.crc32(
                f"{line}{subject}{draft or scene.prompt}".encode(errors="replace")
            )
            text = re.sub("{{ (it|other) }}", lambda _: _addressed(subject), line)
            text = f"“{subject}”: {line}" if angle in ("moment", "closing") else text
            found.append(Candidate(text, line, angle, subject, weight + tie_breaker % 100 / 200))

    if (language := draft_language(draft)) != "en":
        offer(bank["languages"].get(language, bank)["any"], "any", "", 0)
        return found
    for kind, subject, bonus in _subjects(scene, draft):
        angle = "person" if kind in ("friend", "foe") else kind.partition("_")[0]
        offer(bank[kind], angle, subject, _WEIGHTS[kind] + bonus)
    for quote, lines, weight in _moments(draft):
        offer(lines, "moment", quote, weight)
    return found


def best(
    pool: Sequence[Candidate], chosen: Sequence[Candidate], staleness: Callable[[Candidate], float]
) -> Candidate | None:
    """The best one to put beside those `chosen`: from another angle, and on another subject."""

    def worth(each: Candidate) -> float:
        same_angle = sum(other.angle == each.angle for other in chosen)
        same_subject = each.subject and any(
            _overlap(other.subject, each.subject) for other in chosen
        )
        subject_penalty = 6 if same_subject else 0
        return each.score - 2.5 * same_angle - subject_penalty - staleness(each)

    lines = {each.line for each in chosen}
    return max((each for each in pool if each.line not in lines), key=worth, default=None)


def _subjects(scene: Scene, draft: str) -> Iterator[tuple[str, str, float]]:
    """Each list of the bank that applies, what fills it, and how much that stands out."""
    if not draft:
        yield "blank", "", 0
        prompt = cut(scene.prompt, 130)
        cast = {name: "person" for name in (*scene.friends, *scene.foes) if _named(name, prompt)}
        for name, kind in (cast | noticing.by_words(prompt)).items():
            if kind != "place" and not is_plural(name):
                yield f"blank_{kind}", cut(name, 30), 0
        return
    yield "any", "", 0
    if of_spell := bool(_SPELL_PROMPT.search(scene.prompt)):
        yield "new_spell", "", 0
    elif closing := _closing(draft):
        yield "closing", closing, 0
    # A name with an 's is likely to be a spell's.
    prompt = re.sub(r"\w+['’]s\b", "", cut(scene.prompt, 130))
    for name, kind in noticing.by_words(prompt).items():
        unnamed = not (of_spell or keywords.count_shared(draft, name.split()[-1:]))
        if kind == "person" and unnamed and not is_plural(name):
            yield kind, name, -1.5 - len(sentences(draft)) / 4
    present = []
    for side, names in (("friend", scene.friends), ("foe", scene.foes)):
        for name in filter(None, (cut(name, 30) for name in names)):
            if _named(name, draft) or _named(name, prompt):
                present.append(name)
                yield side, name, _prominence(name, "person", draft, prompt)
            else:
                yield f"absent_{side}", name, 0
    lore = {cut(name, 30): kind for name, kind in scene.lore}
    noticed = lore | {cut(name, 30): kind for name, kind in scene.noticed}
    for name, kind in (noticed | noticing.by_words(draft)).items():
        if not name or any(_named(each, name) for each in present):
            continue
        bonus = _prominence(name, kind, draft, prompt)
        if of_spell:  # what a spell's description names is mostly an example, and not the story
            bonus -= 3
        if kind == "promise":
            if name.startswith("to "):
                yield kind, name, 0
        elif not is_plural(name):  # the questions' verbs are singular
            if name in lore:
                yield "lore", name, bonus
                bonus += 1
            if kind in _WEIGHTS:
                yield kind, name, bonus


def _prominence(name: str, kind: str, draft: str, prompt: str) -> float:
    """From -3 for a passing mention in a long entry, to 1 for what the entry is about."""
    said, words = sentences(draft), keywords.split(name) or [name]
    own = [word for word in words if word.istitle() and not nouns.kind_of(word)] or words[-1:]
    naming = re.compile(rf"\b(?:{'|'.join(map(re.escape, own))})\b")
    named = [bool(naming.search(sentence)) for sentence in said]
    about: float = sum(named)
    if naming.search(prompt):
        about += 1
    if kind == "person" and any(named):
        # `He` and `she` are taken for this person until somebody else is named. One who is only
        # `the nurse`, and only once, is seldom who they mean.
        after = takewhile(lambda each: not _NAME.search(each), said[named.index(True) + 1 :])
        pronouns = sum(bool(_PRONOUN.search(sentence)) for sentence in after)
        about += (
            pronouns if about > 1 or (named[0] and not name.islower()) else min(pronouns, 1) / 2
        )
    return min(4 * about / min(max(len(said), 1), 4) - 3, 1)


def _named(name: str, text: str) -> bool:
    parts = [word for word in keywords.split(name) if word.lower() not in SMALL]
    return bool(parts) and bool({parts[0], parts[-1]} & set(re.findall(r"\w+", text)))


def _overlap(one: str, other: str) -> bool:
    """The same name, or quotations of one sentence."""
    short, long = sorted((one, other), key=len)
    return short == long or (len(short.split()) > 3 and short in long)


def _addressed(name: str) -> str:
    return re.sub("(?i)^(my|our) ", "your ", name)


def _closing(draft: str) -> str:
    """The last thing that the wizard did, if it is near the end and can be quoted whole."""
    for sentence in reversed(sentences(_SPEECH.sub("\0", draft))[-2:]):
        quote = _JOINER.sub("", sentence).strip(" .!…")
        did = re.match(r"I (?:have )?(\w+)", quote)
        if not (did and nouns.is_verb(did[1]) and len(keywords.content_words(quote)) > 2):
            continue
        if len(quote) <= LONGEST_QUOTE and not re.search("[?\0]", quote):
            return quote
    return ""


def _moments(draft: str) -> Iterator[tuple[str, list[str], float]]:
    """What others say aloud is left out: its `I` is not the wizard."""
    said = [each for each in sentences(_SPEECH.sub("\0", draft)) if not each.endswith("?")]
    for place, sentence in enumerate(said, 1):
        for cue, lines, weight in _cues():
            if (found := cue.search(sentence)) and (quote := _clause(sentence, *found.span())):
                yield quote, lines, weight + place / len(said) / 2


def _clause(sentence: str, start: int, end: int) -> str:
    """The sentence, or as much of it around a cue as can be quoted."""
    breaks = list(_CLAUSE_END.finditer(sentence))
    first = max((each.end() for each in breaks if each.end() <= start), default=0)
    stops = [each.start() for each in breaks if each.start() >= end] + [len(sentence)]
    for begin, stop in ((0, len(sentence)), *((first, stop) for stop in reversed(stops))):
        quote = _JOINER.sub("", sentence[begin:stop]).strip(" .!…,")
        whole = len(quote.split()) > 2 and not re.search(r"\0|^(that|who|which) ", quote)
        if whole and len(quote) <= LONGEST_QUOTE:
            return quote
    return ""


@cache
def _cues() -> list[tuple[re.Pattern[str], list[str], float]]:
    return [
        (
            re.compile(rf"(?i)\b(?:{_widened(each['cue'])})\b"),
            each["questions"],
            each["weight"],
        )
        for each in model_prompts.table("moments")["moment"]
    ]


def _widened(cue: str) -> str:
    return re.sub(r"\bI ", lambda _: _I_WITH_AUXILIARIES, cue.replace("'", "['’]"))
