"""Choose written questions for an entry, and fill their slots with what it holds."""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from companion.base.prose import sentences
from companion.muse import keywords, model_prompts, noticing
from companion.muse.model_prompts import cut
from companion.muse.scene import Scene

LONGEST_QUOTE = 90  # characters
_HELPERS = r"I(?:['’](?:ve|d))?(?: (?:have|had|then|also|only|just|once|even|still|finally))* "
_CLAUSE_END = re.compile(r"[,;:(—–)]\s*|\s-+\s|\s(?=(?:and|but|so|because) (?:I|he|she|they|we)\b)")
_JOINER = re.compile(r"(?i)^(?:(?:and|but|so|because|then|though|although|yet)\s+)+")
_SPEECH = re.compile(r'“[^”]*”|"[^"]*"')
_SPELL_PROMPT = re.compile(r"(?i)through the lens of|what does (the|this|your) spell do")
_ENGLISH = re.compile(r"(?i)\b(the|and|of|to|I|it|my|is|that|with|you|for|have|had|not|she|his)\b")
# How promising each kind of question is, beside a moment's `weight`.
_WEIGHTS = {
    "friend": 6.5,
    "foe": 6.5,
    "new_spell": 7.5,
    "person": 5.5,
    "promise": 5,
    "lore": 4,
    "closing": 4.2,
    "thing": 3.8,
    "place": 3.2,
    "absent_friend": 3.4,
    "absent_foe": 3,
    "any": 2.5,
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
            lot = zlib.crc32(f"{line}{subject}{draft or scene.prompt}".encode(errors="replace"))
            text = re.sub("{{ (it|other) }}", lambda _: _addressed(subject), line)
            text = f"“{subject}”: {line}" if angle in ("moment", "closing") else text
            found.append(Candidate(text, line, angle, subject, weight + lot % 100 / 200))

    if (language := language_of(draft)) != "en":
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
        return each.score - 2.5 * same_angle - 6 * bool(same_subject) - staleness(each)

    lines = {each.line for each in chosen}
    return max((each for each in pool if each.line not in lines), key=worth, default=None)


def language_of(text: str) -> str:
    """`en`, one of the bank's other languages, or nothing if it is some other."""
    words = keywords.split(text.lower())
    if len(re.findall(r"[^\W\d\x00-\u024f]", text)) > len(re.findall("[A-Za-z]", text)):
        return ""
    english = len(_ENGLISH.findall(text))
    counts = {
        code: sum(map(set(about["words"].split()).__contains__, words))
        for code, about in model_prompts.table("questions")["languages"].items()
    }
    likeliest = max(counts, key=lambda code: counts[code])
    if counts[likeliest] > english + 1:
        return str(likeliest)
    return "en" if len(words) < 15 or english >= len(words) / 15 else ""


def _subjects(scene: Scene, draft: str) -> Iterator[tuple[str, str, float]]:
    """Each list of the bank that applies, what fills it, and how much that stands out."""
    if not draft:
        yield "blank", "", 0
        prompt = cut(scene.prompt, 130)
        cast = {name: "person" for name in (*scene.friends, *scene.foes) if _named(name, prompt)}
        for name, kind in (cast | noticing.by_words(prompt)).items():
            if kind != "place":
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
        if kind == "person" and not (of_spell or keywords.shared(draft, name.split()[-1:])):
            yield kind, name, -0.8
    present = []
    for side, names in (("friend", scene.friends), ("foe", scene.foes)):
        for name in filter(None, (cut(name, 30) for name in names)):
            if (written := _named(name, draft)) or _named(name, prompt):
                present.append(name)
                yield side, name, 0 if written else -1
            else:
                yield f"absent_{side}", name, 0
    lore = {cut(name, 30): kind for name, kind in scene.lore}
    noticed = lore | {cut(name, 30): kind for name, kind in scene.noticed}
    for rank, (name, kind) in enumerate((noticed | noticing.by_words(draft)).items()):
        if not name or any(_named(each, name) for each in present):
            continue
        if name in lore:
            yield "lore", name, 0
        if kind in ("person", "place", "thing") or (kind == "promise" and name[:3] == "to "):
            # What a spell's description names is mostly an example, and no part of the story.
            yield kind, name, (name in lore) - min(rank, 5) * 0.2 - 3 * of_spell


def _named(name: str, text: str) -> bool:
    parts = [word for word in keywords.split(name) if word.lower() not in keywords.SMALL]
    return bool(parts) and bool({parts[0], parts[-1]} & set(re.findall(r"\w+", text)))


def _overlap(one: str, other: str) -> bool:
    """The same name, or quotations of one sentence."""
    short, long = sorted((one, other), key=len)
    return short == long or (len(short.split()) > 3 and short in long)


def _addressed(name: str) -> str:
    return re.sub("(?i)^(my|our) ", "your ", name)


def _closing(draft: str) -> str:
    """The last sentence that says much and can be quoted whole."""
    for sentence in reversed(sentences(_SPEECH.sub("\0", draft))[-3:]):
        quote = _JOINER.sub("", sentence).strip(" .!…")
        telling = len(keywords.telling(quote)) > 2 and not re.search("[?\0]", quote)
        if telling and len(quote) <= LONGEST_QUOTE + 20:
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
        if len(quote) <= LONGEST_QUOTE and len(quote.split()) > 2 and "\0" not in quote:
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
    return re.sub(r"\bI ", lambda _: _HELPERS, cue.replace("'", "['’]"))
