"""Work out what an entry took from the player, when the log has no record of that.

Releases 1.0 and 1.1 copied the player's sentences into prompts, and their pages stay as they are.
But their logs hold the game's own wording of each prompt, so any other quotation is a copy.
"""

import re
from collections.abc import Iterator

from companion.app.privacy.lore_names import LoreNames, Taken, all_taken, taken_from
from companion.app.privacy.woven import Woven, WovenLore
from companion.app.quoting.quotations import FIRST_PAGE
from companion.app.saves.outline import lore_in_prompt, own_wordings
from companion.app.saves.states import load_lore
from companion.base.name_words import name_words
from companion.base.prose.quotations import quoted_in
from companion.base.prose.words import words
from companion.journal.entries.entry import Entry
from companion.journal.journal import Journal
from companion.journal.logs.log_lines import MoveLine
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.state import State

_QUOTING = ("first-words", "brunch", "duel")  # kinds; and any prompt of a location, or with an echo


def without_copy(paragraph: str, copy: str, kind: str) -> str:
    """A paragraph of an old prompt, reworded to do without one copy of the player's words.

    `kind` is the entry's. A reminder or an echo is nothing without it, and so is left out whole.
    """
    if kind == "first-words":
        return FIRST_PAGE
    line, quoted = " ".join(paragraph.split()), f"“{copy}”"
    if kind == "duel" and line.startswith("You cast "):
        return line.replace(f": {quoted}", ".")
    if kind == "brunch" and not line.endswith(f": {quoted}"):
        return line.replace(f". {quoted}", ".").replace(quoted, "the boast")
    return ""


class ReleasedPages:
    """Reconstructs, for the entries of releases 1.0 and 1.1, the record that `woven` now keeps."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._ours: dict[str, set[tuple[str, ...]]] = {}
        self._taken: dict[tuple[str, ...], Taken] = {}

    def may_hold_copies(self, entry: Entry) -> bool:
        """Whether those releases copied the player's words into prompts such as this entry's."""
        about = entry.about
        if entry.id not in self._journal.log.made_by:  # nothing is known of its prompt
            return about.get("kind") != "scene"
        return "prompt" in about or "echo" in about or about.get("kind") in _QUOTING

    def is_copy(self, entry: Entry, quotation: str) -> bool:
        """Whether a quotation in an entry's prompt is the player's: it is not in the game's
        wording.
        """
        if entry.id not in self._ours:
            wordings = (text for move in self._moves(entry) for text in own_wordings(move.state))
            ours = (each for text in wordings if "“" in text for each in quoted_in(text))
            self._ours[entry.id] = {tuple(words(each)) for each in ours}
        return tuple(words(quotation)) not in self._ours[entry.id]

    def woven(self, entry: Entry, state: State, names: LoreNames) -> Woven:
        """The lore that the entry's lines may hold. `state` is the present one."""
        kind, moves, lore = entry.about.get("kind"), self._moves(entry), list[Entity]()
        if kind == "scene":
            lore = _lore_of_scene(entry, state, names)
        elif not moves:
            lore = list(state.lore)
        elif kind == "record":
            lore = [each for each in load_lore(moves[0].state) if each.lost]
        elif "prompt" in entry.about:
            lore = load_lore(moves[-1].state, lore_in_prompt(moves[-1].state))
        if kind == "scene" or not moves:
            return Woven(tuple(WovenLore(each, name) for each in lore for name in _spellings(each)))
        # Release 1.1 wrote an ellipsis for a name that was hidden while its prompt waited.
        asked = " ".join(entry.prompt.lower().split())
        missing = [each for each in lore if each.addressed.lower() not in asked]
        holes = [WovenLore(each, "…") for each in missing[:1] if "prompt" in entry.about]
        return Woven((*(WovenLore(each, each.addressed) for each in lore), *holes))

    def taken(self, lore: Entity) -> Taken:
        """Which words of the lore's names were in the entry after which it was named.

        This goes by every trace that is left of that entry. If it has left none, all count as
        taken.
        """
        key = (lore.prompt, *lore.names)
        if key not in self._taken:
            source = list(self._named_from(lore))
            found = taken_from("\n".join((*source, *self._mentions(lore))), lore.names)
            found |= all_taken(self._linked_names(lore))
            self._taken[key] = all_taken(lore.names) if lore.prompt and not source else found
        return self._taken[key]

    def _linked_names(self, lore: Entity) -> Iterator[str]:
        """The name that it had as a wikilink, if it was one until the player edited it."""
        log = self._journal.log
        for move in log.moves.values() if lore.origin == "added" else ():
            if move.answer.get("lore") not in (None, "add") and (before := log.before(move)):
                was, now = (load_lore(each.state, {lore.id}) for each in (before, move))
                if now and now[0].origin == "added" and not (was and was[0].origin != "link"):
                    yield from (name for name in now[0].names[-1:] if name in lore.names)

    def _named_from(self, lore: Entity) -> Iterator[str]:
        """Each wording of the entry after which it was named. Drafts keep the first for a while."""
        log = self._journal.log
        records = (r for r in log.records.values() if r.about.get("prompt") == lore.prompt)
        ids = {record.id: log.made_by.get(record.id) for record in records} if lore.prompt else {}
        for entry in (entry for entry in self._journal.entries() if entry.id in ids):
            if entry.prose or not log.records[entry.id].words:
                yield from (entry.prose, *entry.earlier)
        saved = self._journal.drafts.all("saved") if ids else ()
        yield from (draft.text() for draft in saved if draft.id in ids.values())

    def _mentions(self, lore: Entity) -> Iterator[str]:
        """Each wording of any entry, and each copy of one in a prompt, that has the whole name."""
        clues = [max(name_words(name), key=len, default=name).lower() for name in lore.names]
        for entry in self._journal.entries():
            texts = [entry.prose, *entry.earlier]
            if any(clue in text.lower() for clue in clues for text in (*texts, entry.prompt)):
                quotations = quoted_in(entry.prompt) if self.may_hold_copies(entry) else []
                copies = [each for each in quotations if self.is_copy(entry, each)]
                yield from (each for each in (*texts, *copies) if _has_whole_name(each, lore))

    def _moves(self, entry: Entry) -> list[MoveLine]:
        """The move that made an entry, and the one before it."""
        log = self._journal.log
        move = log.moves.get(log.made_by.get(entry.id, ""))
        return [each for each in (move, move and log.before(move)) if each]


def _has_whole_name(text: str, lore: Entity) -> bool:
    """Whether a text has the whole of one of its names."""
    patterns = (r"\W+(?:\w{1,3}\W+){0,2}".join(map(re.escape, name_words(n))) for n in lore.names)
    return any(each and re.search(rf"(?i)(?<!\w){each}(?!\w\w)", text) for each in patterns)


def _spellings(lore: Entity) -> list[str]:
    return list(dict.fromkeys((*lore.names, lore.addressed)))


def _lore_of_scene(entry: Entry, state: State, names: LoreNames) -> list[Entity]:
    """The lore that an old scene was with, which only its heading names.

    A name that is neither lore nor in the cast is taken to have come from a wikilink.
    """
    who = entry.heading.partition(" · ")[2]
    cast = [each.name for each in (*state.slots.values(), *state.departed) if each]
    if known := names.called(who):
        return [known]
    return [Entity("", who, "other", "link")] if who and who not in cast else []
