"""Writing that is no move: a free entry, an answer that was left for later, a rewording."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from companion.journal.drafts import FREE, Draft
from companion.journal.entries import Entry
from companion.sitting import memory
from companion.ui.screen.chooser import KEYS, Choice
from companion.ui.screen.decisions.writing import Pen
from companion.ui.screen.dialogs import Listing
from companion.ui.screen.paint.ink import BLANK, rule, suited, wrap
from companion.ui.screen.panel import Key, Leaf, Panel, Window
from companion.ui.screen.quill import Slip

if TYPE_CHECKING:
    from companion.ui.screen.play import Play


def _drafts(play: "Play") -> list[Draft]:
    drafts = play.sitting.journal.spare(FREE)
    return sorted((d for d in drafts if d.text().strip()), key=lambda d: d.time, reverse=True)


def stray_draft(play: "Play") -> str:
    """The latest such writing that is in no entry, and was not set aside tonight for one."""
    texts = (draft.text() for draft in _drafts(play))
    return next((text for text in texts if text not in play.set_aside.values()), "")


class Aside(Panel):
    """Going back keeps the text as a draft, and it is there on coming again."""

    table = "glance"

    def __init__(
        self,
        play: "Play",
        key: str,
        title: str,
        prompt: str,
        save: Callable[[str], object],
        text: str = "",
    ) -> None:
        super().__init__(play.desk)
        self._play, self._key, self._title, self._prompt = play, key, title, prompt
        self._save, self._window = save, Window()
        self.slip: Slip = Slip(
            play.set_aside.pop(key, text), "Write what you like. Ctrl+S when you are done."
        )
        self._pen = Pen(self, play.sitting, self.slip, prompt, free=True)
        self._first = text if key else ""
        for draft in _drafts(play):
            if draft.text() == self.slip.text:  # so that what is made of it takes its place
                play.sitting.journal.drafts.offer(draft)

    def paint(self, width: int, height: int) -> Leaf:
        prompt = wrap(suited(self._prompt, "prompt"), width) if self._prompt else []
        head = [rule(self._title, width, "uses no turn"), *[BLANK] * (height >= 28)]
        head += self._window.cut(prompt, width, height - 9) + [BLANK] * bool(prompt)
        return Leaf(head, height - len(head))

    def status(self) -> str:
        return self._pen.status()

    def keep(self) -> None:
        self._pen.keep()

    def keys(self) -> list[Key]:
        return [
            Key("ctrl+s", "Done", self._done),
            *self._pen.keys(),
            Key("escape", "Back", self._back),
        ]

    def press(self, key: str) -> bool:
        return self._window.press(key)

    def _done(self) -> None:
        self.keep()
        said = self._save(self._pen.text)
        self._play.read_story()
        self.desk.close(self)
        self.desk.say(said if isinstance(said, str) else "Written in your journal.")
        self.desk.haste.beware(after_writing=True)

    def _back(self) -> None:
        if self._pen.text and self.slip.text != self._first:
            self._play.sitting.journal.draft_file(self.slip.text, free=True)
            self._play.set_aside[self._key] = self.slip.text
            self.desk.say("Not in the journal yet: it is kept as a draft.")
        self.desk.close(self)


def free_entry(play: "Play") -> Aside:
    return Aside(play, "", "Between turns", "", play.sitting.write, stray_draft(play))


def amendment(play: "Play", entry: Entry) -> Aside:
    save = partial(play.sitting.write, amends=entry)
    return Aside(play, entry.id, entry.heading, entry.prompt, save)


def open_waiting(play: "Play") -> None:
    if memory.waiting(play.sitting):
        play.desk.open(Waiting(play))
    else:
        play.desk.say("No prompt is waiting.")


class Waiting(Listing):
    title = "Left for later"
    verb = "Answer"

    def __init__(self, play: "Play") -> None:
        super().__init__(play.desk)
        self._play = play

    def choices(self) -> Sequence[Choice]:
        waiting = memory.waiting(self._play.sitting)
        self.about = "" if waiting else "Every prompt is answered."
        return [
            Choice(entry.heading, entry.prompt, partial(self._answer, entry), KEYS[at : at + 1])
            for at, entry in enumerate(waiting)
        ]

    def _answer(self, entry: Entry) -> None:
        self.desk.open(amendment(self._play, entry))
