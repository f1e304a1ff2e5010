"""Choose written questions for an entry.

A slot takes only a name that the game knows, or a clause of the player's.
"""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from companion.base.language import draft_language
from companion.muse.calls import Call
from companion.muse.questions import clauses, moments, promises, situations, tones
from companion.muse.questions.scene import Known, Scene
from companion.muse.recall.recall_index import Likeness
from companion.muse.text import keywords, model_prompts
from companion.muse.text.model_prompts import cut

_SPELL_PROMPT = re.compile(r"(?i)through the lens of|what does (the|this|your) spell do")
_SLOT = re.compile(r"\{(\w+)\}")
_MOST_SENTENCES = 14  # the last of an entry, which the model reads one by one
_LEAST_CHANCE = 0.28  # of the likeliest situation, for it to be asked about
_LEAST_OTHER_CHANCE = 0.45  # and of any other
_LEAST_PRESUMING_CHANCE = 0.5  # and of one that presumes much, such as a death
_DEATHS = ("death", "funeral", "grief", "killing")


@dataclass(frozen=True)
class Candidate:
    text: str
    line: str  # as the bank has it
    angle: str
    subject: str  # the name or the quotation that fills it
    score: float


@dataclass(frozen=True)
class _Topic:
    """Some lines of the bank, with what fills them and how promising they are here."""

    lines: Sequence[str]
    angle: str
    weight: float
    quote: str = ""  # which goes before the question
    name: str = ""
    holder: str = ""


def candidates(
    scene: Scene, model: Likeness | None = None, call: Call | None = None
) -> list[Candidate]:
    """Every written question that fits the scene. A `model` tells what the entry is about."""
    draft, prompt = cut(scene.draft, 900, keep_end=True), cut(scene.prompt, 130)
    if (language := draft_language(draft)) != "en":
        bank = model_prompts.table("questions")
        topics = [_Topic(bank["languages"].get(language, bank["any"])["questions"], "any", 0)]
    elif draft:
        topics = list(_topics(scene, prompt, draft, model, call or Call()))
    else:
        topics = list(_ways_in(scene))
    found = []
    for topic in topics:
        for place, line in enumerate(topic.lines):  # the surest of a list come first
            if text := _filled(line, topic):
                subject = topic.quote or (topic.name if _SLOT.search(line) else "")
                chance = zlib.crc32(f"{line}{subject}{draft or prompt}".encode(errors="replace"))
                score = topic.weight + chance % 100 / 400 - place / 6
                found.append(Candidate(text, line, topic.angle, subject, score))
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
        echoes = sum(_echo(other.line, each.line) for other in chosen)
        return each.score - 2.2 * same_angle - 1.5 * echoes - subject_penalty - staleness(each)

    lines = {each.line for each in chosen}
    return max((each for each in pool if each.line not in lines), key=worth, default=None)


def _filled(line: str, topic: _Topic) -> str:
    """The question as it is asked; or nothing, if it has a slot that cannot be filled."""
    slots = {"it": topic.name, "person": topic.name, "holder": topic.holder}
    if not all(slots[slot] for slot in _SLOT.findall(line)):
        return ""
    text = _SLOT.sub(lambda slot: slots[slot[1]], line)
    return f"“{topic.quote}”: {text[0].lower()}{text[1:]}" if topic.quote else text


def _listed(key: str, bonus: float = 0, quote: str = "", about: Known | None = None) -> _Topic:
    """One of the lists in questions.toml."""
    listed = model_prompts.table("questions")[key]
    name, holder = (cut(about.name, 40), cut(about.holder, 40)) if about else ("", "")
    return _Topic(listed["questions"], key, listed["weight"] + bonus, quote, name, holder)


def _ways_in(scene: Scene) -> Iterator[_Topic]:
    """For a blank page."""
    yield _listed("blank")
    for each in scene.known:
        if each.prompted and each.condition:
            yield from _about(each, 0)
        elif each.prompted and each.kind in ("person", "thing"):
            yield _listed(f"blank_{each.kind}", about=each)


def _topics(
    scene: Scene, prompt: str, draft: str, model: Likeness | None, call: Call
) -> Iterator[_Topic]:
    lines = [line for each in scene.lines[-40:] if (line := cut(each, 900)) and line in draft]
    form = laid_out_as = clauses.form_of(draft, lines)
    readers = (each for each in scene.known if _names(each, clauses.greeting(draft)))
    if form == "letter" and any(each.condition == "dead" for each in readers):
        form = ""  # a letter's questions take it that it will be read
        laid_out_as = "letter" if len(lines) > 1 else ""  # its sign-off is still no telling line
    said = clauses.statements(draft, lines, form)[-_MOST_SENTENCES:]
    if _SPELL_PROMPT.search(prompt):  # what a spell's description tells of is mostly an example
        yield from (_listed("any"), _listed("new_spell"))
        return
    reading = situations.read(prompt, draft, said, model, call)
    known = promises.with_ended_ones_named(scene.known, prompt, draft)
    present = [each for each in known if each.spellings or each.prompted]
    dead = [each for each in present if each.condition == "dead"]
    # The entry may tell of a death that the lore does not know of yet.
    dying = any(
        each.situation.name in _DEATHS and each.chance >= _LEAST_CHANCE for each in reading.matches
    )
    mourning = dying or any(each.condition in ("dead", "gone") for each in present)
    tone = tones.tone_of(prompt, draft, form)
    if mourning and tone != "lyrical":  # its happiness is over, and its jokes may be none
        tone = ""
    yield from _fallbacks(form, tone, clauses.is_to_a_stranger(prompt, draft))
    if form != "verse" and (quote := clauses.telling(said, reading.charges, laid_out_as)):
        # The longer the prose, the less likely that this is the line on which it turns.
        doubt = 0 if form else min(len(said) / 20, 0.5)
        yield _listed(f"{_line_kind(quote, form, tone, mourning)}_line", -doubt, quote)

    living = [each for each in present if each.kind == "person" and not each.condition]
    person = cut(living[0].name, 40) if len(living) == 1 and not dying else ""
    settled = any(each.kind == "promise" and each.condition for each in present)
    outcome = promises.outcome(prompt, draft)
    if outcome and not settled:
        yield _listed(f"word_{outcome}")
    for situation, weight in _weighed(reading.matches):
        ended = situation.name == "promise" and (settled or outcome)
        if (situation.of_the_dead or not dead) and not ended:
            yield _Topic(situation.questions, situation.name, weight, name=person)
    # A moment's questions take it that nothing is over, and that all concerned will meet again.
    changed = [each for each in present if each.condition]
    for moment in moments.found_in("\n\n".join(lines) if form == "list" else draft):
        ended = (settled or outcome) and promises.is_mentioned(moment.quote)
        if not ended and not any(_names(each, moment.quote) for each in changed):
            doubt = 2 if dead or settled else 0
            yield _Topic(moment.questions, "moment", moment.weight - doubt, moment.quote)

    for each in known:
        if each in present:
            # The entry may be ahead of the lore.
            ended = outcome and each.kind == "promise" and not each.condition
            if not (ended or (dying and each in living)):
                yield from _about(each, _prominence(each, said))
        elif each.condition == "dead":
            yield _listed("absent_dead", about=each)
        elif each.side and not each.condition:
            yield _listed(f"absent_{each.side}", about=each)


def _fallbacks(form: str, tone: str, to_a_stranger: bool) -> Iterator[_Topic]:
    """The questions that need to know only an entry's form and tone.

    Those for `any` and `terse` entries take it that something has happened, and is a trouble.
    """
    if tone:
        yield _listed(tone)
    elif form in ("list", "dialogue"):
        yield _listed(f"any_{form}")
    else:
        yield _listed("any")
    if form == "letter" and not to_a_stranger:
        yield replace(_listed("personal_letter"), angle=form)
    if form and not (form == "terse" and tone):
        yield _listed(form)


def _line_kind(quote: str, form: str, tone: str, mourning: bool) -> str:
    """Which list of questions follows a quoted line. Only some lines have anything to come."""
    if form in ("letter", "list"):
        return form
    kind = clauses.kind_of(quote, lyrical=tone == "lyrical")
    if mourning and kind not in ("deed", "ahead"):
        return "mourning"
    if form == "dialogue":
        return form if kind == "ahead" else "remark"
    return "image" if tone == "contented" and kind != "past" else kind


def _weighed(matches: Sequence[situations.Match]) -> Iterator[tuple[situations.Situation, float]]:
    """The situations worth asking about, each with its weight.

    The surer the likeliest is, the more the others' evidence is only an echo of it.
    """
    credible = (
        match
        for match in matches
        if match.chance >= _LEAST_PRESUMING_CHANCE or not match.situation.presumes_much
    )
    first, *others = sorted(credible, key=lambda match: -match.chance)
    if first.chance >= _LEAST_CHANCE:
        yield first.situation, 5.4 + 3.2 * first.chance
    for match in others:
        if match.chance >= _LEAST_OTHER_CHANCE:
            yield match.situation, 5.4 + 3.2 * match.chance - 1.5 * first.chance


def _about(known: Known, bonus: float) -> Iterator[_Topic]:
    """The questions that hold for something in its present condition, if there are any."""
    key = f"{known.kind}_{known.condition}" if known.condition else known.side or known.kind
    if key in model_prompts.table("questions"):
        yield _listed(key, bonus, about=known)


def _prominence(known: Known, said: Sequence[str]) -> float:
    """From -1 for a passing mention in a long entry, to 1 for what the entry is about."""
    mentions = sum(_names(known, sentence) for sentence in said) + known.prompted
    opens = bool(said) and _names(known, said[0])
    return min(3 * (mentions + opens / 2) / min(max(len(said), 1), 5) - 1, 1)


def _names(known: Known, text: str) -> bool:
    return any(spelling in text for spelling in known.spellings)


def _echo(one: str, other: str) -> bool:
    """Whether two lines of the bank ask much the same, as "What will you try next…?" twice."""
    same_opening = one.lower().split()[:4] == other.lower().split()[:4]
    shared = set(keywords.content_words(one)) & set(keywords.content_words(other))
    return same_opening or len(shared) > 1


def _overlap(one: str, other: str) -> bool:
    """The same name, or quotations of one sentence."""
    short, long = sorted((one, other), key=len)
    return short == long or (len(short.split()) > 2 and short in long)
