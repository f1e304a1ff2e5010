"""Tell what an entry says is so from what it denies, supposes or only compares with."""

import re
from collections.abc import Iterator

_REACH = 200  # characters that are read back from a word
_CLAUSE_BREAK = re.compile(r"(?i)[.!?,;:()—–\n]|\b(?:and|but|because|when|since|until|after)\b")
# `I cannot believe that he died` denies nothing, so `cannot` and `could not` are left out.
_DENIAL = re.compile(
    r"(?i)(?:\b(?:no|nobody|none|neither|nor|never|without|(?<!could )not|nearly|almost)"
    r"|(?<!\bca)(?<!could)n['’]t) (?:(?!know|knew|tell|told)[\w'’]+ ){0,2}$"
)
_SUPPOSING = re.compile(
    r"(?i)\b(?:if|unless|whether|suppose|as though|in case|lest|pretend\w*|dream(?:ed|t) I)\b"
    r"|\b(?:would|could|might|like an?) (?!not\b)(?:\w+ ){0,2}$"
)


def stated(words: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches that the text gives as fact: not `Nobody died`, nor `if she died`."""
    for found in words.finditer(text):
        before = _CLAUSE_BREAK.split(text[max(found.start() - _REACH, 0) : found.start()])[-1]
        if not (_DENIAL.search(before) or _SUPPOSING.search(before)):
            yield found


def states(words: re.Pattern[str], text: str) -> bool:
    return any(stated(words, text))
