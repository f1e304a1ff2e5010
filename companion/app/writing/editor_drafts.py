"""Keep drafts for editors that come and go, such as tabs: any number, and across restarts.

An editor says where its text belongs (its place), and which draft it grew from (a digest).
Nothing else of it is remembered, so no editor can write over what another has typed.
"""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from companion.app.reading.game_reader import GameReader
from companion.app.story import scenes
from companion.base.errors import UserError
from companion.journal.draft_keys import key_at
from companion.journal.drafts import FREE, Draft, Drafts
from companion.journal.entries.entry import is_among, wordings
from companion.journal.pages import escaping
from companion.rules.duel.game import round_ahead
from companion.rules.games import AnyState, interlude_of

# Some of these are defined in packages that front ends may not import.
__all__ = [
    "FREE",
    "EditorDrafts",
    "StrayDraft",
    "at_entry",
    "at_head",
    "at_scene",
    "digest",
    "in_round",
]


def at_head(head: str) -> str:
    """The place of an answer to the decision at this head."""
    return f"head:{head}"


def at_entry(entry: str) -> str:
    """The place of a late answer to this entry, or of its new wording."""
    return f"entry:{entry}"


def at_scene(who: str) -> str:
    """The place of a scene with someone from the cast or the lore."""
    return f"scene:{who}"


def in_round(state: AnyState) -> dict[str, str]:
    """The places of a spell's name, its description and the role-play, while a round is ahead."""
    duel = interlude_of(state)
    if duel is None or duel.kind != "duel" or (at := round_ahead(duel)) is None:
        return {}
    where = f"round:{duel.seed}.{len(duel.exchanges)}.{at}"
    return {part: f"{where}.{part}" for part in ("name", "describe", "roleplay")}


def digest(text: str) -> str:
    return hashlib.sha256(escaping.clean(text).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class StrayDraft:
    """Writing that is on no page, and that the pending decision does not offer."""

    id: str
    text: str
    written: datetime
    place: str  # where it can still be finished; empty if its decision has passed


class EditorDrafts:
    def __init__(self, game: GameReader) -> None:
        self._game = game

    def text(self, place: str) -> str:
        """The latest draft for a place."""
        with self._game.lock:
            if place == at_head(self._game.head):
                return self._game.draft()
            texts = (draft.text() for draft in self._unsaved(self._key(place)))
            return next(filter(str.strip, texts), "")

    def keep(self, place: str, text: str, replaces: str = "") -> None:
        """Put text on the disk. The draft that it `replaces` goes, if this was made from it."""
        text = escaping.storable(text)
        with self._game.lock:
            key = self._key(place)
            if self._has_passed(place) and self.is_kept(text, but=replaces):
                return
            drafts, spare = self._new_drafts(), self._unsaved(key)
            if base := next((d for d in spare if digest(d.text()) == replaces), None):
                drafts.offer(base)
            try:
                kept = drafts.type(key, text)
                self._game.host.make_durable()
            except OSError as error:
                raise UserError(
                    f"The draft cannot be written to {drafts.folder} ({error.strerror}). "
                    "Free some space, or check its permissions."
                ) from error
            is_name = place.startswith("round:") and place.endswith(".name")  # the latest will do
            for draft in spare:
                if draft.stage == "md" and (
                    is_name or _on_one_line(draft.text()) in _on_one_line(text)
                ):
                    draft.remove()
            if not text.strip():
                kept.unlink(missing_ok=True)

    def before_saving(self, place: str, text: str, replaces: str) -> None:
        """Call this before text goes on a page, so that it replaces its own draft and no other."""
        with self._game.lock:
            earlier = (d.text() for d in self._unsaved(self._key(place)))
            if any(digest(old) == replaces and old.strip() not in text for old in earlier):
                self.keep(place, text, replaces)
            self._game.journal.drafts = (
                self._new_drafts()
            )  # what other editors were shown stays theirs

    def discard(self, place: str, text: str) -> None:
        """Delete a place's drafts that say no more than this text."""
        with self._game.lock:
            for draft in self._unsaved(self._key(place)):
                if _on_one_line(draft.text()) in _on_one_line(text):
                    draft.remove()

    def is_kept(self, text: str, but: str = "") -> bool:
        """Whether a page or a draft holds all of this text.

        The draft whose digest is `but` is ignored.
        """
        with self._game.lock:
            drafts = [held for d in self._unsaved() if digest(held := d.text()) != but]
            return is_among(_on_one_line(text), [*map(_on_one_line, drafts), *self._on_pages()])

    def strays(self) -> list[StrayDraft]:
        """The drafts that are on no page and are not offered now, the latest first."""
        with self._game.lock:
            if not (spare := self._unsaved()):
                return []
            said = [_on_one_line(self._game.draft()), *self._on_pages()]
            said += [
                _on_one_line(self.text(place)) for place in in_round(self._game.state).values()
            ]
            places = [FREE, *(at_entry(entry.id) for entry in self._game.journal.entries())]
            if self._game.view.kind == "grimoire":
                places += map(at_scene, scenes.partners(self._game))
            homes = {self._key(place): place for place in places}
            found = []
            for draft in spare:
                if not is_among(_on_one_line(text := draft.text()), said):
                    said.append(_on_one_line(text))
                    written = datetime.fromtimestamp(draft.time)
                    found.append(StrayDraft(draft.name, text, written, homes.get(draft.key, "")))
            return found

    def drop(self, stray: StrayDraft, *, but: str = "") -> None:
        """Delete a stray draft and its copies, `but` for those at one place."""
        with self._game.lock:
            for draft in self._unsaved():
                same = _on_one_line(draft.text()) == _on_one_line(stray.text)
                if same and not (but and draft.key == self._key(but)):
                    draft.remove()

    def _key(self, place: str) -> str:
        """The key in `Drafts` under which a place's drafts are kept."""
        kind, _, name = place.partition(":")
        if kind in ("entry", "scene", "round"):
            return hashlib.sha256(place.encode()).hexdigest()[:16]
        journal = self._game.journal
        move = journal.log.moves.get(name) if kind == "head" else None
        if move is None:
            return FREE
        return journal.key if move.state == journal.head.state else key_at(journal.log, move)

    def _has_passed(self, place: str) -> bool:
        """Whether the place is that of a decision from which the game has moved on."""
        return place.startswith(at_head("")) and place != at_head(self._game.head)

    def _new_drafts(self) -> Drafts:
        return Drafts(self._game.id, self._game.journals)

    def _unsaved(self, key: str | None = None) -> list[Draft]:
        return sorted(
            self._game.journal.unsaved_drafts(key), key=lambda draft: draft.time, reverse=True
        )

    def _on_pages(self) -> list[str]:
        return wordings(self._game.journal.entries())


def _on_one_line(text: str) -> str:
    return " ".join(text.split())
