"""Find what else the player calls someone: `my brother` for Edwin, or `the midwife` for Ilse."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from companion.app.quoting.mentions import pattern
from companion.base import nouns
from companion.base.prose import parse
from companion.base.prose.small_words import SMALL
from companion.journal.entries.entry import Entry
from companion.rules.grimoire.entity import Entity

KIN = (
    "mother father sister brother daughter son wife husband aunt uncle grandmother grandfather "
    "niece nephew mum mam mama dad da papa granny grandma grandad grandpa nan"
).replace(" ", "|")
_NAMED_KIN = re.compile(rf"\b[Mm]y (?:\w+ )?({KIN}),? ([A-Z]\w+)\b|\b([A-Z]\w+), my ({KIN})\b")
_NAME = r"[A-Z]\w+(?: [A-Z]\w+)*"
# `a midwife, Ilse Crane,` or `Ilse Crane, the midwife`
_NAMED_TRADE = re.compile(
    rf"\b(?i:the|an?) ([a-z]+), ({_NAME})[,.]|\b({_NAME}), (?:the|an?) ([a-z]+)(?=[,.]| who\b)"
)
# These may be said of anyone.
_NO_TRADES = re.compile(rf"{KIN}|man|woman|boy|girl|lad|lass|child|friend|stranger|guest|visitor")

Epithet = tuple[str, str]  # a name, and what else its bearer is called


def with_epithets(known: Sequence[Entity], entries: Sequence[Entry]) -> list[Entity]:
    """Edwin is `my brother` too, if the entries say `my brother Edwin`, and of no other."""
    if not any(each.kind == "person" for each in known):
        return list(known)
    found = epithets_in(entries)
    return [as_called(each, found) for each in known]


def epithets_in(entries: Sequence[Entry]) -> set[Epithet]:
    return {each for entry in entries for each in _epithets(entry.prose)}


def as_called(person: Entity, epithets: Collection[Epithet]) -> Entity:
    """A person with those of the epithets, as aliases, that nobody else has."""
    if person.kind != "person" or not epithets:
        return person
    finder = pattern(person.names, True)
    own = {epithet for name, epithet in epithets if finder.search(name)}
    own -= {epithet for name, epithet in epithets if not finder.search(name)}
    return replace(person, aliases=(*person.aliases, *sorted(own)))


@lru_cache(maxsize=4096)
def kin_in(story: str) -> dict[str, str]:
    """`{"Liesl": "daughter"}`"""
    pairs = ((found[2] or found[3], found[1] or found[4]) for found in _NAMED_KIN.finditer(story))
    no_names = SMALL | nouns.listed("titles")  # as in `Put down my mother, Mrs Oddie`
    return {name: kin for name, kin in pairs if name.lower() not in no_names}


@lru_cache(maxsize=4096)
def _epithets(prose: str) -> tuple[Epithet, ...]:
    story = parse(prose).story
    found = [(name, f"my {kin}") for name, kin in kin_in(story).items()]
    for each in _NAMED_TRADE.finditer(story):
        name, noun = each[2] or each[3], each[1] or each[4]
        is_trade = nouns.kind_of(noun) == "person" and not _NO_TRADES.fullmatch(noun)
        if is_trade and name.lower() not in SMALL:
            found.append((name, f"the {noun}"))
    return tuple(found)
