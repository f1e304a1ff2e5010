"""A game's entries as others may read them, and a list of what they lack."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from companion.app.privacy import woven
from companion.app.privacy.game_lines import GameLines
from companion.app.privacy.public_prose import PublicProse, PublicWording, spaced
from companion.app.privacy.released_pages import ReleasedPages
from companion.app.privacy.withheld import Reason, Withheld
from companion.app.privacy.words_of_power import LostWords
from companion.app.privacy.woven import Woven, WovenLore
from companion.base.prose import parse
from companion.base.prose.words import words
from companion.base.sequences import starts_with
from companion.journal.entries.entry import Entry, EntryOrigin
from companion.journal.logs.log import Log
from companion.journal.pages.page_parser import Parts
from companion.rules.grimoire.state import State


@dataclass(frozen=True)
class ShownEntry:
    """One entry in each of its forms."""

    entry: Entry  # as its page has it
    wording: PublicWording | None  # None if it is undone
    own: Entry  # for its writer: with its private text and earlier wordings
    public: Entry
    reasons: frozenset[Reason]  # why `public` lacks more than is marked private


@dataclass
class EntryCache:
    """The work on a game's entries. It holds for as long as nothing ceases to be public."""

    by_id: dict[str, ShownEntry] = field(default_factory=dict)
    # The last list that was made, what it was made from, and where in it something is withheld.
    shown: Sequence[ShownEntry] = ()
    entries: Sequence[Entry] = ()
    wordings: Sequence[PublicWording] = ()
    withholding: Sequence[int] = ()

    def is_start_of(self, entries: Sequence[Entry], wordings: Sequence[PublicWording]) -> bool:
        return starts_with(entries, self.entries) and starts_with(wordings, self.wordings)


@dataclass
class PublicEntries:
    """Makes the public form of every entry. Make a new one when the state or a page changes."""

    entries: Sequence[Entry]
    log: Log
    state: State | None
    lines: GameLines
    released: ReleasedPages
    cast: Sequence[WovenLore]  # the lore that has filled a slot, which any line may name
    given: str  # what the muse is told besides prose
    cache: EntryCache

    @cached_property
    def shown(self) -> list[ShownEntry]:
        """Every entry, undone ones too. One that has not changed is taken from the cache."""
        cache, wordings = self.cache, list(self.lines.prose.wordings.values())
        found, again = [], []
        if cache.is_start_of(self.entries, wordings):
            found, again = list(cache.shown), list(cache.withholding)
        for at in again:  # what an entry withholds may since have become public
            found[at] = self._cached(self.entries[at])
        added = range(len(found), len(self.entries))
        found += (self._cached(self.entries[at]) for at in added)
        cache.shown, cache.entries, cache.wordings = found, self.entries, wordings
        cache.withholding = [at for at in (*again, *added) if found[at].reasons]
        return found

    def _cached(self, entry: Entry) -> ShownEntry:
        wording, old = self.lines.prose.wordings.get(entry.id), self.cache.by_id.get(entry.id)
        if old and old.entry is entry and old.wording is wording and not old.reasons:
            return old
        new = self._in_each_form(entry, wording)
        # What reads entries keeps its own work for as long as they are the same objects.
        if old and _same(old.public, new.public):
            new = replace(new, public=old.public)
        self.cache.by_id[entry.id] = new
        return new

    @cached_property
    def public(self) -> list[Entry]:
        """The public form of each entry that is not undone."""
        return [each.public for each in self.shown if each.wording]

    def superseded(self) -> Iterator[Entry]:
        """For a book's appendix: the public parts of undone answers, and of earlier wordings.

        None is given of an entry that has private text, nor of an undone answer to the same prompt:
        the secret may be there in other words.
        """
        private = [each.entry for each in self.shown if _has_private_text(each)]
        occasions = {key for entry in private for key in _occasions(entry)}
        for each in self.shown:
            entry, part = each.entry, self.lines.prose.public_part
            if _has_private_text(each) or (entry.undone and occasions & _occasions(entry)):
                continue
            earlier = tuple(
                self._without_stale_muse_lines(part(text), each.public.prompt)
                for text in entry.earlier
            )
            if entry.undone:
                prose = self._without_stale_muse_lines(
                    part(entry.publishable.prose), each.public.prompt
                )
                yield replace(each.public, prose=prose, earlier=earlier)
            elif earlier:
                yield replace(each.public, prose="", earlier=earlier)

    def withheld(self) -> Iterator[Withheld]:
        """For each entry, every reason why it lacks more than the player plainly marked private."""
        for each in (each for each in self.shown if each.wording):
            prose = parse(each.entry.publishable.prose) if each.entry.origin.marked else None
            marks: list[Reason] = []
            if prose and (prose.unclosed or prose.doubtful):
                marks.append("unclosed" if prose.unclosed else "doubtful")
            for reason in (*marks, *sorted(each.reasons)):
                detail = self._where_private(each) if reason == "repeated" else ""
                yield replace(place_of(reason, each.public), detail=detail)

    def _where_private(self, repeating: ShownEntry) -> str:
        """A sentence that names the entry which hides a sentence that this one repeats."""
        said = spaced(words(repeating.entry.publishable.prose))
        for each in self.shown:
            if each.wording and any(spaced(run) in said for run in each.wording.hidden_sentences):
                heading, page = each.public.heading or "an entry", each.entry.path.name
                return f"It is private in “{heading}”, in {page}"
        return "It is private in the earlier wizard's journal"

    def without_quotations(self, id: str) -> tuple[str, str, Woven]:
        """The heading and prompt of the entry with this id, for an amendment to repeat on a page.

        Quotations of the player are left out. With them comes the record of the lore that they
        name.
        """
        entry = next((each for each in self.entries if each.id == id), None)
        if entry is None:
            return "", "", Woven()
        record, is_copy = self._woven_into(entry)
        bare = GameLines(PublicProse(), None, (), LostWords((), None))
        kind, parts = entry.about.get("kind", ""), Parts(entry.heading, entry.prompt)
        parts, _ = bare.shown(parts, replace(record, lore=()), 0, kind, is_copy)
        names = self.lines.lore
        lore = (names.recorded(each) for each in record.lore) if names else ()
        return parts.heading, parts.prompt, Woven(tuple(lore))

    def prompts_without(self, left_out: Set[str]) -> dict[str, str]:
        """Public prompts by their entries' ids, less what they quote of the entries `left_out`.

        An entry of an earlier release has no record of what it quotes, and is not among them.
        """
        lines, found = replace(self.lines, left_out=left_out), {}
        for entry in self.entries:
            if record := woven.recorded(entry.about):
                order, kind = self.log.order.get(entry.id, 0), entry.about.get("kind", "")
                parts = Parts(prompt=entry.publishable.prompt)
                found[entry.id] = lines.shown(parts, record, order, kind, None)[0].prompt
        return found

    def _in_each_form(self, entry: Entry, wording: PublicWording | None) -> ShownEntry:
        parts, reasons = self._lines_of(entry, entry.publishable)
        own = parts
        if entry.origin.publishable:
            own, _ = self._lines_of(entry, Parts(entry.heading, entry.prompt, entry.notes))
        prose = self._without_stale_muse_lines(wording, parts.prompt) if wording else ""
        if wording and prose != wording.text:
            reasons.add("muse")
        if wording and wording.repeats:
            reasons.add("repeated")
        if entry.origin.reason:
            reasons.add(entry.origin.reason)
        origin = EntryOrigin(unbroken=wording.unbroken if wording else None)
        about = {key: value for key, value in entry.about.items() if key != woven.KEY}
        public = replace(
            _with_lines(entry, parts), prose=prose, about=about, earlier=(), origin=origin
        )
        return ShownEntry(entry, wording, _with_lines(entry, own), public, frozenset(reasons))

    def _lines_of(self, entry: Entry, parts: Parts) -> tuple[Parts, set[Reason]]:
        """`GameLines.shown` for one wording of an entry's heading, prompt and notes."""
        record, is_copy = self._woven_into(entry)
        order, kind = self.log.order.get(entry.id, 0), entry.about.get("kind", "")
        return self.lines.shown(parts, record, order, kind, is_copy)

    def _woven_into(self, entry: Entry) -> tuple[Woven, Callable[[str], bool] | None]:
        """What an entry's lines took from the player, and the `is_copy` for `GameLines.shown`.

        That is None unless an earlier release may have copied the player's words into the prompt.
        """
        if record := woven.recorded(entry.about):
            return record, None
        lore: tuple[WovenLore, ...] = ()
        if self.state and self.lines.lore and (entry.prompt or entry.notes):
            lore = (*self.released.woven(entry, self.state, self.lines.lore).lore, *self.cast)
        may_copy = "“" in entry.prompt and self.released.may_hold_copies(entry)
        return Woven(lore), partial(self.released.is_copy, entry) if may_copy else None

    def _without_stale_muse_lines(self, wording: PublicWording, prompt: str) -> str:
        if "Muse:" not in wording.text:
            return wording.text
        from companion.app.privacy.muse_lines import with_standing_lines

        return with_standing_lines(wording, self.lines.prose, f"{prompt}\n{self.given}")


def place_of(reason: Reason, entry: Entry) -> Withheld:
    """A `Withheld` that points to this entry."""
    return Withheld(reason, entry.id, entry.path.name, entry.night, entry.heading)


def _same(one: Entry, other: Entry) -> bool:
    """Whether two entries are equal, in their `origin` too, which `==` leaves out."""
    return (one, one.origin) == (other, other.origin)


def _with_lines(entry: Entry, lines: Parts) -> Entry:
    """The entry with this heading, prompt and notes. It is the same object if they are its own."""
    notes = tuple(filter(None, lines.notes))
    if (lines.heading, lines.prompt, notes) == (entry.heading, entry.prompt, entry.notes):
        return entry
    return replace(entry, heading=lines.heading, prompt=lines.prompt, notes=notes)


def _has_private_text(shown: ShownEntry) -> bool:
    return shown.entry.origin.marked or "repeated" in shown.reasons


def _occasions(entry: Entry) -> set[object]:
    """An entry's turn, and its prompt's first words.

    An undone answer and the one that took its place have one of these in common.
    """
    return {entry.about.get("turn"), " ".join(entry.prompt.split()[:12])} - {None, 0, ""}
