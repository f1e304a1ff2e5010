"""The only place where the muse starts a thread or a process. It does so only to use a model."""

import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path


def start_thread(work: Callable[[], None]) -> None:
    """The thread does not keep the program from ending."""
    threading.Thread(target=work, daemon=True).start()


def start_script(
    script: Path, arguments: Sequence[str], environment: Mapping[str, str]
) -> "subprocess.Popen[bytes]":
    """Run a Python file in a child process, with a pipe to each of its standard streams.

    It has a process group of its own, so that Ctrl-C stops a question and leaves the model loaded.
    """
    return subprocess.Popen(
        [sys.executable, "-P", script, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment,
        process_group=None if sys.platform == "win32" else 0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
