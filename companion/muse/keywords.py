"""Pick keywords and details out of English text, and see whether a reply used them."""

import re
from collections.abc import Iterable

from companion.base import nouns
from companion.base.prose.small_words import POINTERS as POINTERS
from companion.base.prose.small_words import SMALL as SMALL

_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
VERBS, VAGUE = nouns.listed("verbs"), nouns.listed("vague")
_OWNERS = {"my": "your", "our": "your", "your": "your", "her": "her", "his": "his"}
_LONGEST = 50  # characters
_ABSTRACT = re.compile("...(ty|ness|ion|ence|ance|ment)$")


def split(text: str) -> list[str]:
    return _WORD.findall(text)


def telling(text: str) -> list[str]:
    """The words that carry meaning, in lower case, each once."""
    lowered = (re.sub("['’].*", "", word.lower().replace("n't", "")) for word in split(text))
    return list(dict.fromkeys(word for word in lowered if word not in SMALL))


def stem(word: str) -> str:
    short = re.sub(r"(ness|ing|ed|es|ly|s|e|y)$", "", word)
    return short if len(short) > 2 else word


def shared(text: str, words: Iterable[str]) -> int:
    """How many of the words the text uses, in any form."""
    used = {stem(word) for word in telling(text.replace("-", " "))}
    return sum(stem(word) in used for word in telling(" ".join(words).replace("-", " ")))


def details(text: str, known: str = "") -> list[str]:
    """Things named in the text, as "the jar of teeth". The fullest, newest and latest come first;
    what `known` speaks of already is not new."""
    scores: dict[str, float] = {}
    for each in nouns.phrases(text):
        first, _, rest = each.whole.partition(" ")
        name = f"{_OWNERS.get(each.opener, first)} {rest}"
        last = name.rpartition(" ")[2]
        score = min(name.count(" "), 2) + each.start / len(text)
        score -= 1.5 * bool(shared(known, [last]) or _ABSTRACT.search(last))
        if len(name) <= _LONGEST:
            scores[name] = score
    return sorted(scores, key=lambda name: -scores[name])
