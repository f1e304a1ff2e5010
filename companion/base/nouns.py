"""Find the noun phrases in English prose, and tell a person from a place or a thing by its noun."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from companion.base.language import draft_language
from companion.base.paths import bundled
from companion.base.plurals import head_noun, is_plural
from companion.base.prose.small_words import POINTERS, SMALL

WORD = r"[^\W\d_](?:[\w'’-]*\w)?"
_OPENING = re.compile(
    r"(?i)(?<!\w['’])\b(the|an?|my|our|your|her|his|their|(?-i:[A-Z])\w+['’]s)"
    rf"(?=((?: {WORD}){{1,5}}))"
)
_OF = re.compile(rf" of((?: {WORD}){{1,3}})")
_OWNED = ("'s", "’s")
_LONGEST = 4  # words after the article


@dataclass(frozen=True)
class Phrase:
    text: str  # with `the` for its `a`, `his` or `her`
    start: int
    end: int
    of: str = ""  # what follows it and belongs to it, as ` of teeth` does to `the jar`

    @property
    def noun(self) -> str:
        return self.text.rpartition(" ")[2].lower()

    @property
    def whole(self) -> str:
        return self.text + self.of


@cache
def listed(name: str) -> frozenset[str]:
    """One of the word lists in prompts/muse/nouns.toml, such as `titles` or `place`."""
    return frozenset(_word_lists()[name].split())


def kind_of(name: str) -> str:
    """`person`, `place` or `thing`, if the name's noun is on that list."""
    noun = head_noun(name).lower()
    for kind in ("person", "place", "thing"):
        if {noun, noun.removesuffix("s")} & listed(kind):
            return kind
    if re.search(r"[^u]m[ae]n$|keeper$|smith$|wife$|master$|mistress$", noun):
        return "person"
    return "place" if re.search(r"(house|room|yard|shop|[^v]ery)$", noun) else ""


def is_titled(name: str) -> bool:
    """Whether its first word only says what someone is, as in `Sergeant Pell`."""
    first, _, rest = name.partition(" ")
    title = first.lower().rstrip(".")
    known = title in listed("titles") or title in listed("person")
    return known and title not in ("the", "of") and rest[:1].isupper()


def is_time_or_subject(name: str) -> bool:
    """A word such as `Tuesday`, `Yule` or `Hydromancy`, which has a capital and is nobody."""
    word = name.removeprefix("the ")
    subject = len(word) > 8 and re.fullmatch(r"\w+(day|mas|tide|mancy|ology|urgy)s?", word)
    return word[:1].isupper() and (word.lower() in listed("nobody") or bool(subject))


def phrases(text: str) -> Iterator[Phrase]:
    """The noun phrases of English prose, in the order written.

    One in a simile is left out, since the thing is not really in the story.
    """
    for found in _OPENING.finditer(text) if draft_language(text) == "en" else ():
        opener, words = found[1], _words_of_phrase(found[2].split())
        before = text[max(0, found.start() - 16) : found.start()]
        simile = re.search(r"\b(like|as|as if|as though|size of) $", before)
        contraction = opener.endswith(_OWNED) and opener[:-2].lower() in SMALL
        if words and not (simile or contraction or words[-1].lower() in listed("vague")):
            kept = opener.lower() if opener.lower() in ("my", "our") else "the"
            name = " ".join((opener if opener.endswith(_OWNED) else kept, *words))
            end = found.end() + len(" ".join(words)) + 1
            bare = re.sub("['’]s$", "", name)
            yield Phrase(bare, found.start(), end, _of_complement(text, end))


def _of_complement(text: str, at: int) -> str:
    """The ` of teeth` that follows a phrase ending at `at`, or nothing.

    It must be one or two plain words, after which the phrase clearly ends.
    """
    words = found[1].split() if (found := _OF.match(text, at)) else []
    taken = list(takewhile(lambda word: word not in SMALL and not is_verb(word), words))
    plain = all(word.isalpha() and word.islower() and word not in listed("vague") for word in taken)
    counted = not POINTERS.isdisjoint(words[len(taken) :][:1])  # `of number nine`
    return f" of {' '.join(taken)}" if 0 < len(taken) < 3 and plain and not counted else ""


def is_verb(word: str) -> bool:
    return word in listed("verbs") or (len(word) > 5 and word.endswith(("ed", "ing", "ly")))


def _words_of_phrase(words: list[str]) -> list[str]:
    """As many of the words as make one name: it ends at a small word or a likely verb."""
    taken: list[str] = []
    for word, following in zip(words[:_LONGEST], [*words[1:], ""], strict=False):
        low, last = word.lower(), taken[-1] if taken else "'s"
        if re.split("['’]", low)[0] in SMALL or low.endswith(("n't", "n’t")):
            break
        if not last.endswith(_OWNED):
            goes_on = following and following.lower() not in SMALL and low.endswith("ing")
            describes = (goes_on or kind_of(following)) and not kind_of(last)  # old walking stick
            acts = kind_of(last) and not kind_of(low) and (is_plural(low) or low.endswith("ed"))
            if is_plural(last) or acts or (is_verb(low) and not (describes or kind_of(low))):
                break
        taken.append(word)
    last = taken[-1].lower() if taken else ""
    return [] if not kind_of(last) and (is_verb(last) or last in listed("adjectives")) else taken


@cache
def _word_lists() -> dict[str, str]:
    return tomllib.loads((bundled("prompts") / "muse" / "nouns.toml").read_text("utf-8"))
