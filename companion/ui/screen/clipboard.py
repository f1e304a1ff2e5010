"""Copy to the system's clipboard, for the terminals that ignore a request to do so.

Textual asks the terminal (OSC 52). macOS Terminal and GNOME Terminal do not answer.
"""

import os
import shutil
import subprocess
from contextlib import suppress

# Each program, with the variable that must be set for it to have a clipboard to reach.
_PROGRAMS = (
    (("pbcopy",), ""),
    (("wl-copy",), "WAYLAND_DISPLAY"),
    (("xclip", "-selection", "clipboard"), "DISPLAY"),
)


def copy(text: str) -> None:
    if "SSH_CONNECTION" in os.environ:  # it would be the clipboard of another computer
        return
    for command, needed in _PROGRAMS:
        if (not needed or os.environ.get(needed)) and shutil.which(command[0]):
            with suppress(OSError, subprocess.TimeoutExpired):
                subprocess.run(
                    command,
                    input=text.encode(errors="replace"),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | {"LC_ALL": "en_US.UTF-8"},  # or pbcopy reads Mac Roman
                    timeout=2,
                    check=False,
                )
            return
