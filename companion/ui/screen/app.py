"""Start the Textual app, hand the main screen each key in order, and shut down safely."""

import asyncio
import os
import signal
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from textual import events

from companion.app.library import Library
from companion.app.session import Session
from companion.base.errors import UserError
from companion.base.prose import printable
from companion.ui import terminal
from companion.ui.screen import clipboard, themes
from companion.ui.screen.main_screen import MainScreen
from companion.ui.screen.paint import cards_and_dice
from companion.ui.screen.textual_internals import SturdyApp

# A few terminals tell these apart from the plain key, each in its own way.
_KEY_ALIASES = {
    "shift+enter": "enter",
    "shift+\r": "enter",
    "shift+backspace": "backspace",
    "\x7f": "backspace",
    "shift+space": "space",
}


def _typed_character(key: str, event: events.Key) -> str | None:
    """The character that a key would type, or None for a control key.

    Joiners and no-break spaces count as text, though Python does not call them printable.
    """
    character = " " if key == "space" else event.character
    if not character or "ctrl+" in key or unicodedata.category(character[0]) == "Cc":
        return None
    return character


class ScreenApp(SturdyApp, inherit_bindings=False):
    TITLE = "GRIMOIRE"
    CSS_PATH = "main_screen.tcss"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, library: Library, session: Session | None = None) -> None:
        if not os.environ.get("NO_COLOR"):
            os.environ.pop("NO_COLOR", None)  # empty means unset, though not to Textual
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)
        self._main_screen_arguments = library, session
        cards_and_dice.journals.set(library.path)
        self.main_screen: MainScreen
        for theme in themes.textual_themes():
            self.register_theme(theme)
        self.theme = themes.PLAIN if self.no_color else library.settings.theme

    def get_default_screen(self) -> MainScreen:
        self.main_screen = MainScreen(*self._main_screen_arguments)
        return self.main_screen

    def on_mount(self) -> None:
        if sys.platform != "win32" and not self.is_headless:
            for closing in (signal.SIGHUP, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(closing, self._exit_on_signal)

    @property
    def _has_panels(self) -> bool:
        return hasattr(self, "main_screen") and bool(self.main_screen.panels)

    async def on_event(self, event: events.Event) -> None:
        """Send keys and pastes straight to the main screen, so that they stay in order."""
        if isinstance(event, events.Key | events.Paste) and not self._has_panels:
            return  # typed while the program was starting, so not meant for anything on the screen
        if isinstance(event, events.Key):
            self.app_focus = True
            key = _KEY_ALIASES.get(event.key, event.key)
            await self.main_screen.press(key, _typed_character(key, event), event.time)
        elif isinstance(event, events.Paste):
            self.main_screen.paste(event.text)
        else:
            await super().on_event(event)

    def copy_to_clipboard(self, text: str) -> None:
        super().copy_to_clipboard(text)
        if not self.is_headless:
            clipboard.copy(text)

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
        if self._has_panels:
            self.main_screen.dismiss_muse()
        super().exit(*arguments, **named)

    def save_before_exit(self) -> None:
        """Save the drafts and stop the muse, however the app is ending."""
        if self._has_panels:
            self.main_screen.dismiss_muse()
            self.main_screen.keep()

    def _exit_on_signal(self) -> None:
        """On SIGHUP or SIGTERM, save what can be saved, and exit."""
        with suppress(UserError):
            self.save_before_exit()
        self.exit()


def run(library: Library, session: Session | None = None) -> None:
    """Play until the player leaves. With no session, begin by making a wizard."""
    app = ScreenApp(library, session)
    app.run()
    if app.failure:
        raise app.failure
    try:
        app.save_before_exit()
    except UserError:
        for panel in app.main_screen.panels:
            if panel.buffer and panel.buffer.text.strip():
                print(printable(panel.buffer.text), end="\n\n")
        raise
    if app.main_screen.game:
        with suppress(OSError):  # the terminal may be gone
            terminal.say(f"Everything is saved in {library.path}. Good night.", "dim")
