"""A list to choose from, by a key, a click, or the arrows and Enter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.text import Text

from companion.ui.screen.paint.text import (
    BLANK,
    Lines,
    at_most,
    beside,
    blank_if,
    clickable,
    fit,
    styled,
    suited,
    with_style,
    wrap,
)

KEYS = "1234567890abc"


@dataclass(frozen=True)
class Choice:
    """One row of a `Chooser`. `do` is called when it is chosen, even if it is not enabled."""

    label: str
    note: str
    do: Callable[[], object]
    key: str = ""
    enabled: bool = True
    warning: bool = False
    marks: Sequence[tuple[int, int]] = ()  # the parts of the note that stand out
    struck: bool = False


class Chooser:
    """A list of choices, with the cursor `at` one of them."""

    def __init__(self, choices: Sequence[Choice], at: int = 0) -> None:
        self.choices, self.at = choices, max(0, min(at, len(choices) - 1))
        self._top = 0

    def press(self, key: str) -> bool:
        """Move the cursor or choose, and return whether the key meant anything here.

        A click on a choice arrives as the key `choose:N`.
        """
        count = len(self.choices)
        keyed = {c.key: at for at, c in enumerate(self.choices) if c.key}
        if not count:
            return False
        if key in ("up", "down", "left", "right", "tab", "shift+tab"):
            self.at = (self.at + (1 if key in ("down", "right", "tab") else -1)) % count
        elif key in ("home", "end"):
            self.at = 0 if key == "home" else count - 1
        elif step := {"wheel_up": -1, "wheel_down": 1, "pageup": -8, "pagedown": 8}.get(key):
            self.at = max(0, min(self.at + step, count - 1))
        elif key == "enter" or key in keyed or key.startswith("choose:"):
            if key.startswith("choose:"):
                at = int(key.removeprefix("choose:"))
            else:
                at = keyed.get(key, self.at)
            self.at = min(at, count - 1)
            self.choices[self.at].do()
        else:
            return False
        return True

    def paint(self, width: int, height: int) -> Lines:
        """Spaced out if there is room, and else scrolled so that the cursor's choice is whole."""
        rows = self._rows(width)
        if (needed := sum(map(len, rows))) <= height:
            # Tall choices are spaced out if they can be; short ones only with room to spare.
            tall = needed > 2 * len(rows)
            spare_wanted = len(rows) if tall else 2 * len(rows)
            spacing = blank_if(needed + spare_wanted <= height)
            return [line for row in rows for line in (*row, *spacing)]
        room = max(1, height - 1)
        self._top = min(self._top, self.at)
        while self._top < self.at and sum(map(len, rows[self._top : self.at + 1])) > room:
            self._top += 1
        lines = [line for row in rows[self._top :] for line in row][:room]
        where = styled((f"↑↓ {self.at + 1} of {len(rows)}", "soft"))
        return [*lines, *[BLANK] * (room - len(lines)), fit(where, width, "right")]

    def full_height(self, width: int) -> int:
        """The rows that it needs so as not to scroll."""
        return sum(map(len, self._rows(width)))

    def _rows(self, width: int) -> list[Lines]:
        widest = max((styled(choice.label).cell_len for choice in self.choices), default=0)
        return [self.row(at, width, widest) for at in range(len(self.choices))]

    def row(self, at: int, width: int, widest: int) -> Lines:
        """A choice with its note beside it, or under it if the labels are long."""
        label, note, room = self.label(at), self.note(at), width - 5
        if widest <= room * 0.45:
            notes = at_most(wrap(note, room - widest - 2), 3, room - widest - 2)
            body = beside(([label], widest), (notes, room - widest - 2), gap=2)
        elif label.cell_len + note.cell_len + 2 <= room:
            body = [styled(label, "  ", note)]
        else:
            body = wrap(label, room) + (at_most(wrap(note, room), 3, room) if note else [])
        return [
            self.highlighted(at, fit(line, width))
            for line in beside(([self.lead(at)], 4), (body, room))
        ]

    def lead(self, at: int) -> Text:
        """What stands before a choice's label: the cursor, if it is there, and its key."""
        choice = self.choices[at]
        key = (choice.key, "key" if choice.enabled else "off")
        return styled((" ▸ " if at == self.at else "   ", "gold"), key)

    def label(self, at: int) -> Text:
        choice = self.choices[at]
        if not choice.enabled:
            return styled(choice.label, style="off")
        if choice.struck:
            return styled(choice.label, style="dropped")
        return suited(choice.label, "strong" if at == self.at else "ink")

    def note(self, at: int) -> Text:
        choice = self.choices[at]
        if not choice.enabled:
            return styled(f"not now: {choice.note}", style="off")
        note = suited(f"! {choice.note}", "red") if choice.warning else suited(choice.note, "soft")
        for span in choice.marks:
            note.stylize("hinted", *span)
        return note

    def highlighted(self, at: int, line: Text) -> Text:
        """Some of a choice's text, made to answer a click, and lit if the cursor is on it."""
        return clickable(with_style(line, "raised") if at == self.at else line, f"choose:{at}")
