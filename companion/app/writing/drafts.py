"""Keep what a player is typing, and offer it back: for a decision, or for free writing."""

from pathlib import Path

from companion.app.reading.game_reader import GameReader
from companion.app.saves.states import load_state
from companion.app.writing.editor_drafts import EditorDrafts, at_head
from companion.base.files import read_text
from companion.base.limits import DRAFT_LIMIT, STORED_LIMIT, TooLong, is_over
from companion.journal.drafts import FREE, quoted, without_quoted_prompt
from companion.rules import games


class SessionDrafts:
    """A session's drafts.

    `free` text answers no decision: a free entry, late answer or rewording.
    """

    def __init__(self, game: GameReader) -> None:
        self._game = game

    def keep(self, text: str, *, free: bool = False) -> None:
        """Put the text on the disk, in place of its earlier form."""
        with self._game.lock:
            self._game.journal.keep_draft(text, free=free)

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

    def unfinished_entry(self) -> str:
        """The latest free text that is in no entry."""
        return EditorDrafts(self._game).text(FREE)


def with_prompt_above(prompt: str) -> str:
    """An empty draft for an editor, which keeps its prompt in sight."""
    return f"{quoted(prompt)}\n\n"


def without_prompt_above(prompt: str, text: str) -> str:
    return without_quoted_prompt(prompt, text)
