"""List a game's lore as it stands: with the wikilinks on its pages, and the player's sentences."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from companion.app.lore.lore_kinds import guess_kind
from companion.app.quoting.mentions import gist, last_about, mentions, pattern
from companion.base.prose import parse
from companion.journal.entries.entry import Entry
from companion.rules.grimoire.entity import Entity, LoreKind
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story import lore as lore_rules

_OWNERS = re.compile(r"\b(?:[A-Z]\w* ){0,2}\w+['’]s\b")
_PAGE_NAME = re.compile(r"\d{4}-\d\d-\d\d|\.\w{2,4}$")


@dataclass(frozen=True)
class LoreCard:
    name: str
    kind: LoreKind
    sentence: str  # the player's first about it; empty if there is none
    night: date | None  # of that sentence
    lost: bool
    pinned: bool
    retired: bool
    part: str  # `home` or `treasure`
    mark: str
    aliases: tuple[str, ...]
    inherited: bool


def with_links(state: State, proses: Iterable[str]) -> State:
    """The state with lore for each `[[wikilink]]` in some public prose."""
    links: dict[str, LoreKind] = {}
    for text in proses:
        for name, kind in _links(text) if "[" in text else ():
            if links.get(name, "other") == "other":
                links[name] = kind
    return lore_rules.with_links(state, links)


@lru_cache(maxsize=4096)
def _links(text: str) -> list[tuple[str, LoreKind]]:
    prose = parse(text)
    named = ((link.target.rpartition("/")[2].strip(), link.shown) for link in prose.wikilinks)
    return [
        (name, guess_kind(name, prose.story, shown))
        for name, shown in named
        if not _PAGE_NAME.search(name)
    ]


def sentence_about(
    lore: Entity, entries: Sequence[Entry], *, latest: bool
) -> tuple[Entry, str] | None:
    """The player's first or latest sentence on it; or else the entry after which they named it."""
    in_order = reversed(entries) if latest else entries
    person, in_passing = lore.kind == "person", None
    named = pattern(lore.names, person)
    for entry, found in mentions(lore.names, in_order, person=person, padded=True):
        for sentence in reversed(found) if latest else found:
            # “Ten minutes from Peter's house” says little of Peter.
            if not (latest and person) or named.search(_OWNERS.sub("", sentence)):
                return entry, sentence
            in_passing = in_passing or (entry, sentence)
    if in_passing:
        return in_passing
    origin = last_about(entries, "prompt", lore.prompt) if lore.prompt else None
    return (origin, gist(origin)) if origin else None


def cards(
    lore: Iterable[Entity], entries: Sequence[Entry], ancestors: Callable[[], Sequence[Entry]]
) -> list[LoreCard]:
    """Each piece of lore with the first sentence about it, from `ancestors` if it is inherited."""
    found = []
    for each in lore:
        inherited = each.origin == "heir"
        told = sentence_about(each, ancestors() if inherited else entries, latest=False)
        sentence, night = (told[1], told[0].night) if told else ("", None)
        found.append(
            LoreCard(
                each.name,
                each.kind,
                sentence,
                night,
                each.lost,
                each.pinned,
                each.retired,
                each.part,
                each.mark,
                each.aliases,
                inherited,
            )
        )
    return found
