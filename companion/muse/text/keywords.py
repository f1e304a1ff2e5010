"""Pick keywords out of English text, and see whether a reply used them."""

import re
from collections.abc import Iterable

from companion.base import nouns
from companion.base.prose.small_words import SMALL

_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
VAGUE = nouns.listed("vague")


def split(text: str) -> list[str]:
    return _WORD.findall(text)


def content_words(text: str) -> list[str]:
    """The words that carry meaning, in lower case, each once."""
    lowered = (re.sub("['’].*", "", word.lower().replace("n't", "")) for word in split(text))
    return list(dict.fromkeys(word for word in lowered if word not in SMALL))


def stem(word: str) -> str:
    short = re.sub(r"(ness|ing|ed|es|ly|s|e|y)$", "", word)
    return short if len(short) > 2 else word


def count_shared(text: str, words: Iterable[str]) -> int:
    """How many of the words the text uses, in any form."""
    used = {stem(word) for word in content_words(text.replace("-", " "))}
    return sum(stem(word) in used for word in content_words(" ".join(words).replace("-", " ")))
