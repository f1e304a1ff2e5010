"""Keep one draft for each place, for editors that come and go, such as tabs.

An editor sends its text with its place and its `Revision`, which is called `replaces` here. The
text takes the place of all that it grew from, however little of that is left in it. A second text
is kept only if another editor wrote it, and this one never saw it.
"""

from dataclasses import dataclass
from datetime import datetime

from companion.app.reading.game_reader import GameReader
from companion.app.story import scenes
from companion.app.writing import places
from companion.app.writing.places import at_entry, at_head, at_scene, in_round
from companion.app.writing.revisions import Revision, digest
from companion.base.limits import check_length
from companion.journal.draft_ledger import DraftLedger, EditorRecord
from companion.journal.drafts import FREE, Draft, unwritable
from companion.journal.entries.entry import is_among, wordings
from companion.journal.pages import escaping

# Some of these are defined in packages that front ends may not import.
__all__ = [
    "FREE",
    "EditorDrafts",
    "WaitingDraft",
    "at_entry",
    "at_head",
    "at_scene",
    "digest",
    "in_round",
]


@dataclass(frozen=True)
class WaitingDraft:
    """Writing that is on no page, and that the pending decision does not offer."""

    id: str
    text: str
    written: datetime
    # The place whose editor opens with it. A stray has none: its decision has passed, or another
    # editor has since written something else there.
    place: str


class EditorDrafts:
    def __init__(self, game: GameReader) -> None:
        self._game = game

    def text(self, place: str) -> str:
        """A place's draft."""
        with self._game.lock:
            texts = [draft.text() for draft in self._at(place)]
            if not texts and place == at_head(self._game.head):
                return self._game.draft()  # an answer that was undone
            return next(filter(str.strip, texts), "")

    def keep(self, place: str, text: str, replaces: str = "") -> None:
        """Put text on the disk, unless its editor has already sent a newer one."""
        check_length(text)
        text, revision = escaping.storable(text), Revision.parse(replaces)
        with self._game.lock:
            ledger = self._ledger()
            if revision.editor and revision.count < ledger.of(revision.editor).count:
                return
            replaced = self._replaced_by(text, place, revision, ledger)
            kept = self._write(place, text, revision.editor, replaced)
            for draft in replaced:
                if draft != kept:
                    draft.remove()
            if revision.editor:
                for editor, count in (*revision.earlier.items(), (revision.editor, revision.count)):
                    ledger.of(editor).count = max(count, ledger.of(editor).count)
                ledger.write()
            self._game.host.make_durable()

    def autosave(self, place: str, text: str, replaces: str) -> bool:
        """As `keep`, for a text that was sent while it was typed. Returns whether it was new.

        A form with the same count is newer, since it may have finished the entry or added to it.
        """
        with self._game.lock:
            if is_new := self._is_new(Revision.parse(replaces)):
                self.keep(place, text, replaces)
            return is_new

    def autosave_line(self, place: str, text: str, replaces: str) -> None:
        """The same for a one-line answer, which is kept only while its decision is pending."""
        revision = Revision.parse(replaces)
        with self._game.lock:
            if self._is_new(revision) and not self.has_passed(place):
                self._game.journal.keep_line(text)
                ledger = self._ledger()
                ledger.of(revision.editor).count = revision.count
                ledger.write()

    def before_saving(self, place: str, text: str, replaces: str) -> None:
        """Call this before text goes on a page, so that it ends its own draft and no other."""
        with self._game.lock:
            self.keep(place, text, replaces)
            self._game.journal.drafts.forget_shown()  # what other editors were shown stays theirs

    def note_finished(self, text: str, replaces: str, entry: str = "") -> None:
        """Record that an editor's text is on a page, to know its form if that comes again."""
        if editor := Revision.parse(replaces).editor:
            with self._game.lock:
                ledger = self._ledger()
                record = ledger.of(editor)
                record.finished, record.entry = digest(text), entry
                ledger.write()

    def finished(self, text: str, replaces: str) -> EditorRecord | None:
        """The record of the editor, if it or one that it went on from has finished this text."""
        revision = Revision.parse(replaces)
        with self._game.lock:
            records = map(self._ledger().of, (revision.editor, *revision.earlier))
            return next((each for each in records if each.finished == digest(text)), None)

    def discard(self, place: str, text: str) -> None:
        """Delete a place's drafts that say no more than this text."""
        with self._game.lock:
            for draft in self._at(place):
                if _on_one_line(draft.text()) in _on_one_line(text):
                    draft.remove()

    def move(self, place: str, to: str) -> None:
        """Make one place's draft that of another."""
        with self._game.lock:
            key = places.keys_of(self._game, to)[0]
            self._game.journal.drafts.move_to_key(self._at(place), key)

    def has_passed(self, place: str) -> bool:
        """Whether the place is that of a decision from which the game has moved on."""
        with self._game.lock:
            return places.has_passed(self._game, place)

    def waiting(self) -> list[WaitingDraft]:
        """The drafts that are on no page and are not offered now, the latest first."""
        with self._game.lock:
            offered = (at_head(self._game.head), *in_round(self._game.state).values())
            if not (spare := self._unsaved()):
                return []
            said = [_on_one_line(self.text(place)) for place in offered if self._is_open(place)]
            said += wordings(self._game.journal.entries())
            homes, found = self._homes(), list[WaitingDraft]()
            for draft in spare:
                if not (words := _on_one_line(text := draft.text())):
                    continue
                place = homes.get(draft.key, "")
                if any(each.place == place for each in found):
                    place = ""
                if place or not is_among(words, said):
                    said.append(words)
                    written = datetime.fromtimestamp(draft.time)
                    found.append(WaitingDraft(draft.name, text, written, place))
            return found

    def strays(self) -> list[WaitingDraft]:
        """The waiting drafts that no editor opens with."""
        return [each for each in self.waiting() if not each.place]

    def new_strays(self) -> list[WaitingDraft]:
        """The strays of which the player has yet to be told. Each is given only once."""
        with self._game.lock:
            if not (strays := self.strays()):
                return []
            ledger = self._ledger()
            if new := [each for each in strays if digest(each.text) not in ledger.told]:
                ledger.told += [digest(each.text) for each in new]
                ledger.write()
            return new

    def tell_again(self, text: str) -> None:
        """Count a stray as new, since its own editor has tried to finish it, and has not heard."""
        with self._game.lock:
            ledger = self._ledger()
            ledger.told = [each for each in ledger.told if each != digest(text)]
            ledger.write()

    def drop(self, waiting: WaitingDraft, *, but: str = "") -> None:
        """Delete a waiting draft and its copies, `but` for those at one place."""
        with self._game.lock:
            spared = self._at(but) if but else []
            for draft in self._unsaved():
                if _on_one_line(draft.text()) == _on_one_line(waiting.text) and draft not in spared:
                    draft.remove()

    def _is_new(self, revision: Revision) -> bool:
        return not revision.editor or revision.count > self._ledger().of(revision.editor).count

    def _is_open(self, place: str) -> bool:
        """Whether an editor is shown for the pending decision's place, or for one of its round."""
        decision = self._game.decision
        takes_words = bool(decision and (decision.prose or decision.spoken))
        return takes_words or place != at_head(self._game.head)

    def _replaced_by(
        self, text: str, place: str, revision: Revision, ledger: DraftLedger
    ) -> list[Draft]:
        """The drafts that a text grew from, and those of its place that it holds whole."""
        keys, words = places.keys_of(self._game, place), _on_one_line(text)
        # An earlier editor may have written on since. If the ledger cannot tell, its draft stays.
        editors = {name for name, n in revision.earlier.items() if 0 < ledger.of(name).count <= n}
        editors.add(revision.editor)
        is_name = place.startswith("round:") and place.endswith(".name")  # the latest will do

        def is_replaced(draft: Draft) -> bool:
            if draft.id in editors:
                return True
            if draft.key in keys:
                old = draft.text()
                return is_name or digest(old) in revision.digests or _on_one_line(old) in words
            # Writing that is no move is saved under `FREE`, and stays there if it is refused.
            refused = (draft.key, draft.stage) == (FREE, "saving")
            return refused and digest(draft.text()) == digest(text)

        return list(filter(is_replaced, self._unsaved()))

    def _write(self, place: str, text: str, editor: str, replaced: list[Draft]) -> Draft | None:
        """Write an editor's draft, if there is anything to keep, and return it."""
        game, drafts = self._game, self._game.journal.drafts
        # An empty draft is kept only to stand in front of an undone answer that has been deleted.
        if not text.strip() and not (editor and place == at_head(game.head) and game.draft()):
            return None
        key = places.keys_of(game, place)[0]
        if place.startswith(at_scene("")) and key not in self._homes():  # they have a new name
            key = next((draft.key for draft in replaced if draft.id == editor), key)
        try:
            return drafts.put(key, editor, text)
        except OSError as error:
            raise unwritable(drafts.folder, error) from error

    def _homes(self) -> dict[str, str]:
        """By each of their keys, the places that can be written in at any time."""
        game = self._game
        named = (FREE, *(at_entry(entry.id) for entry in game.journal.entries()))
        homes = {places.keys_of(game, place)[0]: place for place in named}
        partners = scenes.partners(game) if game.view.kind == "grimoire" else {}
        for who, keys in places.scene_keys(game).items():
            if who in partners:
                homes |= dict.fromkeys(keys, at_scene(who))
        return homes

    def _ledger(self) -> DraftLedger:
        return DraftLedger(self._game.journal.drafts.folder)

    def _at(self, place: str) -> list[Draft]:
        keys = places.keys_of(self._game, place)
        return [draft for draft in self._unsaved() if draft.key in keys]

    def _unsaved(self) -> list[Draft]:
        """The latest first."""
        return sorted(self._game.journal.unsaved_drafts(), key=lambda d: d.time, reverse=True)


def _on_one_line(text: str) -> str:
    return " ".join(text.split())
