"""Small panels that many others put up: a question, a line to type, a list, something to read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from companion.ui.screen.chooser import KEYS, Choice, Chooser
from companion.ui.screen.paint.text import (
    BLANK,
    Lines,
    boxed,
    centred,
    padded,
    rule,
    stacked,
    styled,
    suited,
    wrap,
)
from companion.ui.screen.panel import Key, Painted, Panel, PanelHost, ScrollWindow
from companion.ui.screen.text_editor import TextBuffer


def editor_rows(buffer: TextBuffer, width: int) -> int:
    """How high the editor must be, with its frame, for a short answer."""
    return 2 + min(6, len(wrap(styled(buffer.text + "_"), width - 6)))


class Confirm(Panel):
    """Yes or no. Enter alone means no."""

    table = "glance"

    def __init__(
        self, host: PanelHost, title: str, text: str, yes: str, do: Callable[[], object]
    ) -> None:
        super().__init__(host)
        self._title, self._text, self._do, self._window = title, text, do, ScrollWindow()
        self._chooser = Chooser(
            [Choice(yes, "", self._agree, "y"), Choice("No, go back", "", host.back, "n")], 1
        )
        host.key_guard.arm()

    def _agree(self) -> None:
        self.host.back()
        self._do()

    def paint(self, width: int, height: int) -> Painted:
        frame = min(width, 68)
        text = self._window.cut(wrap(suited(self._text), frame - 4), frame - 4, height - 8)
        title = wrap(suited(self._title, "title"), frame - 4)
        box = boxed(stacked((title, text, self._chooser.paint(frame - 4, 2))), frame, "gold")
        return Painted(padded(centred(box, width), height, middle=True))

    def keys(self) -> list[Key]:
        return [Key("y", "Yes", self._agree), Key("n", "No", self.host.back)]

    def press(self, key: str) -> bool:
        return self._window.press(key) or self._chooser.press(key)


class AskLine(Panel):
    """Asks for one line, and gives it to `take`. If that raises, the line stays to be corrected."""

    def __init__(
        self,
        host: PanelHost,
        title: str,
        about: str,
        text: str,
        take: Callable[[str], object],
        verb: str = "Done",
    ) -> None:
        super().__init__(host)
        self._verb = verb
        self._title, self._about, self._take = title, about, take
        self.buffer: TextBuffer = TextBuffer(text, one_line=True, suggested=True)

    def paint(self, width: int, height: int) -> Painted:
        about = wrap(styled(self._about, style="soft"), width) if self._about else []
        return Painted(
            [*stacked(([rule(self._title, width)], about)), BLANK], editor_rows(self.buffer, width)
        )

    def keys(self) -> list[Key]:
        return [Key("enter ctrl+s", self._verb, self._done)]

    def _done(self) -> None:
        self._take(self.buffer.text)
        self.host.close(self)


class Listing(Panel):
    """A titled list, made afresh each time that it is painted, so that it is never stale."""

    title = ""
    about = ""
    verb = "Choose"

    def __init__(self, host: PanelHost) -> None:
        super().__init__(host)
        self.chooser = Chooser([])

    def choices(self) -> Sequence[Choice]:
        raise NotImplementedError

    def paint(self, width: int, height: int) -> Painted:
        self.chooser.choices = self.choices()
        self.chooser.at = max(0, min(self.chooser.at, len(self.chooser.choices) - 1))
        head: Lines = [rule(self.title, width)]
        head += wrap(styled(self.about, style="soft"), width) if self.about else []
        return Painted([*head, BLANK, *self.chooser.paint(width, height - len(head) - 1)])

    def keys(self) -> list[Key]:
        return [Key("↑↓", "Move", None), Key("enter", self.verb, lambda: self.press("enter"))]

    def press(self, key: str) -> bool:
        return self.chooser.press(key)


class OptionList(Listing):
    """A fixed list, which closes when one is chosen."""

    def __init__(
        self, host: PanelHost, title: str, choices: Sequence[Choice], about: str = ""
    ) -> None:
        super().__init__(host)
        self.title, self.about = title, about
        self._choices = [
            replace(choice, key=KEYS[at : at + 1], do=partial(self._chosen, choice))
            for at, choice in enumerate(choices)
        ]

    def choices(self) -> Sequence[Choice]:
        return self._choices

    def _chosen(self, choice: Choice) -> None:
        self.host.close(self)
        choice.do()


class TextView(Panel):
    """A scrolling text. A subclass gives its `lines`, which are cached for each width."""

    title = ""
    aside = ""

    def __init__(self, host: PanelHost) -> None:
        super().__init__(host)
        self.window = ScrollWindow()
        self._cached: tuple[int, Lines] | None = None

    def lines(self, width: int) -> Lines:
        raise NotImplementedError

    def reset(self) -> None:
        """Start again from the top, with new lines."""
        self.window, self._cached = ScrollWindow(), None

    def paint(self, width: int, height: int) -> Painted:
        if self._cached is None or self._cached[0] != width:
            self._cached = width, self.lines(width)
        head = [rule(self.title, width, self.aside), BLANK] if self.title else []
        return Painted(head + self.window.cut(self._cached[1], width, height - len(head)))

    def keys(self) -> list[Key]:
        return [Key("↑↓", "Scroll", None)]

    def press(self, key: str) -> bool:
        return self.window.press(key, arrows=True)
