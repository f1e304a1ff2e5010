"""Give any piece of prose a draft on disk, a word count, the outside editor and the muse."""

import time

from companion.app.session import Session
from companion.app.writing.editor_drafts import EditorDrafts, digest
from companion.base.prose.word_count import count_words
from companion.ui import phrases
from companion.ui.external_editor import edit_draft
from companion.ui.screen.panel import Key, Panel
from companion.ui.screen.text_editor import TextBuffer

_QUICKLY_COUNTED = 20_000  # characters; more are counted only when the draft is kept
_IDLE_SECONDS = 2.0  # without typing, after which the muse is given the draft in advance


class ProseTools:
    """What every panel for prose shares: saving its draft, its status, and two keys."""

    def __init__(
        self, panel: Panel, session: Session, buffer: TextBuffer, prompt: str, *, place: str = ""
    ) -> None:
        """`place` is the draft's, as `EditorDrafts` names it; empty for the pending decision."""
        self._panel, self._session, self.buffer = panel, session, buffer
        self._prompt, self._place = prompt, place
        self._saved_text = buffer.text
        self._counted_text, self._word_count = "", 0
        self._idle_since: float | None = time.monotonic() - _IDLE_SECONDS + 0.5

    @property
    def text(self) -> str:
        return self.buffer.text.strip("\n") if self.buffer.text.strip() else ""

    def keep(self) -> None:
        """Save the draft if it has changed; or else, after a pause, warm the muse up with it."""
        if self.buffer.text != self._saved_text:
            if self._place:
                EditorDrafts(self._session).keep(
                    self._place, self.buffer.text, digest(self._saved_text)
                )
            else:
                self._session.drafts.keep(self.buffer.text, was=self._saved_text)
            self._saved_text, self._idle_since = self.buffer.text, time.monotonic()
        elif self._idle_since is not None and time.monotonic() - self._idle_since > _IDLE_SECONDS:
            self._idle_since = None
            self._session.warm_muse(self._prompt, self.buffer.text)

    def status(self) -> str:
        """The word count, and whether the draft is saved."""
        if not self.text:
            return ""
        kept = " · draft kept" if self.buffer.text == self._saved_text else ""
        if len(self.buffer.text) < _QUICKLY_COUNTED or (
            kept and self._counted_text is not self._saved_text
        ):
            self._counted_text, self._word_count = self._saved_text, count_words(self.buffer.text)
        return f"{phrases.counted(self._word_count, 'word')}{kept}"

    def keys(self, *, spell: bool = False) -> list[Key]:
        keys = [Key("ctrl+o", "Editor", self._edit_outside, "Go on in your own editor")]
        if self._session.settings.muse:
            keys.insert(0, Key("ctrl+n", "Muse", lambda: self._consult(spell), "Ask the muse"))
        return keys

    def _consult(self, spell: bool) -> None:
        self._panel.host.call_muse(self._panel, self._prompt, spell=spell)

    def _edit_outside(self) -> None:
        host, before = self._panel.host, self.buffer.text
        text, failure = edit_draft(
            self._session, before, place=self._place, was=self._saved_text, suspend=host.app.suspend
        )
        self._saved_text = text
        if text != before.strip("\n"):
            host.editor.switch_to(self.buffer)
            host.editor.rewrite(text)
        host.key_guard.arm()
        if failure:
            raise failure
