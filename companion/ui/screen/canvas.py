"""The widget that shows all that is painted. Only what has changed is drawn again.

It is one widget, because laying out several and drawing their backgrounds doubles a key's delay.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rich.text import Span, Text
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from companion.ui.screen import themes
from companion.ui.screen.paint.text import BLANK, Lines


@dataclass(frozen=True)
class Pane:
    """Some lines, and the part of the screen that they have. Panes never overlap."""

    name: str
    region: Region
    lines: Lines
    margin: int = 1
    ground: str = "ground"


@lru_cache(maxsize=2048)
def _rendered_line(
    plain: str, spans: tuple[Span, ...], width: int, margin: int, ground: str, theme: str
) -> Strip:
    """One line in a theme's colours, on the `ground` style, padded to `width`.

    It is cached, so an unchanged line gives the same object, by which `Canvas.show` knows it.
    """
    console, line = themes.console(theme), Text(plain, spans=list(spans))
    line.pad_left(margin)
    under = console.get_style(ground)
    return Strip(line.render(console)).apply_style(under).adjust_cell_length(width, under)


class Canvas(Widget):
    """Shows the panes. Clicks and the wheel are posted as keys, to stay in order with those."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._panes: Sequence[Pane] = ()
        self._rows: list[list[Strip]] = []

    def show(self, panes: Sequence[Pane]) -> None:
        """Replace what is shown, and refresh only the rows of each pane that have changed."""
        theme, before = self.app.theme, self._rows
        self._panes = panes
        self._rows = [[] for _ in range(max(pane.region.bottom for pane in panes))]
        for pane in sorted(panes, key=lambda pane: pane.region.x):
            x, top, width, height = pane.region
            if not width:
                continue
            for at in range(height):
                line, y = pane.lines[at] if at < len(pane.lines) else BLANK, top + at
                strip = _rendered_line(
                    line.plain, tuple(line.spans), width, pane.margin, pane.ground, theme
                )
                row, old = self._rows[y], before[y] if y < len(before) else []
                start = sum(earlier.cell_length for earlier in old[: len(row)])
                if len(old) <= len(row) or old[len(row)] is not strip or start != x:
                    self.refresh(Region(x, y, width, 1))
                row.append(strip)

    def render_lines(self, crop: Region) -> list[Strip]:
        rows = (self._rows[y] if y < len(self._rows) else [] for y in crop.line_range)
        return [Strip.join(row).crop_extend(crop.x, crop.right, None) for row in rows]

    def on_click(self, event: events.Click) -> None:
        if (key := event.style.meta.get("press")) and event.chain == 1 and event.button == 1:
            self.app.post_message(events.Key(key, None))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.styles.pointer = "pointer" if "press" in event.style.meta else "default"

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        self._wheel("wheel_up", event)

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        self._wheel("wheel_down", event)

    def _wheel(self, way: str, event: events.MouseEvent) -> None:
        """Post the wheel as a key that names the pane under the mouse, as `wheel_up:page`."""
        for pane in self._panes:
            if pane.region.contains(event.x, event.y):
                self.app.post_message(events.Key(f"{way}:{pane.name}", None))
