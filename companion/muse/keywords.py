"""Pick keywords and details out of English text, and see whether a reply used them."""

import re
from collections.abc import Iterable

from companion.base.nouns import is_verb, listed
from companion.base.prose.small_words import POINTERS as POINTERS
from companion.base.prose.small_words import SMALL as SMALL

_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
VERBS, VAGUE = listed("verbs"), listed("vague")
_OBJECTS = POINTERS | {"me", "you", "him", "it", "us", "them", "no", "up", "out", "down"}
_OWNERS = {"my": "your", "our": "your", "your": "your", "her": "her", "his": "his"}
_PLURAL = re.compile("[^siu'’]s$")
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
    clauses = [split(clause) for clause in re.split(r"[^\w\s'’-]|\n|--", text)]
    for place, words in enumerate(clauses):
        for start, pointer in enumerate(word.lower() for word in words):
            thing = _thing(words[start + 1 : start + 6], pointer) if pointer in POINTERS else []
            if not thing or thing[-1].lower() in VAGUE:
                continue
            rest = words[start + 1 + len(thing) : start + 6 + len(thing)]
            if rest[:1] == ["of"] and (more := _thing(rest[1:], "of")):
                thing += ["of", *more]
            phrase = " ".join([_OWNERS.get(pointer, "the"), *thing])
            score = min(len(thing), 2) + place / len(clauses)
            score -= 1.5 * bool(shared(known, thing[-1:]) or _ABSTRACT.search(thing[-1]))
            if len(phrase) <= 50:
                scores[phrase] = score
    return sorted(scores, key=lambda phrase: -scores[phrase])


def _thing(words: list[str], pointer: str) -> list[str]:
    """The noun phrase that these words begin with: it ends at a small word or a likely verb."""
    taken: list[str] = []
    for word, following in zip(words[:3], [*words[1:], ""], strict=False):
        low = word.lower()
        if low in SMALL or low.endswith(("n't", "n’t")):
            break
        if taken and not taken[-1].endswith(("'s", "’s")):
            takes_object = pointer in ("a", "an") or following.lower() in _OBJECTS
            if _PLURAL.search(taken[-1]) or is_verb(low) or (_PLURAL.search(low) and takes_object):
                break
        taken.append(word)
    if taken:
        taken[-1] = re.sub("['’]s$", "", taken[-1])
    lone_verb = len(taken) == 1 and is_verb(taken[0]) and not taken[0].endswith("ing")
    return [] if lone_verb else taken
