"""List a game's lore as it stands: with the wikilinks on its pages, and the player's sentences."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from companion.app.lore.lore_kinds import guess_kind, is_animal, names_an_animal
from companion.app.lore.telling_sentences import MentionIndex, first_sentence
from companion.app.privacy.public_prose import PublicProse
from companion.app.quoting.mentions import LONGEST
from companion.base.prose import parse, shortened
from companion.journal.entries.entry import Entry
from companion.rules.grimoire import conditions
from companion.rules.grimoire.entity import LoreKind
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story import lore as lore_rules
from companion.rules.grimoire.view import View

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
    condition: str  # by name, also if it is the usual one
    whom: str  # who was given the thing, or is owed the promise
    pronouns: str

    @property
    def is_changed(self) -> bool:
        return bool(conditions.stored(self.condition))


def with_links(state: State, written: PublicProse, unsaved: Iterable[str] = ()) -> State:
    """The state with lore for each `[[wikilink]]` in what is written, or in more public texts."""
    links: dict[str, LoreKind] = {}
    for text in (*written.texts_where(_may_link), *filter(_may_link, unsaved)):
        for name, kind in _links(text):
            if links.get(name, "other") == "other":
                links[name] = kind
    people = [name for name, kind in links.items() if kind == "person"]
    for text in written.texts_where(names_an_animal) if people else ():
        links |= {name: "other" for name in people if name in text and is_animal(name, text)}
    return lore_rules.with_links(state, links)


def _may_link(text: str) -> bool:
    return "[" in text


@lru_cache(maxsize=4096)
def _links(text: str) -> list[tuple[str, LoreKind]]:
    prose = parse(text)
    named = ((link.target.rpartition("/")[2].strip(), link.shown) for link in prose.wikilinks)
    return [
        (name, guess_kind(name, prose.story, shown))
        for name, shown in named
        if not _PAGE_NAME.search(name)
    ]


def cards(
    view: View, entries: Sequence[Entry], ancestors: Callable[[], Sequence[Entry]]
) -> list[LoreCard]:
    """Each piece of lore with the first sentence about it, from `ancestors` if it is inherited."""
    names = {each.id: each.name for each in view.entities}
    own = MentionIndex(entries)
    inherited = MentionIndex(ancestors() if any(x.origin == "heir" for x in view.lore) else ())
    found = []
    for each in view.lore:
        told = first_sentence(each, inherited if each.origin == "heir" else own)
        found.append(
            LoreCard(
                name=each.name,
                kind=each.kind,
                sentence=shortened(told[1], LONGEST) if told else "",
                night=told[0].night if told else None,
                lost=each.lost,
                pinned=each.pinned,
                retired=each.retired,
                part=each.part,
                mark=each.mark,
                aliases=each.aliases,
                inherited=each.origin == "heir",
                condition=each.condition_word,
                whom=names.get(each.holder, ""),
                pronouns=each.pronouns,
            )
        )
    return found
