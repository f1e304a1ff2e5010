"""Paint what surrounds the page: the header, the side rails, a board, the footer."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

from companion.rules.games import AnyView
from companion.rules.grimoire.view import View
from companion.ui.screen.layout import Layout
from companion.ui.screen.paint import interlude_boards, table
from companion.ui.screen.paint.text import Lines, blank_if, clickable, fit, spread, styled
from companion.ui.screen.panel import Key

_INTERLUDE_TITLES = {"bluff": "The Greasy Grimoire", "duel": "A duel of wizards"}
_PAGE_ROWS = 12  # rows that the table, when it is above the page, must leave to the page
_PINNED_KEYS = ("escape", "?", "ctrl+g", "f2")  # always shown, at the footer's right


@dataclass(frozen=True)
class Chrome:
    """What surrounds the page. The `board` is above it, and `left` and `right` are the rails."""

    header: Text
    left: Lines
    board: Lines
    right: Lines


class ChromePainter:
    """Paints again only when the game or the room has changed."""

    def __init__(self) -> None:
        self._last: tuple[AnyView | None, tuple[object, ...], Chrome] | None = None

    def paint(
        self, view: AnyView | None, wanted: str, layout: Layout, width: int, height: int
    ) -> Chrome:
        """`wanted` is how much of the table the top panel asks for, as in `Panel.table`."""
        room = (wanted, layout, width, height)
        if not self._last or self._last[0] is not view or self._last[1] != room:
            self._last = view, room, _paint_chrome(view, wanted, layout, width, height)
        return self._last[2]


def _paint_chrome(
    view: AnyView | None, wanted: str, layout: Layout, width: int, height: int
) -> Chrome:
    interlude = view.interlude if isinstance(view, View) else view
    board: Lines = []
    if interlude and wanted != "none":
        roomy = height >= 38
        board = interlude_boards.board(
            interlude, layout.page - 2, roomy, challenge=wanted == "challenge"
        )
        board = blank_if(roomy or len(board) < 5) + board
    if not isinstance(view, View):
        name = _INTERLUDE_TITLES[view.kind] if view else "GRIMOIRE"
        return Chrome(fit(styled(("✦ ", "gold"), (name, "title")), width - 2), [], board, [])
    left: Lines = []
    right: Lines = []
    rows = height - layout.headroom
    if layout.left:
        left = table.wizard_rail(view, layout.left - 3, rows)
        right = table.spell_rail(view, layout.right - 3, rows)
    elif layout.right:
        right = table.only_rail(view, layout.right - 3, rows)
    elif wanted == "all" and not interlude and height > _PAGE_ROWS + 5:
        board = table.strip(view, layout.page - 2, min(height - _PAGE_ROWS, 12))
    elif wanted != "none" and not interlude:
        board = table.glance(view, layout.page - 2)
    return Chrome(table.header(view, width - 2), left, board, right)


def footer(keys: Sequence[Key], width: int) -> Text:
    """A line of hints for as many of the keys as fit. The menu has the rest."""
    shown = {key.first: key for key in reversed(keys) if key.label}
    hints = [key for key in keys if shown.get(key.first) is key]
    right = Text("  ").join(_hint(key) for key in hints if key.first in _PINNED_KEYS)
    left = Text()
    for hint in (_hint(key) for key in hints if key.first not in _PINNED_KEYS):
        if left.cell_len + hint.cell_len + right.cell_len + 2 <= width:
            left += hint + Text("  ")
    left.rstrip()
    return spread(left, right, width)


def _hint(key: Key) -> Text:
    hint = styled((key.shown, "key"), (f" {key.label}", "soft"))
    return clickable(hint, key.first) if key.do else hint
