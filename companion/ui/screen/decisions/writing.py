"""Take prose under a prompt, keeping it as a draft while it is typed."""

from companion.rules.engine.protocol import Decision
from companion.ui.screen.decisions.decision_panel import DecisionPanel
from companion.ui.screen.dialogs import Confirm
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.panel import Key, Painted
from companion.ui.screen.prose_tools import ProseTools
from companion.ui.screen.text_editor import TextBuffer


class ProseAnswer(DecisionPanel):
    """A decision that is answered with a journal entry."""

    def __init__(self, game: GameController, decision: Decision) -> None:
        super().__init__(game, decision)
        hint = "Write here, if you like." if decision.optional else "A sentence is enough."
        hint += " Ctrl+S when you are done."
        self._restored_draft = game.now.draft
        self.buffer: TextBuffer = TextBuffer(self._restored_draft, hint)
        self._tools = ProseTools(self, game.session, self.buffer, decision.prompt)

    def paint(self, width: int, height: int) -> Painted:
        head = self.head(width, height, min(7, height // 2 - 2))
        return Painted(head, height - len(head))

    def aside(self) -> str:
        return "optional" if self.decision.optional else ""

    def status(self) -> str:
        restored = self._tools.text and self.buffer.text == self._restored_draft
        return f"as you left it · {self._tools.status()}" if restored else self._tools.status()

    def keep(self) -> None:
        self._tools.keep()

    def keys(self) -> list[Key]:
        if self.decision.optional:
            label, about = "Skip", "Skip this prompt"
        else:
            label, about = "Later", "Leave this prompt for later"
        return [
            Key("ctrl+s", "Done", self._done, "Finish this entry"),
            Key("ctrl+l", label, self._leave_for_later, about),
            *super().keys(),
            *self._tools.keys(spell=self.decision.id == "spell.effect"),
            Key("ctrl+r", "Take back", self.game.undo),
        ]

    def _done(self) -> None:
        if self._tools.text or self.decision.optional:
            self.keep()
            self.game.answer(self._tools.text)
        else:
            self.host.say("Nothing is written yet. Ctrl+L leaves this prompt for later.")

    def _leave_for_later(self) -> None:
        if self._tools.text and self.decision.optional:
            text = "What you have written would go into the journal as it stands."
            yes = "Yes, keep it and go on"
            self.host.open(Confirm(self.host, "You have begun", text, yes, self._done))
        else:
            self.keep()  # the draft waits with its prompt
            self.game.answer("")
