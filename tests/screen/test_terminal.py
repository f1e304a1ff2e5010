"""`grimoire` itself, on a real pseudo-terminal."""

import os
import re
import select
import subprocess
import sys
from contextlib import suppress

import pytest

from companion.app.session import Session
from companion.base import paths, settings
from tests.screen.driving import folder, new_game, play_until
from tests.support import COMMAND

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")

_BROKEN = """
from companion.ui.screen.views import help as manual
manual.HelpView.lines = lambda *_: 1 / 0
from companion.ui.cli import main
main([])
"""

_STILL_DRAWING = """
from companion.ui.screen.app import ScreenApp
save_before_exit = ScreenApp.save_before_exit
def after_many_frames(app):
    for _ in range(100 if app.is_running else 0):
        app._driver.write("a line of a frame\\n")
    save_before_exit(app)
ScreenApp.save_before_exit = after_many_frames
from companion.ui.cli import main
main([])
"""


class Terminal:
    def __init__(self, command):
        import fcntl
        import termios

        self.end, theirs = os.openpty()
        self.shown = b""
        self.process = subprocess.Popen(
            command,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(theirs)

    def sees(self, text):
        with suppress(OSError):
            while text.encode() not in self.shown and select.select([self.end], [], [], 60)[0]:
                self.shown += (more := os.read(self.end, 65536))
                if not more:
                    break
        assert text.encode() in self.shown, self.shown[-2000:]

    def types(self, keys, until):
        os.write(self.end, keys.encode())
        self.sees(until)


@pytest.fixture
def writing():
    """Starts a command, and types into the prompt at which the game stands."""
    started = []

    def start(command):
        play_until(new_game(3), "entry")
        started.append(terminal := Terminal(command))
        terminal.sees("Welcome back")
        terminal.types("\r", until="sentence is enough")
        terminal.types("The last words", until="3 words")
        return terminal

    yield start
    for terminal in started:
        terminal.process.kill()
        terminal.process.wait()


def draft():
    return Session.open(folder(), None, settings.load()).draft()


@pytest.mark.parametrize(
    "command", [COMMAND, [sys.executable, "-c", _STILL_DRAWING]], ids=["idle", "drawing"]
)
@pytest.mark.heavy
def test_closing_the_terminal_keeps_the_draft_and_ends_the_program(writing, command):
    terminal = writing(command)
    os.close(terminal.end)
    terminal.process.wait(60)
    assert draft() == "The last words"


@pytest.mark.heavy
def test_an_unexpected_error_restores_the_terminal_and_names_the_report(writing):
    terminal = writing([sys.executable, "-c", _BROKEN])
    terminal.types("\x07", until="project.")
    assert terminal.process.wait(60) == 1
    os.close(terminal.end)
    (report,) = (paths.data_dir() / "reports").iterdir()
    after = terminal.shown.rpartition(b"\x1b[?1049l")[2].decode()
    assert "Something unexpected" in after and report.name in after
    assert b"\x1b[?1049l" in terminal.shown and b"Traceback" not in terminal.shown
    assert draft() == "The last words"


def test_the_kitty_keyboard_is_not_asked_for_and_shifted_keys_work_all_the_same(writing):
    terminal = writing(COMMAND)
    terminal.types(
        "\x1b[13;2u\x1b[27;2;13~x\x1b[127;2u今日は魔法\x1b[32;2u\x1b[1;2D\x1b[C.\x11", "night"
    )
    assert not re.search(rb"\x1b\[>\d+u", terminal.shown)
    assert draft() == "The last words\n\n今日は魔法 ."


def test_copying_reaches_the_clipboard_of_a_mac(writing, tmp_path, monkeypatch):
    (tmp_path / "pbcopy").write_text(f"#!/bin/sh\ncat > '{tmp_path}/copied'\n")
    (tmp_path / "pbcopy").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    writing(COMMAND).types(" é\x1b[1;2H\x03\x11", until="night")
    assert (tmp_path / "copied").read_bytes().decode() == "The last words é"
