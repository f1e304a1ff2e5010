"""Find the moments that an entry states outright, such as `I lied`, by moments.toml."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from companion.base.prose import quotable_sentences
from companion.muse.questions import assertions, clauses
from companion.muse.text import model_prompts

_I_WITH_AUXILIARIES = (
    r"I(?:['’](?:ve|d))?(?: (?:have|had|then|also|only|just|once|even|still|finally))* "
)


@dataclass(frozen=True)
class Moment:
    quote: str
    questions: list[str]
    weight: float


def found_in(draft: str) -> Iterator[Moment]:
    """What is said aloud is left out: its `I` may not be the wizard. A later one weighs more."""
    narration = quotable_sentences(clauses.SPEECH.sub("\0", draft))
    said = [each for each in narration if not each.endswith("?")]
    for place, sentence in enumerate(said, 1):
        for cue, questions, weight in _cues():
            if (found := next(assertions.stated(cue, sentence), None)) and (
                quote := clauses.around(sentence, *found.span())
            ):
                yield Moment(quote, questions, weight + place / len(said) / 2)


@cache
def _cues() -> list[tuple[re.Pattern[str], list[str], float]]:
    return [
        (re.compile(rf"(?i)\b(?:{_widened(each['cue'])})\b"), each["questions"], each["weight"])
        for each in model_prompts.table("moments")["moment"]
    ]


def _widened(cue: str) -> str:
    return re.sub(r"\bI ", lambda _: _I_WITH_AUXILIARIES, cue.replace("'", "['’]"))
