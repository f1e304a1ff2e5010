"""Tell a joke, a contented entry or a lyrical one by its words, which tones.toml lists."""

import re
from functools import cache

from companion.muse.questions import assertions
from companion.muse.questions.situations import signs_pattern
from companion.muse.text import model_prompts

_ENOUGH = 2  # a sure sign counts as two hints


def tone_of(prompt: str, draft: str, form: str) -> str:
    """`comic`, `contented` or `lyrical`; or nothing, if none of them shows."""
    if form == "verse":
        return "lyrical"
    evidence = {}
    for tone, (signs, hints) in _words().items():
        # Only contentment is told by what is said, and so can be denied or asked for.
        text = f"{prompt}\n{draft}" if tone == "contented" else draft
        find = assertions.stated if tone == "contented" else re.finditer
        sure, faint = ({each[0].lower() for each in find(words, text)} for words in (signs, hints))
        evidence[tone] = _ENOUGH * len(sure) + len(faint)
    if form in ("dialogue", "letter", "list"):  # these speak of rain and rivers in earnest
        del evidence["lyrical"]
    tone = max(evidence, key=lambda each: evidence[each])
    return tone if evidence[tone] >= _ENOUGH else ""


@cache
def _words() -> dict[str, tuple[re.Pattern[str], re.Pattern[str]]]:
    return {
        tone: (signs_pattern(each["signs"]), signs_pattern(each["hints"]))
        for tone, each in model_prompts.table("tones").items()
    }
