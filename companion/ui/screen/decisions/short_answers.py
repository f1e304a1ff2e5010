"""Short answers: a name, a line, or the card that a player drew from a real deck."""

from companion.rules.engine import cards
from companion.rules.engine.protocol import Decision
from companion.ui.screen.decisions.decision_panel import DecisionPanel
from companion.ui.screen.dialogs import editor_rows
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.paint import cards_and_dice
from companion.ui.screen.paint.text import Lines
from companion.ui.screen.panel import Key, Painted
from companion.ui.screen.text_editor import TextBuffer


class ShortAnswer(DecisionPanel):
    """A decision that is answered in one line, with its default ready to be typed over."""

    def __init__(self, game: GameController, decision: Decision) -> None:
        super().__init__(game, decision)
        typed = game.now.line_draft
        self._saved_text = typed or decision.default or ""
        self.buffer: TextBuffer = TextBuffer(self._saved_text, one_line=True, suggested=not typed)

    def keep(self) -> None:
        if self.buffer.text != self._saved_text:
            self.game.session.drafts.keep_line(self.buffer.text)
            self._saved_text = self.buffer.text

    def paint(self, width: int, height: int) -> Painted:
        rows = editor_rows(self.buffer, width)
        return Painted(self.head(width, height, rows), rows)

    def status(self) -> str:
        offered = self.buffer.text and self.buffer.text == self.decision.default
        if offered and self.decision.id == "lore.name":
            return "Enter takes this; type your own, or delete it to skip"
        return "Enter takes this, or type your own" if offered else ""

    def keys(self) -> list[Key]:
        done = Key("enter ctrl+s", "Done", lambda: self.game.answer(self.buffer.text))
        return [done, *super().keys(), Key("ctrl+r", "Take back", self.game.undo)]


class PaperCard(ShortAnswer):
    """Type the card drawn from a real deck. It is shown face up as soon as the text names one."""

    table = "all"

    def picture(self, roomy: bool) -> Lines:
        card, rows = cards.parse(self.buffer.text), 7 if roomy else 3
        return cards_and_dice.card(card, rows) if card else cards_and_dice.card_back(rows)
