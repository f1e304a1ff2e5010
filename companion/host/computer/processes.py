"""Do work in a child process.

`concurrent.futures` would not do: it cannot end a worker before Python 3.14, and waits for it at
exit, so that Stop and Ctrl-C would hang until a long book had been read.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from companion.base.errors import CompanionError, UserError
from companion.base.progress import Progress


def in_process(work: Callable[..., Any], progress: Progress | None = None) -> Any:
    """As `Host.in_process`."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(
        target=_work_in_child, args=(work, theirs, bool(progress)), daemon=True
    )
    process.start()
    theirs.close()
    try:
        while True:
            kind, value = ours.recv()
            if kind == "done":
                return value
            if kind == "failed":
                raise value
            if progress:
                progress(*value)
    except EOFError as error:
        raise UserError("The work was cut short, and nothing is lost. Try it again.") from error
    finally:
        process.terminate()
        process.join()
        ours.close()


def _work_in_child(work: Callable[..., Any], pipe: Connection, reports: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends this
    with suppress(AttributeError, OSError):
        os.nice(10)
    named = {"progress": lambda *told: pipe.send(("progress", told))} if reports else {}
    try:
        told: tuple[str, object] = ("done", work(**named))
    except CompanionError as error:
        told = ("failed", UserError(error.message))
    except Exception:
        told = ("failed", RuntimeError(traceback.format_exc()))
    with suppress(OSError):
        pipe.send(told)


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
