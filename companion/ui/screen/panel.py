"""What can be laid on the desk. A panel paints itself to a given size, and names its keys."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from companion.ui.screen.paint.ink import Lines, clickable, fit, ink, padded
from companion.ui.screen.quill import Slip

if TYPE_CHECKING:
    from companion.ui.screen.desk import Desk

Showing = Literal["all", "glance", "challenge", "none"]  # "challenge": brunch, at the last one

_NAMES = {"enter": "Enter", "escape": "Esc", "tab": "Tab", "space": "Space", "f1": "F1"}


@dataclass(frozen=True)
class Key:
    """One thing that can be done. The footer shows its first key and its label, if it has one."""

    keys: str  # with spaces between
    label: str
    do: Callable[[], object] | None  # None for a hint about keys that the panel takes itself
    about: str = ""  # puts it in the menu

    @property
    def first(self) -> str:
        return self.keys.split()[0]

    @property
    def shown(self) -> str:
        return (
            f"^{self.first[5:].upper()}"
            if "ctrl+" in self.first
            else _NAMES.get(self.first, self.first)
        )


@dataclass(frozen=True)
class Leaf:
    """A panel as painted: some lines, and under them perhaps the editor."""

    above: Lines
    quill: int = 0  # its rows, with its frame


class Panel:
    # How much of the table it wants above it, where there is no room for the table beside it.
    table: Showing = "none"
    with_game = True  # False puts the game's table out of sight, for it and all that lies on it
    slip: Slip | None = None  # what is being written on it

    def __init__(self, desk: "Desk") -> None:
        self.desk = desk

    def paint(self, width: int, height: int) -> Leaf:
        raise NotImplementedError

    def keys(self) -> list[Key]:
        return []

    def press(self, key: str) -> bool:
        """Take a key that is not among `keys`, or say that it means nothing here."""
        return False

    def status(self) -> str:
        """A few words for the frame of the editor."""
        return ""

    def at_stake(self) -> str:
        """A sentence on what leaving would lose, if it holds something that no draft keeps."""
        return ""

    def keep(self) -> None:
        """Put on the disk whatever would be lost if the terminal closed now."""


class Window:
    """The part of some lines that there is room for, with a sign where there is more."""

    def __init__(self, *, from_end: bool = False) -> None:
        self.top = 10**9 if from_end else 0
        self._rows = self._last = 0

    def cut(self, lines: Lines, width: int, rows: int) -> Lines:
        self._rows, self._last = rows, max(0, len(lines) - rows)
        if not self._last or rows < 1:
            return lines[: max(rows, 0)]
        top = max(0, min(self.top, self._last))
        shown = padded(lines[top:], rows)
        if top and rows > 2:
            shown[0] = clickable(fit(ink(("▲ more: PgUp", "soft")), width, "right"), "pageup")
        if top < self._last and rows > 2:
            shown[-1] = clickable(fit(ink(("▼ more: PgDn", "soft")), width, "right"), "pagedown")
        return shown

    def press(self, key: str, *, arrows: bool = False) -> bool:
        page = max(1, self._rows - 3)
        steps = {"pageup": -page, "pagedown": page, "wheel_up": -2, "wheel_down": 2}
        if arrows:
            steps |= {"up": -1, "down": 1, "space": page, "home": -self._last, "end": self._last}
        if key not in steps or not self._last:
            return False
        self.top = max(0, min(min(self.top, self._last) + steps[key], self._last))
        return True
