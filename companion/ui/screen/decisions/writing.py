"""The page: prose under a prompt, kept as a draft while it is typed."""

import re
import time
from typing import TYPE_CHECKING

from companion.base.files import read_text
from companion.rules.protocol import Decision
from companion.sitting.sitting import Sitting
from companion.ui import wording
from companion.ui.editor import edit_file
from companion.ui.screen import muse
from companion.ui.screen.decisions.asked import Asked
from companion.ui.screen.dialogs import Confirm
from companion.ui.screen.panel import Key, Leaf, Panel
from companion.ui.screen.quill import Slip

if TYPE_CHECKING:
    from companion.ui.screen.play import Play

_DRAFT_LIMIT = 50_000_000
_QUICKLY_COUNTED = 20_000  # characters; more are counted only when the draft is kept
_PAUSE = 2.0  # seconds without typing, after which the muse reads along
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese are counted by the character
_WORD = re.compile(rf"[{_UNSPACED}]|\w[^\s{_UNSPACED}]*")


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


class Pen:
    """What all prose has, move or no move: a draft on the disk, the outside editor, the muse."""

    def __init__(
        self, panel: Panel, sitting: Sitting, slip: Slip, prompt: str, *, free: bool = False
    ) -> None:
        self._panel, self._sitting, self.slip = panel, sitting, slip
        self._prompt, self._free = prompt, free
        self._kept = slip.text
        self._counted, self._count = "", 0
        self._idle_since: float | None = time.monotonic() - _PAUSE + 0.5

    @property
    def text(self) -> str:
        return self.slip.text.strip("\n") if self.slip.text.strip() else ""

    def keep(self) -> None:
        if self.slip.text != self._kept:
            self._sitting.journal.keep_draft(self.slip.text, free=self._free)
            self._kept, self._idle_since = self.slip.text, time.monotonic()
        elif self._idle_since is not None and time.monotonic() - self._idle_since > _PAUSE:
            self._idle_since = None
            muse.read_along(self._sitting, self._prompt, self.slip.text)

    def status(self) -> str:
        if not self.text:
            return ""
        kept = " · draft kept" if self.slip.text == self._kept else ""
        if len(self.slip.text) < _QUICKLY_COUNTED or (kept and self._counted is not self._kept):
            self._counted, self._count = self._kept, count_words(self.slip.text)
        return f"{wording.counted(self._count, 'word')}{kept}"

    def keys(self, *, spell: bool = False) -> list[Key]:
        keys = [Key("ctrl+o", "Editor", self._edit_outside, "Go on in your own editor")]
        if self._sitting.settings.muse:
            keys.insert(0, Key("ctrl+n", "Muse", lambda: self._consult(spell), "Ask the muse"))
        return keys

    def _consult(self, spell: bool) -> None:
        desk = self._panel.desk
        if not (desk.muse and desk.muse.beside is self._panel):
            desk.dismiss_muse()
            desk.muse = muse.MusePanel(desk, self._sitting, self._panel, self._prompt, spell)
        desk.muse.ask()

    def _edit_outside(self) -> None:
        desk = self._panel.desk
        path = self._sitting.journal.draft_file(self.slip.text, free=self._free)
        try:
            with desk.app.suspend():
                edit_file(path, self._sitting.settings.editor)
        finally:  # what was saved counts, however the editor ended
            if path.is_file() and (text := read_text(path, _DRAFT_LIMIT)) != self.slip.text:
                desk.quill.hold(self.slip)
                desk.quill.rewrite(text.rstrip("\n"))
            desk.haste.beware()


class Writing(Asked):
    def __init__(self, play: "Play", decision: Decision) -> None:
        super().__init__(play, decision)
        hint = "Write here, if you like." if decision.optional else "A sentence is enough."
        hint += " Ctrl+S when you are done."
        self._offered = play.sitting.draft()
        self.slip: Slip = Slip(self._offered, hint)
        self._pen = Pen(self, play.sitting, self.slip, decision.prompt)

    def paint(self, width: int, height: int) -> Leaf:
        head = self.head(width, height, min(7, height // 2 - 2))
        return Leaf(head, height - len(head))

    def aside(self) -> str:
        return "optional" if self.decision.optional else ""

    def status(self) -> str:
        restored = self._pen.text and self.slip.text == self._offered
        return f"as you left it · {self._pen.status()}" if restored else self._pen.status()

    def keep(self) -> None:
        self._pen.keep()

    def keys(self) -> list[Key]:
        later = ("Skip", "Skip this prompt")
        if not self.decision.optional:
            later = ("Later", "Leave this prompt for later")
        return [
            Key("ctrl+s", "Done", self._done, "Finish this entry"),
            Key("ctrl+l", later[0], self._later, later[1]),
            *super().keys(),
            *self._pen.keys(spell=self.decision.id == "spell.effect"),
            Key("ctrl+r", "Take back", self.play.undo),
        ]

    def _done(self) -> None:
        if self._pen.text or self.decision.optional:
            self.play.answer(self._pen.text)
        else:
            self.desk.say("Nothing is written yet. Ctrl+L leaves this prompt for later.")

    def _later(self) -> None:
        if not self._pen.text:
            self.play.answer("")
            return
        text = (
            "What you have written would go into the journal as it stands, to add to at any time."
        )
        self.desk.open(
            Confirm(self.desk, "You have begun", text, "Yes, keep it and go on", self._done)
        )
