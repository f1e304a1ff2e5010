"""The text editor widget, and the buffers that it edits in turn."""

from dataclasses import dataclass, field

from rich.text import Text
from textual.binding import Binding
from textual.strip import Strip
from textual.widgets import TextArea
from textual.widgets.text_area import Location, Selection

from companion.base.encoding import with_line_feeds
from companion.base.prose import printable
from companion.ui.screen import graphemes
from companion.ui.screen.textual_internals import EditHistory


@dataclass
class TextBuffer:
    """A text with its cursor and undo history, which it keeps while the editor shows another."""

    text: str = ""
    hint: str = ""
    one_line: bool = False
    suggested: bool = False  # it starts out selected, so that typing replaces it
    selection: Selection | None = None
    history: EditHistory = field(default_factory=lambda: EditHistory(500, 2.0, 100))


class TextEditor(TextArea):
    """The editor. The main screen hands it each key, and it is done with one before the next comes.

    Left to itself a TextArea takes letters at once and other keys later, so a burst of typing
    over a slow line would come out in another order.
    """

    def __init__(self) -> None:
        super().__init__(highlight_cursor_line=False)
        self.cursor_blink = False
        self.buffer: TextBuffer | None = None
        self._actions = {
            key: binding.action
            for binding in TextArea.BINDINGS
            if isinstance(binding, Binding)
            for key in binding.key.split(",")
        }

    def switch_to(self, buffer: TextBuffer | None) -> None:
        """Edit another buffer, leaving the cursor and the history with the one before."""
        if buffer is self.buffer:
            return
        if self.buffer:
            self.buffer.selection = self.selection
        self.buffer = buffer
        if buffer:
            self.history = TextBuffer().history  # loading a text clears the history
            self.load_text(buffer.text)
            self.history, self.placeholder = buffer.history, buffer.hint
            end = self.document.end
            self.selection = buffer.selection or Selection((0, 0) if buffer.suggested else end, end)

    def write(self, text: str) -> None:
        """Put text at the cursor, as if it were typed."""
        assert self.buffer is not None
        text = with_line_feeds(text)
        if self.buffer.one_line:
            text = text.strip("\n").replace("\n", " ")
        self.replace(text, *self.selection, maintain_selection_offset=False)
        self.buffer.text = self.text

    def rewrite(self, text: str) -> None:
        """Replace all of the text, in a way that can be undone."""
        self.history.checkpoint()
        self.select_all()
        self.write(text)
        self.history.checkpoint()

    async def press(self, key: str, character: str | None) -> bool:
        """Type a character or run a key's editing action, and return whether it did either."""
        assert self.buffer is not None
        if character or key == "enter":
            self.write(character or "\n")
        elif key in self._actions:
            await self.app.run_action(self._actions[key], self)
            self._snap_to_graphemes()
            self.buffer.text = self.text
        else:
            return False
        return True

    def get_cursor_left_location(self) -> Location:
        row, column = self.cursor_location
        if not column:
            return super().get_cursor_left_location()
        return row, graphemes.around(self.document[row], column - 1)[0]

    def get_cursor_right_location(self) -> Location:
        row, column = self.cursor_location
        if self.cursor_at_end_of_line:
            return super().get_cursor_right_location()
        return row, graphemes.around(self.document[row], column)[1]

    def action_delete_left(self) -> None:
        row, column = self.cursor_location
        if column and self.selection.is_empty:
            start = row, graphemes.erased_from(self.document[row], column)
            self.delete(start, (row, column), maintain_selection_offset=False)
        else:
            super().action_delete_left()

    def _snap_to_graphemes(self) -> None:
        """Move the selection's ends out of any grapheme that a click or a move landed inside."""

        def edge(row: int, column: int) -> Location:
            start, end = graphemes.around(self.document[row], column)
            return row, column if column == start else end

        self.selection = Selection(edge(*self.selection.start), edge(*self.selection.end))

    def on_mouse_up(self) -> None:
        self._snap_to_graphemes()

    def on_resize(self) -> None:
        self.call_after_refresh(self.scroll_cursor_visible)

    def render_line(self, y: int) -> Strip:
        if y > 1 and not self.text:  # or the hint is folded afresh for every empty row
            return Strip.blank(self.size.width, self.visual_style.rich_style)
        return super().render_line(y)

    def get_line(self, line_index: int) -> Text:
        """Control characters stay in the text, and are shown as a sign."""
        line = super().get_line(line_index)
        line.plain = printable(line.plain)
        return line
