"""Which panel a decision gets. One that is not known here still gets the panel for its kind."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from companion.rules.bluff.view import BluffView
from companion.rules.protocol import Decision, Event
from companion.ui.screen.decisions import ceremony, picks
from companion.ui.screen.decisions.asked import happenings
from companion.ui.screen.decisions.book import Book
from companion.ui.screen.decisions.lines import Line, PaperCard
from companion.ui.screen.decisions.pub import Boasting
from companion.ui.screen.decisions.writing import Writing
from companion.ui.screen.paint.ink import centred, flourish, ink, padded, stacked, wrap
from companion.ui.screen.panel import Key, Leaf, Panel, Window

if TYPE_CHECKING:
    from companion.ui.screen.desk import Desk
    from companion.ui.screen.play import Play

_BY_NAME: dict[str, Callable[["Play", Decision], Panel]] = {
    "action": picks.Action,
    "research.place": picks.OnTheTable,
    "perform.spell": picks.OnTheTable,
    "quest.spell": picks.OnTheTable,
    "quest.source": picks.OnTheTable,
    "quest.add": picks.OnTheTable,
    "quest.card": picks.CardPick,
    "glyph.ornament": ceremony.Adorn,
    "glyph.centre": ceremony.Adorn,
    "spell.words": ceremony.Arrange,
    "spell.effect": ceremony.Effect,
    "spell.name": ceremony.Naming,
}


def panel_for(play: "Play", decision: Decision) -> Panel:
    interlude = play.table.interlude if play.table else play.view
    if decision.id == "words" and (page := play.sitting.page):
        return Book(play, decision, page)
    if decision.id == "bluff.move" and isinstance(interlude, BluffView):
        return Boasting(play, decision, interlude)
    if decision.id in _BY_NAME:
        return _BY_NAME[decision.id](play, decision)
    if decision.kind == "text":
        return (Writing if decision.prose else Line)(play, decision)
    return (picks.Pick if decision.kind == "pick" else PaperCard)(play, decision)


class Curtain(Panel):
    """Where people share a keyboard, it hides each one's secrets until they have sat down."""

    table = "glance"

    def __init__(
        self, desk: "Desk", name: str, events: Sequence[Event], lift: Callable[[], None]
    ) -> None:
        super().__init__(desk)
        self._name, self._events, self._lift = name, events, lift
        self._window = Window(from_end=True)

    def paint(self, width: int, height: int) -> Leaf:
        call = wrap(ink(f"Pass the keyboard to {self._name}", style="title"), width)
        call += [ink(("Everyone else, look away.", "quote")), flourish(width)]
        told = self._window.cut(
            happenings(self._events, width, apart=True), width, height - len(call) - 1
        )
        return Leaf(padded(stacked((told, centred(call, width))), height, middle=True))

    def keys(self) -> list[Key]:
        return [Key("enter", "I am alone", self._lift)]

    def press(self, key: str) -> bool:
        return self._window.press(key, arrows=True)
