"""Write the file that starts `grimoire web` at a double click, as each system wants it.

Each opens a terminal window, which is where the server says what went wrong, and is stopped.
"""

import os
import re
import shlex
import sys
from pathlib import Path

import platformdirs

from companion.base.errors import UserError
from companion.base.files import write_whole

_SIGNATURE = "Made by grimoire shortcut"  # only a file that holds this is written over
_ICON = Path(__file__).parent / "web" / "static" / "icon.svg"


def install(journals: Path, *, menu: bool | None = None, system: str = sys.platform) -> Path:
    """Write the shortcut in the applications menu or on the desktop, and return its path.

    With `menu` unset it goes on the desktop, except on Linux, where many desktops show no files.
    """
    name, script = {
        "win32": ("GRIMOIRE.cmd", _batch_file),
        "darwin": ("GRIMOIRE.command", _shell_script),
    }.get(system, ("grimoire.desktop", _desktop_entry))
    if menu is None:
        menu = script is _desktop_entry
    folder = platformdirs.user_applications_dir() if menu else platformdirs.user_desktop_dir()
    path = Path(folder, name)
    # -P keeps a folder called `companion`, wherever this is started, from being taken for ours.
    command = [sys.executable, "-P", "-m", "companion", "web", "--journals", str(journals)]
    home = os.environ.get("GRIMOIRE_HOME")
    variables = {"GRIMOIRE_HOME": str(Path(home).absolute())} if home else {}
    try:
        if path.exists() and _SIGNATURE.encode() not in path.read_bytes():
            raise UserError(f"{path} is some other file. Rename it, and give this command again.")
        write_whole(path, script(command, variables))
        path.chmod(0o755)
    except OSError as error:
        raise UserError(
            f"The shortcut cannot be written to {folder} ({error.strerror}). "
            f"Try {'--desktop' if menu else '--menu'}."
        ) from error
    return path


def _batch_file(command: list[str], variables: dict[str, str]) -> bytes:
    def quoted(word: str) -> str:
        return '"' + word.replace("%", "%%") + '"'

    # A backslash before the closing quotation mark, as in "D:\", would escape it.
    words = (quoted(f"{word}." if word.endswith("\\") else word) for word in command)
    lines = (
        f"rem {_SIGNATURE}",
        "title GRIMOIRE",
        *(f"set {quoted(f'{name}={value}')}" for name, value in variables.items()),
        " ".join(words),
        "if errorlevel 1 pause",
    )
    text = "".join(f"{line}\r\n" for line in lines)
    try:
        return f"@echo off\r\n{text}".encode("oem")  # the code page in which cmd reads
    except UnicodeEncodeError:
        return f"@echo off\r\nchcp 65001 >nul\r\n{text}".encode(errors="surrogatepass")


def _with_env(command: list[str], variables: dict[str, str]) -> list[str]:
    """The command, run through `env` if it needs variables."""
    return ["env", *map("=".join, variables.items()), *command] if variables else command


def _shell_script(command: list[str], variables: dict[str, str]) -> bytes:
    return os.fsencode(
        f"#!/bin/sh\n# {_SIGNATURE}\nexec {shlex.join(_with_env(command, variables))}\n"
    )


def _desktop_entry(command: list[str], variables: dict[str, str]) -> bytes:
    def quoted(word: str) -> str:
        """Escaped once as an argument and once as a value, as the specification says."""
        argument = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")
        return '"' + argument.replace("\\", "\\\\").replace("\n", "\\n") + '"'

    return os.fsencode(
        f"# {_SIGNATURE}\n"
        "[Desktop Entry]\n"
        "Type=Application\n"
        "Name=GRIMOIRE\n"
        "Comment=Open your wizard's journal in the browser\n"
        f"Exec={' '.join(map(quoted, _with_env(command, variables)))}\n"
        f"Icon={_ICON}\n"
        "Terminal=true\n"
        "Categories=Game;RolePlaying;\n"
    )
