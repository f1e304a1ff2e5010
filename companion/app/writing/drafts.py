"""Keep what a player is typing, and offer it back: for a decision, or for free writing."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from companion.app.reading.game_reader import GameReader
from companion.app.saves.states import load_state
from companion.app.writing.editor_drafts import EditorDrafts, at_entry, at_head, digest
from companion.base.errors import UserError
from companion.base.files import read_text
from companion.base.limits import DRAFT_LIMIT, STORED_LIMIT, TooLong, is_over
from companion.journal.draft_keys import key_after
from companion.journal.drafts import FREE, quoted, without_quoted_prompt
from companion.journal.logs.log_lines import MoveLine
from companion.rules import games
from companion.rules.games import AnyState
from companion.rules.grimoire.state import State


class SessionDrafts:
    """A session's drafts.

    `free` text answers no decision: a free entry, late answer or rewording.
    """

    def __init__(self, game: GameReader) -> None:
        self._game = game

    def keep(self, text: str, *, free: bool = False, was: str = "") -> None:
        """Put the text on the disk, in place of its earlier form.

        An editor gives the text that `was` last kept, which goes however little of it is left.
        """
        with self._game.lock:
            journal = self._game.journal
            journal.keep_draft(text, free=free)
            own = journal.drafts.own(FREE if free else journal.key)
            self._drop_earlier(own.key, was, but=own.path)

    def keep_answer(self, prose: str) -> None:
        """See that an answer is on the disk before its move is tried, since that may be refused."""
        journal = self._game.journal
        if all(draft.text() != prose for draft in journal.unsaved_drafts(journal.key)):
            journal.keep_draft(prose)

    def follow_left_prompt(self, head: str) -> None:
        """After the prompt at `head` was left for later, put its draft under the waiting entry."""
        for record in self._game.journal.head.entries:
            if record.wanted and not record.words:
                EditorDrafts(self._game).move(at_head(head), at_entry(record.id))

    def follow_undo(self, undone: MoveLine) -> None:
        """After an undo, make what was written for that move the pending decision's draft.

        That is the answer as it was finished, though another editor has left a draft there too. Of
        a prompt that was left for later, it is the draft that has waited under it.
        """
        self.follow_prompt()
        journal, drafts = self._game.journal, EditorDrafts(self._game)
        here = at_head(self._game.head)
        for record in undone.entries:
            if record.wanted and not record.words:
                drafts.move(at_entry(record.id), here)
            elif record.words and journal.unsaved_drafts(journal.key):
                prose = next((e.prose for e in journal.entries() if e.id == record.id), "")
                with suppress(UserError):  # it stays on its page in any case
                    drafts.keep(here, prose)

    @contextmanager
    def left_with_prompt(self, undone: MoveLine) -> Iterator[None]:
        """Around the undo of an answer that dealt a prompt: its draft waits for that prompt.

        Otherwise the draft would go back with the game, and on to whatever is dealt instead.
        """
        journal, key = self._game.journal, _key_of_prompt(self._game.state)
        before = journal.log.before(undone)
        if (
            key
            and before
            and "decision" in undone.answer
            and key != _key_of_prompt(load_state(before.state))
        ):
            journal.drafts.move_to_key(journal.unsaved_drafts(journal.key), key)
        try:
            yield
        except BaseException:
            self.follow_prompt()
            raise

    def follow_prompt(self) -> None:
        """If a draft has waited for the prompt on the table, make it the pending decision's."""
        journal = self._game.journal
        if key := _key_of_prompt(self._game.state):
            journal.drafts.move_to_key(journal.unsaved_drafts(key), journal.key)

    def keep_line(self, text: str) -> None:
        """The same for a one-line answer, such as a name."""
        with self._game.lock:
            self._game.journal.keep_line(text)

    def keep_stray(self, text: str, head: str) -> None:
        """Keep an answer meant for an earlier head, if it is prose that no page holds."""
        game = self._game
        with game.lock:
            line = game.journal.log.moves.get(head)
            meant = games.pending(load_state(line.state) if line else game.state)
            text = games.prose_in(meant, text) if meant else ""
            place = at_head(game.head) if meant == games.pending(game.state) else FREE
            drafts = EditorDrafts(game)
            filed = (entry.prose.strip() for entry in game.journal.entries())
            if text.strip() not in filed and not drafts.text(place).startswith(text):
                drafts.keep(place, text)

    def held(self) -> str:
        """The text kept at this decision, even if it takes none. It goes on to the next prompt."""
        with self._game.lock:
            return self._game.journal.draft()

    def as_file(self, text: str, *, free: bool) -> Path:
        """Keep the text in a file that an editor may change. `from_file` reads it back."""
        with self._game.lock:
            return self._game.journal.draft_file(text, free=free)

    def from_file(self, path: Path) -> str | None:
        """What was saved in the editor, unless the file has gone."""
        if not path.is_file():
            return None
        if path.stat().st_size > STORED_LIMIT or is_over(
            text := read_text(path, STORED_LIMIT), DRAFT_LIMIT
        ):
            raise TooLong(
                f"An entry can hold 1 MB at most, and what was saved is far more. It stays in "
                f"{path}: split it there."
            )
        return text.strip("\n")

    def take_from_file(self, path: Path, text: str, place: str, was: str) -> None:
        """Make the text that an editor saved in a file the place's draft, instead of what `was`."""
        with self._game.lock:
            if place in ("", FREE):
                self._drop_earlier(place or self._game.journal.key, was, but=path)
            else:
                EditorDrafts(self._game).keep(place, text, digest(was))
                with suppress(OSError):
                    path.unlink()

    def unfinished_entry(self) -> str:
        """The latest free text that is in no entry."""
        return EditorDrafts(self._game).text(FREE)

    def _drop_earlier(self, key: str, text: str, *, but: Path) -> None:
        """Delete the draft that holds this text, now that a later one is in the file `but`."""
        for draft in self._game.journal.unsaved_drafts(key) if text.strip() else ():
            if draft.path != but and digest(draft.text()) == digest(text):
                draft.remove()


def _key_of_prompt(state: AnyState) -> str:
    """The key under which a draft waits for the prompt on the table, if there is one."""
    asking = state.asking if isinstance(state, State) and not state.interlude else None
    return key_after("", {"prompt": asking.id}) if asking else ""


def with_prompt_above(prompt: str) -> str:
    """An empty draft for an editor, which keeps its prompt in sight."""
    return f"{quoted(prompt)}\n\n"


def without_prompt_above(prompt: str, text: str) -> str:
    return without_quoted_prompt(prompt, text)
