"""Hide one player's secrets until they alone have the shared keyboard."""

from collections.abc import Callable, Sequence

from companion.rules.engine.protocol import Event
from companion.ui.screen.paint.events import event_lines
from companion.ui.screen.paint.text import centred, flourish, padded, stacked, styled, wrap
from companion.ui.screen.panel import Key, Painted, Panel, PanelHost, ScrollWindow


class PassKeyboard(Panel):
    """Where people share a keyboard, it hides each one's secrets until they have sat down."""

    table = "glance"

    def __init__(
        self, host: PanelHost, name: str, events: Sequence[Event], reveal: Callable[[], None]
    ) -> None:
        super().__init__(host)
        self._name, self._events, self._reveal = name, events, reveal
        self._window = ScrollWindow(from_end=True)

    def paint(self, width: int, height: int) -> Painted:
        call = wrap(styled(f"Pass the keyboard to {self._name}", style="title"), width)
        call += [styled(("Everyone else, look away.", "quote")), flourish(width)]
        told = self._window.cut(
            event_lines(self._events, width, dialogue=True), width, height - len(call) - 1
        )
        return Painted(padded(stacked((told, centred(call, width))), height, middle=True))

    def keys(self) -> list[Key]:
        return [Key("enter", "I am alone", self._reveal)]

    def press(self, key: str) -> bool:
        return self._window.press(key, arrows=True)
