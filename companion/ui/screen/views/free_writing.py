"""Writing that is no move: a free entry, an answer that was left for later, a rewording."""

from collections.abc import Callable, Sequence
from functools import partial

from companion.app.reading.entry_queries import FREE_HEADING
from companion.app.reading.snapshot import Entry
from companion.app.writing.editor_drafts import FREE, EditorDrafts, at_entry
from companion.ui.screen.chooser import KEYS, Choice
from companion.ui.screen.dialogs import Listing
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.paint.text import blank_if, rule, suited, wrap
from companion.ui.screen.panel import Key, Painted, Panel, ScrollWindow
from companion.ui.screen.prose_tools import ProseTools
from companion.ui.screen.text_editor import TextBuffer


class FreeWriting(Panel):
    """An editor for writing that is no move. Going back keeps its text as a draft at `place`.

    `save` writes the finished text; if it returns a sentence, that is shown.
    """

    table = "glance"

    def __init__(
        self,
        game: GameController,
        place: str,
        title: str,
        prompt: str,
        save: Callable[[str], object],
        text: str = "",
    ) -> None:
        super().__init__(game.host)
        self._game, self._place, self._title, self._prompt = game, place, title, prompt
        self._save, self._window = save, ScrollWindow()
        self._drafts, self._first_text = EditorDrafts(game.session), text
        self.buffer: TextBuffer = TextBuffer(
            self._drafts.text(place) or text, "Write what you like. Ctrl+S when you are done."
        )
        self._tools = ProseTools(self, game.session, self.buffer, prompt, place=place)

    def paint(self, width: int, height: int) -> Painted:
        prompt = wrap(suited(self._prompt, "prompt"), width) if self._prompt else []
        head = [rule(self._title, width, "uses no turn"), *blank_if(height >= 28)]
        head += self._window.cut(prompt, width, height - 9) + blank_if(bool(prompt))
        return Painted(head, height - len(head))

    def status(self) -> str:
        return self._tools.status()

    def keep(self) -> None:
        self._tools.keep()

    def keys(self) -> list[Key]:
        return [
            Key("ctrl+s", "Done", self._done, "Finish this entry"),
            *self._tools.keys(),
            Key("escape", "Back", self._back),
        ]

    def press(self, key: str) -> bool:
        return self._window.press(key)

    def _done(self) -> None:
        self.keep()
        said = self._save(self._tools.text)
        self._drafts.discard(self._place, self._tools.text)
        self._game.read_story()
        self.host.close(self)
        self.host.say(said if isinstance(said, str) else "Written in your journal.")
        self.host.key_guard.arm(after_writing=True)

    def _back(self) -> None:
        self.keep()
        if self._tools.text and self.buffer.text != self._first_text:
            self.host.say("Not in the journal yet: it is kept as a draft.")
        self.host.close(self)


def free_entry(game: GameController) -> FreeWriting:
    return FreeWriting(game, FREE, FREE_HEADING, "", game.session.write)


def amendment(game: GameController, entry: Entry) -> FreeWriting:
    """An editor for the late answer to an entry's prompt."""
    save = partial(game.session.write, amends=entry)
    return FreeWriting(game, at_entry(entry.id), entry.heading, entry.prompt, save)


def open_waiting(game: GameController) -> None:
    if game.session.waiting():
        game.host.open(WaitingPrompts(game))
    else:
        game.host.say("No prompt is waiting.")


class WaitingPrompts(Listing):
    title = "Left for later"
    verb = "Answer"

    def __init__(self, game: GameController) -> None:
        super().__init__(game.host)
        self._game = game

    def choices(self) -> Sequence[Choice]:
        waiting = self._game.session.waiting()
        self.about = "" if waiting else "Every prompt is answered."
        return [
            Choice(entry.heading, entry.prompt, partial(self._answer, entry), KEYS[at : at + 1])
            for at, entry in enumerate(waiting)
        ]

    def _answer(self, entry: Entry) -> None:
        self.host.open(amendment(self._game, entry))
