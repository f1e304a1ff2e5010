"""The name by which each piece of lore is known.

A name keeps a record of which of its words were taken from an entry. It is known by those of them
that still stand in public prose, and with none it leaves play.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from companion.app.privacy.public_prose import PublicProse
from companion.app.privacy.typed_facts import TypedFacts
from companion.app.privacy.woven import WovenLore
from companion.base.name_words import ProseWords, name_words, shortened_name
from companion.rules.grimoire.cast.entities import folded
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.state import State

Taken = Mapping[str, str]  # each word that was in the entry, and how it was spelt there


def taken_from(prose: str, names: Iterable[str]) -> dict[str, str]:
    """Each word of the names that is in an entry's prose, and how it is spelt there.

    Give the prose with its private text: a name can be taken from that too.
    """
    written = ProseWords(prose.replace("%%", " "))
    found = {word: written.form_of(word) for name in names for word in name_words(name)}
    return {word: form for word, form in found.items() if form}


def all_taken(names: Iterable[str]) -> dict[str, str]:
    """A record in which every word was taken from an entry: the safe guess when it is unknown."""
    return {word: word for name in names for word in name_words(name)}


class LoreNames:
    """Tells how much of each name is public. Make a new one when the state or a page changes."""

    def __init__(
        self,
        state: State,
        prose: PublicProse,
        typed: TypedFacts,
        unrecorded: Callable[[Entity], Taken],
        inherited: "Callable[[str], tuple[str, Taken]] | None",
    ) -> None:
        """`unrecorded` works out what an earlier release did not record. `inherited` gives the
        present name of an ancestor's lore and its record, if that journal is still there.
        """
        self._state, self._prose, self._typed = state, prose, typed
        self._unrecorded, self._inherited = unrecorded, inherited

    def taken(self, lore: Entity) -> Taken:
        """Which words of its names came from an entry: as recorded, or else as worked out."""
        if lore.taken is not None:
            return lore.taken
        if lore.origin == "heir" and self._inherited:
            return self._inherited(lore.names[-1])[1]
        if lore.origin == "cast" or (lore.origin, lore.kind) == ("heir", "spell"):
            return {}
        return all_taken(lore.names) if lore.origin in ("link", "heir") else self._unrecorded(lore)

    def known(self, lore: Entity) -> str:
        """As much of its name as is public. If that is nothing, the lore has left play."""
        name = lore.name
        if lore.origin == "heir" and self._inherited and not lore.aliases:
            name = self._inherited(name)[0]
        return self._public_part(name, lore)

    def shown(self, lore: Entity) -> Entity | None:
        """The lore with only the public parts of its name and aliases; or None, if it has left
        play.
        """
        if not (name := self.known(lore)):
            return None
        aliases = (self._public_part(alias, lore) for alias in lore.aliases)
        kept = tuple(dict.fromkeys(alias for alias in aliases if alias and alias != name))
        same = (name, kept, None) == (lore.name, lore.aliases, lore.taken)
        return lore if same else replace(lore, name=name, aliases=kept, taken=None)

    def recorded(self, woven: WovenLore) -> WovenLore:
        """The same with its `taken` words filled in, for a log record that may outlast the lore."""
        return woven._replace(lore=replace(woven.lore, taken=self.taken(woven.lore)))

    def present(self, lore: Entity) -> Entity:
        """The lore that has this one's name after any rename or join; or else this one."""
        return self.called(lore.name) or lore

    def called(self, name: str) -> Entity | None:
        """The lore with this name or alias, even if it is hidden or has been forgotten."""
        return self._by_name.get(folded(name))

    @cached_property
    def changes(self) -> tuple[tuple[tuple[str, ...], str], ...]:
        """All the names and the known name of each piece of lore for which they differ.

        It is part of a cache's key.
        """
        known = ((each, self.known(each)) for each in self._state.lore if each.origin != "link")
        return tuple((each.names, name) for each, name in known if each.names != (name,))

    @cached_property
    def _by_name(self) -> dict[str, Entity]:
        forgotten = (
            x for x in self._state.entities.values() if not x.is_lore and x.origin != "cast"
        )
        return {folded(name): x for x in (*forgotten, *self._state.lore) for name in x.names}

    def _public_part(self, name: str, lore: Entity) -> str:
        """One of the lore's names, less each word that was taken from an entry and no longer
        stands.
        """
        name, prose = self._typed.shown(name), self._prose
        if not (taken := self.taken(lore)):
            return name
        forms = {word.lower(): form for word, form in taken.items()}
        spelt = {word: forms[word.lower()] for word in name_words(name) if word.lower() in forms}
        if lore.kind == "promise":  # a part of one would be another promise
            return name if not spelt or prose.has_together(spelt.values()) else ""
        gone = [w for w, form in spelt.items() if not (prose.has_word(form) or prose.has_word(w))]
        return "" if spelt and len(gone) == len(spelt) else shortened_name(name, gone)
