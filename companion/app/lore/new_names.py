"""Find the names in the player's writing that are not yet lore. No model is called."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from companion.app.lore import lore_suggestions
from companion.app.lore.epithets import KIN, kin_in
from companion.app.lore.lore_kinds import guess_kind, is_vessel
from companion.app.lore.references import pronoun_by_noun
from companion.app.quoting.mentions import pattern, quotable
from companion.base import nouns
from companion.base.prose import parse, sentences
from companion.journal.entries.entry import Entry
from companion.rules.grimoire.cast.entities import folded

_LOOKS_BACK = 40  # entries in which a name's earlier mentions are counted
_OFFERED_AT = (2, 4, 8)  # entries that have had it; so an offer that is ignored seldom comes again
# `my mother`, or `Mother` by itself; but not `Mother Superior`, or `my mother's house`.
_OWN_KIN = re.compile(
    rf"\b[Mm]y (?:{KIN})\b(?![-'’]| [A-Z][a-z])"
    rf"|(?<![Tt]he )\b(?:{KIN.title()})\b(?!-| [A-Z][a-z])"
)
_PRONOUN = re.compile(r"(?i)\b(?:(he|him|his)|(she|her))\b")


@dataclass(frozen=True)
class NewName:
    name: str
    kind: str
    pronouns: str = field(default="", compare=False)
    quote: str = field(default="", compare=False)  # a sentence that has it


def new_names(prose: str, known: Collection[str], by_model: Mapping[str, str]) -> list[NewName]:
    """The proper names in some public prose, what a model noticed there, and its promises."""
    story = parse(prose).story
    found: dict[str, NewName] = {}
    for name, kind in _named(story, by_model):
        may_be_new = kind == "promise" or is_unknown(name, known)  # a promise may name somebody
        if may_be_new and not is_vessel(name, story):
            found.setdefault(folded(name), _described(name, kind, [story]))
    return list(found.values())


def recurring_names(entries: Sequence[Entry], known: Collection[str]) -> list[NewName]:
    """The people and places of the last of some public entries that earlier ones name too.

    Kin who are given a name, as in `my daughter Liesl`, need not recur.
    """
    last, recent = entries[-1], entries[-_LOOKS_BACK:]
    story = quotable(last).story
    found = [
        _described(name, "person", [story]) for name in kin_in(story) if is_unknown(name, known)
    ]
    for name in _candidates(story):
        if not is_unknown(name, known) or folded(name) in last.prompt.casefold():
            continue
        if _OWN_KIN.fullmatch(name) and any(
            folded(name) in kin_in(each.prose).values() for each in entries
        ):
            continue  # she has a name, and is known by that
        bare = folded(name)
        having = (each for each in recent if bare in each.prose.casefold())
        stories = [quotable(each).story for each in having]
        stories = [each for each in stories if bare in map(folded, _candidates(each))]
        if len(stories) in _OFFERED_AT:
            kind = "person" if _OWN_KIN.fullmatch(name) else guess_kind(name, " ".join(stories))
            if kind != "other":
                found.append(_described(name, kind, stories))
    return found


@lru_cache(maxsize=512)
def _candidates(story: str) -> tuple[str, ...]:
    kin = (re.sub("^My ", "my ", found[0]) for found in _OWN_KIN.finditer(story))
    names = {folded(name): name for name in (*lore_suggestions.proper_names(story), *kin)}
    return tuple(name for name in names.values() if _stands_alone(name, story))


def _stands_alone(name: str, story: str) -> bool:
    """Whether it is a name by itself, unlike `the Sexton` in `the Sexton's Bell`."""
    bare = re.escape(name.removeprefix("the ").removeprefix("my "))
    return not _is_only_a_noun(name) and bool(re.search(rf"{bare}(?!['’]s [A-Z])", story))


def _is_only_a_noun(name: str) -> bool:
    """`the Quarter` is short for some place that has a longer name, and capitals are a label."""
    is_short = name.startswith("the ") and name.count(" ") == 1 and nouns.kind_of(name) == "place"
    return is_short or name.removeprefix("the ").isupper()


def is_unknown(name: str, known: Collection[str]) -> bool:
    bare = folded(name)
    return not any(
        bare == folded(each) or pattern((each,), True).search(name)
        for each in known
        if each.strip()
    )


def _described(name: str, kind: str, stories: Sequence[str]) -> NewName:
    finder = pattern((name,), False)
    quote = next((each for each in sentences(stories[-1]) if finder.search(each)), "")
    return NewName(name, kind, pronouns_of(name, stories) if kind == "person" else "", quote)


def pronouns_of(name: str, stories: Sequence[str]) -> str:
    """`she/her` or `he/him`, by its noun or by the pronouns that follow it; or else nothing."""
    votes = Counter[str]()
    finder = pattern((name,), True)
    for story in stories:
        for found in finder.finditer(story):
            after = " ".join(sentences(story[found.end() : found.end() + 300])[:2])
            another = re.search(r"(?<=[a-z,] )(?!I\b)[A-Z]", finder.sub("", after))
            pronoun = _PRONOUN.search(after, 0, another.start() if another else len(after))
            if pronoun and not _means_the_speaker(story[: found.start()], after, pronoun):
                votes["he" if pronoun[1] else "she"] += 1
    clear = next((each for each, count in votes.items() if count > 2 * (votes.total() - count)), "")
    kin = " ".join(kin_in(story).get(name, "") for story in stories)
    kin = kin.strip() or " ".join(re.findall(rf"\b({KIN}) {re.escape(name)}\b", " ".join(stories)))
    return {"he": "he/him", "she": "she/her", "": ""}[
        pronoun_by_noun(name) or pronoun_by_noun(kin) or clear
    ]


def pronouns_as_introduced(name: str, story: str) -> str:
    """As `pronouns_of`, for an entry that is about this person, and may not name them."""
    used = ["he/him" if found[1] else "she/her" for found in _PRONOUN.finditer(story)]
    by_nouns = {pronoun_by_noun(word) for word in re.findall(r"\w+", story)} - {""}
    is_clear = len(used) > 1 and len(by_nouns | {each.partition("/")[0] for each in used}) == 1
    return pronouns_of(name, [story]) or (used[0] if is_clear else "")


def _means_the_speaker(before: str, after: str, pronoun: re.Match[str]) -> bool:
    """As in `He says that they took Edda, and would he like tea`, where the name is an object."""
    lead = re.split(r"[.!?]\s", before)[-1]
    is_same_sentence = not re.search(r"[.!?]", after[: pronoun.start()])
    is_subject = pronoun[0].lower() in ("he", "she")
    return is_subject and is_same_sentence and len(lead.split()) > 3 and not lead.startswith("I ")


def _named(story: str, by_model: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    standing = lore_suggestions.standing_in(story, by_model)
    kinds = {folded(name): kind for name, kind in standing.items()}
    for name in lore_suggestions.proper_names(story):
        kind = kinds.get(folded(name)) or guess_kind(name, story)
        if kind != "other" and _stands_alone(name, story):
            yield name, kind
    yield from standing.items()
    yield from ((promise, "promise") for promise in lore_suggestions.sworn(story))
