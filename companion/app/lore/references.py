"""Find which known names each sentence of some prose speaks of, by name or by a pronoun."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from companion.app.quoting.mentions import clues, is_a_relative, pattern
from companion.base import nouns
from companion.base.plurals import head_noun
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
_DETERMINER = r"(?:\b(?i:the|my|our|(?<!, )that|old|poor|dear|little) )*"
_LOOKS_AHEAD = re.compile(r"(?i)\b(?:before|after|when|as|until|since) $")
_ONE_CLAUSE = r"(?:(?!(?:I|we|they|the|an?)\b)[a-z]+ )+"
_MINE = r"(?<=\b[Mm]y )|(?<=\b[Mm]y o(?:wn|ld) )"
_NO_NOUNS = ("old", "young", "little", "big", "great")  # titles that never stand for their bearer
# After `her`, these show that she is the object, and owns nothing.
_AFTER_AN_OBJECT = re.compile(
    "today|tonight|yesterday|tomorrow|again|away|home|back|free|last|dead|alive|go|come|leave|"
    "abroad|aboard|ashore|overseas|north|south|east|west|anywhere|safely|goodbye|once|since"
)
MARK = re.compile(r"§(\d+)")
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
# The names by which a diary calls one and the same relative.
_KIN_NAMES = (
    ("mother", "mum", "mam", "mama", "mamma", "ma", "mummy", "mom"),
    ("father", "dad", "da", "papa", "pa", "daddy"),
    ("son", "boy", "lad"),
    ("daughter", "girl", "lass"),
    ("grandmother", "gran", "granny", "grandma", "nan", "nana"),
    ("grandfather", "grandad", "granddad", "grandpa"),
)
# A capital word that opens a sentence, and does something.
NAME_AS_SUBJECT = r"^[A-Z]\w+(?= (?:is|was|has|had|says|said|went|came|took|[a-z]+ed)\b)"
_SOMEONE_ELSE = re.compile(
    rf"(?i:\b(?:(?P<he>{'|'.join(_HE)})|(?P<she>{'|'.join(_SHE)}))\b)"
    rf"|(?<=[a-z,] )(?P<any>[A-Z]\w+)|(?P<subject>{NAME_AS_SUBJECT})"
)


@dataclass(frozen=True)
class Sentence:
    text: str  # as it was written
    marked: str  # with `§2` for each name of, or pronoun for, the known entity with that index


def sentences_about(story: str, known: Sequence[Entity], asked: Sequence[str]) -> list[Sentence]:
    """Each sentence of some plain prose, with its references marked.

    `asked` are the ids of those whom its prompt named: a pronoun may mean one of them.
    """
    named = [
        (at, _finder(each, _own_short_names(each, known)))
        for at, each in sorted(enumerate(known), key=lambda pair: -len(pair[1].name))
        if may_refer_to(each, story)
    ]
    meant = _Antecedents(known)
    for at, each in enumerate(known):
        if each.id in asked:
            meant.note(at)
    found = []
    for text in sentences(story):
        marked = text.replace("§", " ").replace("’", "'")
        for at, finder in named:
            marked = finder.sub(partial(_mark, at, known[at]), marked)
        found.append(Sentence(text, "".join(meant.resolved(marked))))
    return found


def _mark(at: int, entity: Entity, found: re.Match[str]) -> str:
    return found[0] if entity.kind == "person" and is_a_relative(entity.name, found) else f"§{at}"


def _clues(entity: Entity) -> tuple[str, ...]:
    return clues(entity.names, person=entity.kind == "person")


def may_refer_to(entity: Entity, prose: str) -> bool:
    """A quick first test."""
    lower = prose.lower()
    return any(clue in lower for clue in (*_clues(entity), *_short_names(entity)))


def is_in_prompt(entity: Entity, prompt: str) -> bool:
    """If so, a pronoun in the answer may mean it."""
    return entity.addressed.lower() in prompt.lower()


def _short_names(entity: Entity) -> tuple[str, ...]:
    return _short_forms(entity.names, entity.kind)


@lru_cache(maxsize=1024)
def _short_forms(names: tuple[str, ...], kind: str) -> tuple[str, ...]:
    """`spoon` for `the brass spoon`, `queen` for `Queen Berenike`, and `mam` for `my mother`."""
    if kind == "promise":
        return ()
    heads = [head_noun(name) for name in names if " " in name]
    if kind != "person":
        return tuple(head.lower() for head in heads if len(head) > 2)
    firsts = [name.removeprefix("my ").partition(" ")[0].lower() for name in names]
    ranks = {name.partition(" ")[0].lower() for name in names if nouns.is_titled(name)}
    titles = [
        first
        for first in firsts
        if (first in nouns.listed("titles") or first in ranks) and first not in _NO_NOUNS
    ]
    own = {name.lower().removeprefix("my ") for name in names}
    own |= {first for first in firsts if first.startswith("grand")}
    kin = [other for same in _KIN_NAMES if own.intersection(same) for other in same]
    return (
        *(head for head in heads if head.islower() and len(head) > 2),
        *titles,
        *kin,
        *_nicknames(names),
    )


@lru_cache(maxsize=1024)
def _nicknames(names: tuple[str, ...]) -> tuple[str, ...]:
    """`bar`, `bart` and `barth` for `Bartholomew Crake`."""
    firsts = (name.partition(" ")[0] for name in names)
    long = [each.lower() for each in firsts if each.istitle() and each.isalpha() and len(each) > 6]
    return tuple(each[:size] for each in long for size in (3, 4, 5) if each[:size] not in SMALL)


def _own_short_names(entity: Entity, known: Sequence[Entity]) -> list[str]:
    """Those that nothing else which is known has too."""
    others = {name for each in known if each.id != entity.id for name in _short_names(each)}
    return [name for name in _short_names(entity) if name not in others]


def _finder(entity: Entity, short_names: Sequence[str]) -> re.Pattern[str]:
    """What finds a name with its article. Kin must be the wizard's own: not `her mother`."""
    whole = pattern(entity.names, entity.kind == "person").pattern
    forms = [rf"(?:{whole})(?: (?:{whole}))*"]
    for name in short_names:
        is_kin_name = any(name in same for same in _KIN_NAMES)
        is_nickname = entity.kind == "person" and name in _nicknames(entity.names)
        if not is_nickname:
            leads = _MINE if is_kin_name else rf"(?<=\b[Tt]he )|(?<=\b[Tt]he late )|{_MINE}"
            forms.append(rf"(?:{leads})(?i:{re.escape(name)})\b(?! [A-Z][a-z])")
        if is_kin_name or is_nickname:
            forms.append(rf"\b{name.title()}\b(?! [A-Z][a-z])")
        elif entity.kind == "thing":
            forms.append(rf"^{re.escape(name.title())}\b")  # as in `Alembic exploded.`
    first, _, last = entity.name.partition(" ")
    if (
        entity.kind == "place"
        and first.istitle()
        and last.istitle()
        and nouns.kind_of(last.lower())
    ):
        forms.append(rf"(?<=[a-z] ){re.escape(first)}\b(?! [A-Z])")  # Thornfield, for its House
    is_own = entity.addressed != entity.name or entity.name.lower() in (*_HE, *_SHE)
    is_kin = is_own and entity.kind == "person"
    anothers = r"(?<!\b[Hh]is )(?<!\b[Hh]er )(?<!heir )(?<!'s )(?<!\ba )(?<!our )" if is_kin else ""
    owner = r"(?:\b[a-z]+'s )?" if entity.kind == "thing" else ""  # as in `my mother's spoon`
    return re.compile(rf"{_DETERMINER}{owner}{anothers}(?:{'|'.join(forms)})")


def family_of(entity: Entity) -> str:
    """`he`, `she`, `they` or `it`; or nothing, for a person whose pronouns are not known."""
    if entity.is_plural:
        return "they"
    if entity.kind != "person":
        return "it"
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

    def note(self, at: int, *, only_owns: bool = False) -> None:
        """One who `only_owns`, as in `Ilse's porridge`, is meant if nobody else could be."""
        family = family_of(self._known[at])
        for each in [family] if family else ["he", "she"]:
            if not (only_owns and (each == "it" or each in self._last)):
                self._last[each] = at

    def resolved(self, sentence: str) -> Iterator[str]:
        """The pieces of a marked sentence, with a mark for each pronoun that is clear."""
        if not (self._last or "§" in sentence):  # nobody is known whom a pronoun could mean
            yield sentence
            return
        done = 0
        found = (*MARK.finditer(sentence), *_PRONOUN.finditer(sentence))
        for each in sorted((*found, *_SOMEONE_ELSE.finditer(sentence)), key=re.Match.start):
            rest = sentence[each.end() :]
            if each.re is MARK:
                self.note(int(each[1]), only_owns=bool(_OWNS.match(rest)))
            elif each.re is _SOMEONE_ELSE:
                self._pass_to_a_stranger(each, sentence)
            elif _LOOKS_AHEAD.search(sentence[: each.start()]) and re.match(r"[^,]*, §", rest):
                continue  # as in `Before she left, Inga…`
            elif (at := self._last.get(_FAMILIES[each[1].lower()])) is not None:
                if _is_object_of(at, each[1], sentence[: each.start()], rest):
                    continue
                yield sentence[done : each.start()]
                yield f"§{at}'s" if _is_possessive(each[1].lower(), rest) else f"§{at}"
                done = each.end()
        yield sentence[done:]

    def _pass_to_a_stranger(self, found: re.Match[str], sentence: str) -> None:
        if found.lastgroup == "subject":
            if found[0].lower() not in (*SMALL, *_FAMILIES):
                self._last = {family: at for family, at in self._last.items() if family == "it"}
            return
        if found.lastgroup != "any":
            self._last.pop(found.lastgroup or "", None)
            return
        before = sentence[: found.start()].split()[-1:]
        is_place = before and before[0] in ("the", "in", "at", "to", "for", "from", "on", "of")
        only_owns = sentence.startswith("'s", found.end())
        if not (
            is_place or only_owns or nouns.is_time_or_subject(found[0]) or found[0].lower() in SMALL
        ):
            titled = pronoun_by_noun(" ".join([*before, found[0]]))  # Mrs Oddie is not `him`
            for family in [titled] if titled else ["he", "she"]:
                self._last.pop(family, None)


def _is_object_of(at: int, pronoun: str, before: str, rest: str) -> bool:
    """Whether `§at` acts on it, so that it is somebody else.

    So it is in `The Duke had him gaoled`, and in `Kasimir and I buried him`.
    """
    if pronoun not in ("him", "her", "them") or _is_possessive(pronoun, rest):
        return False
    alone = pronoun == "him" and re.fullmatch(rf"§{at} {_ONE_CLAUSE}", before)
    return bool(alone or re.search(rf"§{at} and I \w+ $", before))


def _is_possessive(pronoun: str, rest: str) -> bool:
    if pronoun != "her":
        return pronoun in ("his", "their")
    following = re.match(r" ([a-z]+)", rest)
    return bool(
        following and not (following[1] in SMALL or _AFTER_AN_OBJECT.fullmatch(following[1]))
    )
