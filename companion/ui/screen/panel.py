"""Define a panel, which paints itself to a given size and names its keys, and its host."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from textual.app import App

from companion.app.library import Library
from companion.app.session import Session
from companion.base.errors import CompanionError
from companion.base.settings import Settings
from companion.ui.screen.key_guard import KeyGuard
from companion.ui.screen.paint.text import Lines, clickable, fit, padded, styled
from companion.ui.screen.text_editor import TextBuffer, TextEditor

# How much of the table to show. "glance" is one line; "challenge" is brunch at its last challenge.
TableDetail = Literal["all", "glance", "challenge", "none"]

_KEY_NAMES = {
    "enter": "Enter",
    "escape": "Esc",
    "tab": "Tab",
    "space": "Space",
    "f1": "F1",
    "f2": "F2",
}


@dataclass(frozen=True)
class Key:
    """A key binding. The footer shows its first key and its label, if it has one."""

    keys: str  # the keys' names, with spaces between
    label: str
    do: Callable[[], object] | None  # None for a hint about keys that the panel takes itself
    about: str = ""  # its wording in the menu; with none, it is not listed there

    @property
    def first(self) -> str:
        return self.keys.split()[0]

    @property
    def shown(self) -> str:
        """The first key as the player reads it, such as `^S` or `Esc`."""
        if "ctrl+" in self.first:
            return f"^{self.first.removeprefix('ctrl+').upper()}"
        return _KEY_NAMES.get(self.first, self.first)


@dataclass(frozen=True)
class Painted:
    """A panel as painted: some lines, and under them perhaps the editor."""

    above: Lines
    editor: int = 0  # its rows, with its frame


class Panel:
    """One thing shown on the page, such as a decision, a menu or a dialog. It is not a widget."""

    # How much of the table it wants above it, where there is no room for the table beside it.
    table: TableDetail = "none"
    with_game = True  # False hides the game's table while this panel is anywhere in the stack
    buffer: TextBuffer | None = None  # what is being written on it

    def __init__(self, host: "PanelHost") -> None:
        self.host = host

    def paint(self, width: int, height: int) -> Painted:
        raise NotImplementedError

    def keys(self) -> list[Key]:
        return []

    def press(self, key: str) -> bool:
        """Handle a key that is not among `keys`, and return whether it meant anything here."""
        return False

    def status(self) -> str:
        """A few words for the frame of the editor."""
        return ""

    def unsaved_warning(self) -> str:
        """A sentence on what leaving would lose, if it holds something that no draft keeps."""
        return ""

    def keep(self) -> None:
        """Put on the disk whatever would be lost if the terminal closed now."""


class PanelHost(Protocol):
    """What a panel may ask of the main screen. `MainScreen` describes each method."""

    library: Library
    panels: list[Panel]
    key_guard: KeyGuard
    editor: TextEditor

    @property
    def app(self) -> App[Any]: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def session(self) -> Session | None: ...
    @property
    def top(self) -> Panel: ...

    def show_only(self, panel: Panel) -> None: ...
    def open(self, panel: Panel) -> None: ...
    def close(self, panel: Panel) -> None: ...
    def back(self) -> None: ...
    def go_on(self) -> None: ...
    def play(self, session: Session) -> None: ...
    def change_setting(self, name: str, typed: str) -> None: ...
    def pages_changed(self) -> None: ...
    def call_muse(self, beside: Panel, prompt: str, *, spell: bool) -> None: ...
    def dismiss_muse(self) -> None: ...
    def say(self, text: str) -> None: ...
    def warn(self, problem: str | CompanionError) -> None: ...
    def keep(self) -> None: ...
    def attempt(self, do: Callable[[], object]) -> None: ...
    def redraw(self) -> None: ...


class ScrollWindow:
    """The part of some lines that there is room for, with a sign where there is more."""

    def __init__(self, *, from_end: bool = False) -> None:
        self.top = 10**9 if from_end else 0
        self._rows = self._max_top = 0

    def cut(self, lines: Lines, width: int, rows: int) -> Lines:
        """The `rows` lines that are scrolled into view."""
        self._rows, self._max_top = rows, max(0, len(lines) - rows)
        if not self._max_top or rows < 1:
            return lines[: max(rows, 0)]
        top = max(0, min(self.top, self._max_top))
        shown = padded(lines[top:], rows)
        if top and rows > 2:
            shown[0] = clickable(fit(styled(("▲ more: PgUp", "soft")), width, "right"), "pageup")
        if top < self._max_top and rows > 2:
            shown[-1] = clickable(fit(styled(("▼ more: PgDn", "soft")), width, "right"), "pagedown")
        return shown

    def press(self, key: str, *, arrows: bool = False) -> bool:
        """Scroll, and return whether the key was used. The arrow keys count only with `arrows`."""
        page = max(1, self._rows - 3)
        steps = {"pageup": -page, "pagedown": page, "wheel_up": -2, "wheel_down": 2}
        if arrows:
            steps |= {
                "up": -1,
                "down": 1,
                "space": page,
                "home": -self._max_top,
                "end": self._max_top,
            }
        if key not in steps or not self._max_top:
            return False
        self.top = max(0, min(min(self.top, self._max_top) + steps[key], self._max_top))
        return True
