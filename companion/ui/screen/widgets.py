"""The two widgets of the desk: one shows lines that were painted, and one takes writing."""

from dataclasses import dataclass, field

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.document._history import EditHistory
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import TextArea
from textual.widgets.text_area import Selection

from companion.base.prose import printable
from companion.ui.screen import themes
from companion.ui.screen.paint.ink import Lines


class Painted(Widget):
    """Lines of text, of which only the changed are drawn again. The mouse becomes keys."""

    ALLOW_SELECT = False

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.lines: Lines = []
        self._strips: dict[int, Strip] = {}

    def show(self, lines: Lines) -> None:
        before, self.lines = self.lines, lines
        for y in range(max(len(before), len(lines))):
            if before[y : y + 1] != lines[y : y + 1]:
                self._strips.pop(y, None)
                self.refresh(Region(0, y, self.size.width, 1))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def render_line(self, y: int) -> Strip:
        base = self.rich_style
        if y not in self._strips:
            line = self.lines[y] if y < len(self.lines) else Text()
            self._strips[y] = Strip(line.render(themes.console(self.app.theme))).apply_style(base)
        return self._strips[y].adjust_cell_length(self.size.width, base)

    def on_click(self, event: events.Click) -> None:
        if (key := event.style.meta.get("press")) and event.chain == 1 and event.button == 1:
            self.app.post_message(events.Key(key, None))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.styles.pointer = "pointer" if "press" in event.style.meta else "default"

    def on_mouse_scroll_up(self) -> None:
        self.app.post_message(events.Key(f"wheel_up:{self.id}", None))

    def on_mouse_scroll_down(self) -> None:
        self.app.post_message(events.Key(f"wheel_down:{self.id}", None))


@dataclass
class Slip:
    """A piece of writing, with its cursor and its undo, for while the quill is on another."""

    text: str = ""
    hint: str = ""
    one_line: bool = False
    suggested: bool = False  # it starts out selected, so that typing replaces it
    selection: Selection | None = None
    history: EditHistory = field(default_factory=lambda: EditHistory(500, 2.0, 100))


class Quill(TextArea):
    """The editor. The desk hands it each key, and it is done with one before the next comes.

    Left to itself a TextArea takes letters at once and other keys later, so a burst of typing
    over a slow line would come out in another order.
    """

    def __init__(self) -> None:
        super().__init__(highlight_cursor_line=False)
        self.cursor_blink = False
        self.slip: Slip | None = None
        self._actions = {
            key: binding.action
            for binding in TextArea.BINDINGS
            if isinstance(binding, Binding)
            for key in binding.key.split(",")
        }

    def hold(self, slip: Slip | None) -> None:
        if slip is self.slip:
            return
        if self.slip:
            self.slip.selection = self.selection
        self.slip = slip
        if slip:
            self.history = Slip().history  # loading a text clears the history
            self.load_text(slip.text)
            self.history, self.placeholder = slip.history, slip.hint
            end = self.document.end
            self.selection = slip.selection or Selection((0, 0) if slip.suggested else end, end)

    def write(self, text: str) -> None:
        """Put text at the cursor, as if it were typed."""
        assert self.slip is not None
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if self.slip.one_line:
            text = text.strip("\n").replace("\n", " ")
        self.replace(text, *self.selection, maintain_selection_offset=False)
        self.slip.text = self.text

    def rewrite(self, text: str) -> None:
        """Replace all of the text, in a way that can be undone."""
        self.history.checkpoint()
        self.select_all()
        self.write(text)
        self.history.checkpoint()

    async def press(self, key: str, character: str | None) -> bool:
        assert self.slip is not None
        if character or key == "enter":
            self.write(character or "\n")
        elif key in self._actions:
            await self.app.run_action(self._actions[key], self)
            self.slip.text = self.text
        else:
            return False
        return True

    def get_line(self, line_index: int) -> Text:
        """Control characters stay in the text, and are shown as a sign."""
        line = super().get_line(line_index)
        line.plain = printable(line.plain)
        return line
