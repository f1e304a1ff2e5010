"""The application: it starts the desk, hands it each key in order, and leaves things tidy."""

import asyncio
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from typing import Any, TextIO

import textual.screen
from textual import events
from textual.app import App
from textual.driver import Driver

from companion.base.errors import Trouble
from companion.base.prose import printable
from companion.base.settings import Settings
from companion.journal.folder import Folder
from companion.sitting.sitting import Sitting
from companion.ui import terminal
from companion.ui.screen import themes
from companion.ui.screen.desk import Desk

# Placing the editor takes Textual three frames. At its usual 60 a second, the wait can be felt.
textual.screen.UPDATE_PERIOD = 1 / 240  # type: ignore[misc]


class _Outlet:
    """The terminal, for writing to even when it has been closed.

    An error would kill the thread in which Textual writes. Its queue would then fill, and the
    program would stand still for ever, with the last words not kept.
    """

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.fileno = file.fileno

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._file.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._file.flush()


class Grimoire(App[None], inherit_bindings=False):
    TITLE = "GRIMOIRE"
    CSS_PATH = "desk.tcss"
    ENABLE_COMMAND_PALETTE = False

    def __init__(
        self,
        folder: Folder,
        settings: Settings,
        sitting: Sitting | None = None,
        night: date | None = None,
    ) -> None:
        if not os.environ.get("NO_COLOR"):
            os.environ.pop("NO_COLOR", None)  # empty means unset, though not to Textual
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)
        self.failure: Exception | None = None
        self._beginning = folder, settings, sitting, night
        self.desk: Desk
        for theme in themes.textual_themes():
            self.register_theme(theme)
        self.theme = themes.PLAIN if self.no_color else settings.theme

    def get_default_screen(self) -> Desk:
        self.desk = Desk(*self._beginning)
        return self.desk

    def _build_driver(self, *arguments: Any, **named: Any) -> Driver:
        driver = super()._build_driver(*arguments, **named)
        if file := vars(driver).get("_file"):  # a headless one has none
            vars(driver)["_file"] = _Outlet(file)
        return driver

    def on_mount(self) -> None:
        if sys.platform != "win32" and not self.is_headless:
            for closing in (signal.SIGHUP, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(closing, self._hang_up)

    @property
    def _laid(self) -> bool:
        return hasattr(self, "desk") and bool(self.desk.panels)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not self._laid:
            return  # typed while the program was starting, so not meant for anything on the desk
        if isinstance(event, events.Key):
            self.app_focus = True
            character = event.character if event.is_printable else None
            await self.desk.press(event.key, character, event.time)
        elif isinstance(event, events.Paste):
            self.desk.paste(event.text)
        else:
            await super().on_event(event)

    @contextmanager
    def suspend(self) -> Iterator[None]:
        """Textual would stay suspended after an error, so that is held until it has resumed."""
        failure = None
        with super().suspend():
            try:
                yield
            except Exception as error:
                failure = error
        if failure:
            raise failure

    def exit(self, *arguments: Any, **named: Any) -> None:
        """Textual waits for its threads, so the muse's is told to stop first."""
        if self._laid:
            self.desk.dismiss_muse()
        super().exit(*arguments, **named)

    def put_away(self) -> None:
        """Keep the drafts and stop the muse, however the night has ended."""
        if self._laid:
            self.desk.dismiss_muse()
            self.desk.keep()

    def _hang_up(self) -> None:
        with suppress(Trouble):
            self.put_away()
        self.exit()

    def _handle_exception(self, error: Exception) -> None:
        self.failure = self.failure or getattr(error, "error", error)  # a worker's is wrapped
        with suppress(Exception):
            self.put_away()
        super()._handle_exception(error)

    def _print_error_renderables(self) -> None:
        """Textual would print a traceback with the player's writing in it. `run` raises instead."""
        self._exit_renderables.clear()


def run(
    folder: Folder,
    settings: Settings,
    *,
    sitting: Sitting | None = None,
    night: date | None = None,
) -> None:
    """Play until the player leaves. With no sitting, begin by making a wizard."""
    app = Grimoire(folder, settings, sitting, night)
    app.run()
    if app.failure:
        raise app.failure
    try:
        app.put_away()
    except Trouble:
        for panel in app.desk.panels:
            if panel.slip and panel.slip.text.strip():
                print(printable(panel.slip.text), end="\n\n")
        raise
    if app.desk.play:
        with suppress(OSError):  # the terminal may be gone
            terminal.say(f"Everything is saved in {folder.path}. Good night.", "dim")
