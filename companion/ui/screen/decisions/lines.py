"""Short answers: a name, a line, or the card that a player drew from a real deck."""

from typing import TYPE_CHECKING

from companion.rules import cards
from companion.rules.protocol import Decision
from companion.ui.screen.decisions.asked import Asked
from companion.ui.screen.dialogs import quill_rows
from companion.ui.screen.paint import art
from companion.ui.screen.paint.ink import Lines
from companion.ui.screen.panel import Key, Leaf
from companion.ui.screen.quill import Slip

if TYPE_CHECKING:
    from companion.ui.screen.play import Play


class Line(Asked):
    def __init__(self, play: "Play", decision: Decision) -> None:
        super().__init__(play, decision)
        typed = play.sitting.journal.line_draft()
        self._kept = typed or decision.default or ""
        self.slip: Slip = Slip(self._kept, one_line=True, suggested=not typed)

    def keep(self) -> None:
        if self.slip.text != self._kept:
            self.play.sitting.journal.keep_line(self.slip.text)
            self._kept = self.slip.text

    def paint(self, width: int, height: int) -> Leaf:
        rows = quill_rows(self.slip, width)
        return Leaf(self.head(width, height, rows), rows)

    def status(self) -> str:
        offered = self.slip.text and self.slip.text == self.decision.default
        return "Enter takes this, or type your own" if offered else ""

    def keys(self) -> list[Key]:
        done = Key("enter ctrl+s", "Done", lambda: self.play.answer(self.slip.text))
        return [done, *super().keys(), Key("ctrl+r", "Take back", self.play.undo)]


class PaperCard(Line):
    """The card turns face up as soon as what is typed names one."""

    table = "all"

    def picture(self, roomy: bool) -> Lines:
        card, rows = cards.parse(self.slip.text), 7 if roomy else 3
        return art.card(card, rows) if card else art.card_back(rows)
