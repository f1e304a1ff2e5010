"""Tell whether the promise that an entry speaks of is still open."""

import re
from collections.abc import Sequence
from dataclasses import replace

from companion.muse.questions import assertions
from companion.muse.questions.scene import Known
from companion.muse.text import keywords

_WORD = r"(?:promise|vow|oath)s?"
_OWN_WORD = rf"(?:(?:my|your) (?:\w+ )?word|(?:an?|the|that|my|your) (?:\w+ )?{_WORD})"
_WIZARD = r"(?:\b(?:I|you)(?:['’]ve| have| had| finally)? |^|(?<=[.!] ))"
_MENTION = re.compile(rf"(?i)\b(?:{_WORD}|promised|vowed|sw[eo]a?r[en]?|(?:my|your) word)\b")
_OUTCOMES = {
    "broken": re.compile(
        rf"(?i){_WIZARD}(?:break|broken?|go back on|went back on|(?:did not|didn['’]t|could not"
        rf"|cannot|fail(?:ed)? to) keep|not kept) {_OWN_WORD}\b"
    ),
    "kept": re.compile(
        rf"(?i){_WIZARD}(?:keep|kept|fulfil+(?:ed)?|honou?r(?:ed)?) {_OWN_WORD}\b"
        r"|\b(?:as|like) (?:I (?:had )?(?:promised|swore|said I would))\b|(?<!not )\bas promised\b"
    ),
    # Its time has come or gone, but the words do not say how it went, or whose it was.
    "due": re.compile(
        rf"(?i)\b(?:(?:old|broken|kept) {_WORD}|had (?:promised|sworn|vowed)"
        rf"|{_WORD} (?:\w+ ){{0,3}}(?:due|called in|kept|broken|fulfilled)"
        rf"|(?:breaks|broken?|keeps|kept|released? \w+ from) (?:\w+ ){{1,2}}{_WORD}"
        r"|(?:breaks|broken?|keeps|kept) (?:his|her|their) word)\b"
    ),
}


def outcome(prompt: str, draft: str) -> str:
    """`kept`, `broken` or `due`; or nothing, if neither text shows that a promise has ended."""
    shown = (
        name
        for name, words in _OUTCOMES.items()
        for text in (draft, prompt)
        if assertions.states(words, text)
    )
    return next(shown, "")


def is_mentioned(text: str) -> bool:
    return bool(_MENTION.search(text))


def with_ended_ones_named(known: Sequence[Known], prompt: str, draft: str) -> list[Known]:
    """Where a promise is spoken of, one word is enough to name one that is kept or broken."""
    if not (is_mentioned(f"{prompt} {draft}") or outcome(prompt, draft)):
        return list(known)

    def named(each: Known) -> Known:
        if each.kind != "promise" or not each.condition or each.spellings:
            return each
        words = keywords.content_words(each.name)
        return replace(each, spellings=tuple(w for w in words if keywords.count_shared(draft, [w])))

    return [named(each) for each in known]
