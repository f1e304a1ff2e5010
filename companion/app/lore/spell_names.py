"""Suggest a name for a located game's spell, from what its words of power are about."""

import re
from collections.abc import Sequence

from companion.base import nouns
from companion.base.language import draft_language
from companion.base.prose.small_words import SMALL
from companion.rules.wizard import NAME_LIMIT

_LONGEST = 3  # words after the article
# An old book's `vicious race` would make a slur of a name.
_PEOPLES = frozenset(("race", "races", "tribe", "tribes", "breed"))
_DESCRIBING = re.compile(r"\w{2,}(ous|ful|less|ing|ed|en|al|ic|id|ish|[^l]y)")
_NO_NOUN = re.compile(r"['’](d|t|ll|ve|re)$|[\d_]|\w\w([^aiflop]|al|ul)ly$")


def suggest(prefix: str, words: Sequence[str]) -> str:
    """`Ward of the Mill Pond`, of `ice broke on the mill pond`; or nothing, if they name none."""
    text = " ".join(words)
    subject = (_best_phrase(text) or _best_noun(words)) if draft_language(text) == "en" else ""
    titled = [w if w in ("the", "of") else w[0].upper() + w[1:] for w in subject.split()]
    name = " ".join((prefix, *titled))
    is_of_a_people = not _PEOPLES.isdisjoint(subject.lower().split())
    return name if subject and not is_of_a_people and len(name) <= NAME_LIMIT else ""


def _best_phrase(text: str) -> str:
    """The noun phrase to name a spell for: one whose noun we know, and then the longest."""
    found = [_trimmed(each.whole) for each in nouns.phrases(text)]
    fitting = [name for name in found if name.count(" ") <= _LONGEST and _ends_in_a_noun(name)]
    return max(fitting, key=lambda name: (bool(nouns.kind_of(name)), len(name)), default="")


def _trimmed(phrase: str) -> str:
    """A phrase cut where it runs on into the next line, as words with no punctuation can."""
    words = re.sub("^(my|our) ", "the ", phrase).split()
    for at in range(2, len(words)):
        word, before = words[at], words[at - 1]
        runs_on = word[0].isupper() or (at == len(words) - 1 and not _ends_in_a_noun(word))
        if runs_on and before.islower() and _ends_in_a_noun(before) and not _is_adjective(before):
            return " ".join(words[:at])
    return " ".join(words)


def _best_noun(words: Sequence[str]) -> str:
    """A noun that we know, or else the last word that could be one; with its adjective."""
    bare = [re.sub("['’]s$", "", word) for word in words]
    could = [at for at, word in enumerate(bare) if len(word) > 2 and _ends_in_a_noun(word)]
    if not could:
        return ""
    at = max(could, key=lambda at: (bool(nouns.kind_of(bare[at])), at))
    before = bare[at - 1].lower() if at else ""
    if before and before not in SMALL and (_is_adjective(before) or len(words) == 2):
        return f"the {before} {bare[at]}"
    owned = at > 0 and bare[at - 1] != words[at - 1]
    return f"the {bare[at]}" if owned or nouns.kind_of(bare[at]) else bare[at]


def _is_adjective(word: str) -> bool:
    looks_it = word in nouns.listed("adjectives") or _DESCRIBING.fullmatch(word)
    return bool(looks_it) and not nouns.kind_of(word)


def _ends_in_a_noun(name: str) -> bool:
    last = name.rpartition(" ")[2].lower()
    listed = any(last in each for each in (SMALL, *map(nouns.listed, ("adjectives", "vague"))))
    unfit = listed or nouns.is_verb(last) or _NO_NOUN.search(last)
    return bool(nouns.kind_of(last)) or not unfit
