"""The only module that touches Textual's private parts. Check it at each major version."""

import re
from contextlib import suppress
from typing import Any, TextIO

import textual.screen
from textual.app import App
from textual.document._history import EditHistory
from textual.driver import Driver

__all__ = ["EditHistory", "SturdyApp"]

# Placing the editor takes Textual three frames. At its usual 60 a second, the wait can be felt.
textual.screen.UPDATE_PERIOD = 1 / 240  # type: ignore[misc]

# Textual asks for the kitty keyboard protocol, and then types out as codes a phrase from an input
# method, and misses Ctrl+S on a layout that is not Latin. So the request is never sent. Its own
# switch, TEXTUAL_DISABLE_KITTY_KEY, still asks on Windows, and also stops it reading the keys that
# some terminals send in that form unasked, such as Shift+Enter.
_KITTY_KEYBOARD = re.compile(r"\x1b\[[<>]\d*u")


class _SafeOutput:
    """The terminal's output, on which a write never fails, even once the terminal is closed.

    An error would kill the thread in which Textual writes. Its queue would then fill, and the
    program would hang with the last words unsaved.
    """

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.fileno = file.fileno

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._file.write(_KITTY_KEYBOARD.sub("", text))

    def flush(self) -> None:
        with suppress(OSError):
            self._file.flush()


class SturdyApp(App[None], inherit_bindings=False):
    """An app that outlives its terminal, and hands an error on instead of printing it."""

    failure: Exception | None = None

    def save_before_exit(self) -> None:
        """Keep whatever must not be lost. It is called when an error ends the app."""

    def _build_driver(self, *arguments: Any, **named: Any) -> Driver:
        driver = super()._build_driver(*arguments, **named)
        if file := vars(driver).get("_file"):  # a headless one has none
            vars(driver)["_file"] = _SafeOutput(file)
        return driver

    def _handle_exception(self, error: Exception) -> None:
        self.failure = self.failure or getattr(error, "error", error)  # a worker's is wrapped
        with suppress(Exception):
            self.save_before_exit()
        super()._handle_exception(error)

    def _print_error_renderables(self) -> None:
        """Textual would print a traceback with the player's writing in it."""
        self._exit_renderables.clear()
