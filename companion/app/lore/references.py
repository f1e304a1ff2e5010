"""Find which known names each sentence of some prose speaks of, by name or by a pronoun."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.app.quoting.mentions import clues, pattern
from companion.base import nouns
from companion.base.prose import sentences
from companion.base.prose.small_words import SMALL
from companion.rules.engine import grammar
from companion.rules.grimoire.entity import Entity

_FAMILIES = {
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her"), "she"),
    **dict.fromkeys(("they", "them", "their"), "they"),
    "it": "it",
}
_PRONOUN = re.compile(rf"(?i)(?<![\w§])({'|'.join(_FAMILIES)})(?!\w)")
_OWNS = re.compile(r"['’]s? (?!(?:dead|gone|been|back|left|home|lost|died|in|not)\b)\w")
_DETERMINER = r"(?:\b(?i:the|my|our|that|old|poor|dear|little) )*"
_LOOKS_AHEAD = re.compile(r"(?i)\b(?:before|after|when|as|until|since) $")
_MARK = re.compile(r"§(\d+)")
_HE = ["man", "boy", "father", "brother", "son", "husband", "uncle", "grandfather", "nephew", "lad"]
_SHE = [
    "woman",
    "girl",
    "mother",
    "sister",
    "daughter",
    "wife",
    "aunt",
    "grandmother",
    "niece",
    "widow",
]
_SOMEONE_ELSE = re.compile(
    rf"(?i:\b(?:(?P<he>{'|'.join(_HE)})|(?P<she>{'|'.join(_SHE)}))\b)"
    r"|(?<=[a-z,] )(?P<any>[A-Z]\w+)"
)


@dataclass(frozen=True)
class Sentence:
    text: str  # as it was written
    marked: str  # with `§2` for each name of, or pronoun for, the known entity with that index


def sentences_about(story: str, known: Sequence[Entity], asked: Sequence[str]) -> list[Sentence]:
    """Each sentence of some plain prose, with its references marked.

    `asked` are the ids of those whom its prompt named: a pronoun may mean one of them.
    """
    lower = story.lower()
    named = [
        (at, _finder(each))
        for at, each in sorted(enumerate(known), key=lambda pair: -len(pair[1].name))
        if any(clue in lower for clue in (*_clues(each), *_heads(each)))
    ]
    meant = _Antecedents(known)
    for at, each in enumerate(known):
        if each.id in asked:
            meant.note(at)
    found = []
    for text in sentences(story):
        marked = text.replace("§", " ").replace("’", "'")
        for at, finder in named:
            marked = finder.sub(f"§{at}", marked)
        found.append(Sentence(text, "".join(meant.resolved(marked))))
    return found


def _clues(entity: Entity) -> tuple[str, ...]:
    return clues(entity.names, person=entity.kind == "person")


def _heads(entity: Entity) -> list[str]:
    """`spoon` for `the brass spoon`, and `mother` for `my mother`."""
    if entity.kind == "promise":
        return []
    heads = (name.partition(" of ")[0].rpartition(" ")[2] for name in entity.names if " " in name)
    return [head for head in heads if head.islower() and len(head) > 2]


def _finder(entity: Entity) -> re.Pattern[str]:
    """What finds a name with its article. Kin must be the wizard's own: not `her mother`."""
    whole = pattern(entity.names, entity.kind == "person").pattern
    forms = [rf"(?:{whole})(?: (?:{whole}))*"]
    forms += [rf"(?<=\b[Tt]he ){head}\b|(?<=\b[Mm]y ){head}\b" for head in _heads(entity)]
    is_own = entity.addressed != entity.name or entity.name.lower() in (*_HE, *_SHE)
    is_kin = is_own and entity.kind == "person"
    anothers = r"(?<!\b[Hh]is )(?<!\b[Hh]er )(?<!heir )(?<!'s )(?<!\ba )(?<!our )" if is_kin else ""
    return re.compile(rf"{_DETERMINER}{anothers}(?:{'|'.join(forms)})")


def family_of(entity: Entity) -> str:
    """`he`, `she`, `they` or `it`; or nothing, for a person whose pronouns are not known."""
    if entity.kind != "person":
        return "they" if entity.is_plural else "it"
    forms = grammar.pronoun_forms(entity.pronouns)
    return _FAMILIES.get(forms[0], "they") if forms else pronoun_by_noun(entity.name)


def pronoun_by_noun(name: str) -> str:
    """`she` for `my mother` or `Aunt Ada`, `he` for `Uncle Pell`; or else nothing."""
    words = set(name.lower().rpartition("'s ")[2].split())
    if words & {*_SHE, "mrs", "miss", "lady", "mum", "mam", "granny"}:
        return "she"
    return "he" if words & {*_HE, "mr", "sir", "lord", "dad", "da"} else ""


class _Antecedents:
    """Whom each pronoun would mean at this point in the prose: the last who fits, if known."""

    def __init__(self, known: Sequence[Entity]) -> None:
        self._known = known
        self._last: dict[str, int] = {}

    def note(self, at: int) -> None:
        family = family_of(self._known[at])
        self._last |= dict.fromkeys([family] if family else ["he", "she"], at)

    def resolved(self, sentence: str) -> Iterator[str]:
        """The pieces of a marked sentence, with a mark for each pronoun that is clear."""
        done = 0
        found = (*_MARK.finditer(sentence), *_PRONOUN.finditer(sentence))
        for each in sorted((*found, *_SOMEONE_ELSE.finditer(sentence)), key=re.Match.start):
            rest = sentence[each.end() :]
            if each.re is _MARK:
                if not _OWNS.match(rest):
                    self.note(int(each[1]))
            elif each.re is _SOMEONE_ELSE:
                self._pass_to_a_stranger(each, sentence)
            elif _LOOKS_AHEAD.search(sentence[: each.start()]) and re.match(r"[^,]*, §", rest):
                continue  # as in `Before she left, Inga…`
            elif (at := self._last.get(_FAMILIES[each[1].lower()])) is not None:
                yield sentence[done : each.start()]
                yield f"§{at}'s" if _is_possessive(each[1].lower(), rest) else f"§{at}"
                done = each.end()
        yield sentence[done:]

    def _pass_to_a_stranger(self, found: re.Match[str], sentence: str) -> None:
        if found.lastgroup != "any":
            self._last.pop(found.lastgroup or "", None)
            return
        before = sentence[: found.start()].split()[-1:]
        is_place = before and before[0] in ("the", "in", "at", "to", "for", "from", "on", "of")
        only_owns = sentence.startswith("'s", found.end())
        if not (
            is_place or only_owns or nouns.is_time_or_subject(found[0]) or found[0].lower() in SMALL
        ):
            self._last.pop("he", None)
            self._last.pop("she", None)


def _is_possessive(pronoun: str, rest: str) -> bool:
    if pronoun != "her":
        return pronoun in ("his", "their")
    following = re.match(r" ([a-z]+)", rest)
    adverbs = (
        "today",
        "tonight",
        "yesterday",
        "away",
        "home",
        "back",
        "free",
        "last",
        "dead",
        "go",
    )
    return following is not None and following[1] not in SMALL and following[1] not in adverbs
