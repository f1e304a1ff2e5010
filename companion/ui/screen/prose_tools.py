"""Give any piece of prose a draft on disk, a word count, the outside editor and the muse."""

import time

from companion.app.session import Session
from companion.app.writing.editor_drafts import EditorDrafts, digest
from companion.ui import phrases
from companion.ui.external_editor import edit_draft
from companion.ui.screen.panel import Key, Panel
from companion.ui.screen.text_editor import TextBuffer
from companion.ui.screen.word_count import count_words

_QUICKLY_COUNTED = 20_000  # characters; more are counted only when the draft is kept
_PAUSE = 2.0  # seconds without typing, after which the muse reads along


class ProseTools:
    def __init__(
        self, panel: Panel, session: Session, buffer: TextBuffer, prompt: str, *, place: str = ""
    ) -> None:
        """`place` is that of writing which is no move, as `EditorDrafts` names it."""
        self._panel, self._session, self.buffer = panel, session, buffer
        self._prompt, self._place = prompt, place
        self._kept = buffer.text
        self._counted, self._count = "", 0
        self._idle_since: float | None = time.monotonic() - _PAUSE + 0.5

    @property
    def text(self) -> str:
        return self.buffer.text.strip("\n") if self.buffer.text.strip() else ""

    def keep(self) -> None:
        if self.buffer.text != self._kept:
            if self._place:
                EditorDrafts(self._session).keep(self._place, self.buffer.text, digest(self._kept))
            else:
                self._session.drafts.keep(self.buffer.text)
            self._kept, self._idle_since = self.buffer.text, time.monotonic()
        elif self._idle_since is not None and time.monotonic() - self._idle_since > _PAUSE:
            self._idle_since = None
            self._session.warm_muse(self._prompt, self.buffer.text)

    def status(self) -> str:
        if not self.text:
            return ""
        kept = " · draft kept" if self.buffer.text == self._kept else ""
        if len(self.buffer.text) < _QUICKLY_COUNTED or (kept and self._counted is not self._kept):
            self._counted, self._count = self._kept, count_words(self.buffer.text)
        return f"{phrases.counted(self._count, 'word')}{kept}"

    def keys(self, *, spell: bool = False) -> list[Key]:
        keys = [Key("ctrl+o", "Editor", self._edit_outside, "Go on in your own editor")]
        if self._session.settings.muse:
            keys.insert(0, Key("ctrl+n", "Muse", lambda: self._consult(spell), "Ask the muse"))
        return keys

    def _consult(self, spell: bool) -> None:
        self._panel.host.call_muse(self._panel, self._prompt, spell=spell)

    def _edit_outside(self) -> None:
        host, before = self._panel.host, self.buffer.text
        free = bool(self._place)
        text, failure = edit_draft(self._session, before, free=free, suspend=host.app.suspend)
        if text != before.strip("\n"):
            host.editor.hold(self.buffer)
            host.editor.rewrite(text)
        host.key_guard.arm()
        if failure:
            raise failure
