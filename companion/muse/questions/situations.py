"""Tell which of the situations in prompts/muse/situations/ an entry is about.

There are two kinds of evidence, and either alone misleads: telling words, and nearness in meaning
to a situation's examples. A logistic model joins them. Its weights began as a fit to
the entries that benchmarks/muse_cases/ has for tuning, and were then set by hand.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from statistics import fmean

from companion.muse.calls import Call
from companion.muse.questions import assertions
from companion.muse.recall.recall_index import Likeness
from companion.muse.text import model_prompts

FILES = ("people", "troubles", "magic", "days")

# What each piece of evidence adds to the log-odds. The first three multiply a nearness.
_NEAR_ENTRY, _NEAR_SENTENCE, _NEAR_PROMPT = 6.0, 4.6, 12.0
_FIRST_SIGN, _FURTHER_SIGN, _SIGN_IN_PROMPT = 1.55, 0.8, 1.8
_SCENERY, _AT_OUTSET = -0.5, -5.35
_DOUBLED_LENGTH, _SHORT_ENTRY = -0.5, 50  # a longer entry, in words, has more signs by accident
_LONG_PROMPT, _LONG_PROMPT_SHARE = 22, 0.7  # of more words, it touches much that it is not about
_NEARNESS_WITH_NO_MODEL = 0.12


@dataclass(frozen=True)
class Situation:
    name: str
    signs: re.Pattern[str]
    unless: re.Pattern[str] | None
    like: tuple[str, ...]
    questions: tuple[str, ...]
    of_the_dead: bool  # its questions hold if someone in the entry is dead
    scenery: bool  # entries often mention it without being about it
    presumes_much: bool  # its questions are nonsense unless it has happened


@dataclass(frozen=True)
class Match:
    situation: Situation
    chance: float  # that the entry is about it


@dataclass(frozen=True)
class EntryReading:
    matches: list[Match]  # one for each situation that is not ruled out
    charges: list[float]  # for each sentence, its nearness to the nearest that is not scenery


@cache
def situations() -> tuple[Situation, ...]:
    return tuple(
        Situation(
            name,
            signs_pattern(each["signs"]),
            signs_pattern(each["unless"]) if "unless" in each else None,
            tuple(each["like"]),
            tuple(each["questions"]),
            each.get("of_the_dead", False),
            each.get("scenery", False),
            each.get("presumes_much", False),
        )
        for file in FILES
        for name, each in model_prompts.table(f"situations/{file}").items()
    )


@cache
def examples() -> tuple[str, ...]:
    return tuple(example for each in situations() for example in each.like)


def read(
    prompt: str, draft: str, said: Sequence[str], model: Likeness | None, call: Call
) -> EntryReading:
    """How likely each situation is. `said` are the draft's sentences."""
    spans = list(pairwise(accumulate((len(each.like) for each in situations()), initial=0)))

    def nearness(text: str) -> list[float]:
        """How much nearer a text is to each situation than to the average one."""
        if model is None:
            return [_NEARNESS_WITH_NO_MODEL] * len(situations())
        cosines = model.likeness(text, examples(), call)
        grouped = (cosines[start:stop] for start, stop in spans)
        near = [(max(group) + sum(group) / len(group)) / 2 for group in grouped]
        average = fmean(near)
        return [each - average for each in near]

    to_entry = nearness(draft)
    to_prompt = nearness(prompt) if prompt else [each * 0.75 for each in to_entry]
    if len(prompt.split()) > _LONG_PROMPT:
        pairs = zip(to_prompt, to_entry, strict=True)
        to_prompt = [_LONG_PROMPT_SHARE * own + (1 - _LONG_PROMPT_SHARE) * of for own, of in pairs]
    to_sentences = [nearness(sentence) for sentence in said]
    doublings = math.log2(max(len(draft.split()) / _SHORT_ENTRY, 1))
    matches = []
    for n, situation in enumerate(situations()):
        told = f"{prompt}\n{draft}" if situation.presumes_much else draft
        if situation.unless and situation.unless.search(told):
            continue
        signs = {sign[0].lower() for sign in assertions.stated(situation.signs, draft)}
        prompted = assertions.states(situation.signs, prompt)
        # To the model, `Nobody died` is as near to a death as `Somebody died`.
        if situation.presumes_much and not (signs or prompted) and situation.signs.search(draft):
            continue
        odds = (
            _AT_OUTSET
            + _DOUBLED_LENGTH * doublings
            + _NEAR_ENTRY * to_entry[n]
            + _NEAR_SENTENCE * max((near[n] for near in to_sentences), default=0)
            + _NEAR_PROMPT * to_prompt[n]
            + (_FIRST_SIGN + _FURTHER_SIGN * min(len(signs) - 1, 2) if signs else 0)
            + (_SIGN_IN_PROMPT if prompted else 0)
            + (_SCENERY if situation.scenery else 0)
        )
        matches.append(Match(situation, 1 / (1 + math.exp(-odds))))
    events = [n for n, each in enumerate(situations()) if not each.scenery]
    return EntryReading(matches, [max(near[n] for n in events) for near in to_sentences])


def signs_pattern(listed: str) -> re.Pattern[str]:
    """Whole words or phrases between commas, in which `*` stands for any letters."""
    signs = (re.escape(sign.strip()).replace(r"\*", r"\w*") for sign in listed.split(","))
    return re.compile(r"(?i)\b(?:{})\b".format("|".join(signs).replace("'", "['’]")))
