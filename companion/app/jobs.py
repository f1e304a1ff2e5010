"""Run slow work in the background, so that play goes on, and let anyone watch how far it is."""

import multiprocessing
import os
import secrets
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from companion.base.errors import CompanionError, UserError
from companion.base.progress import Cancelled, Progress


class Job:
    """`version` rises whenever there is something new to show."""

    def __init__(self, work: "Callable[[Job], Any]") -> None:
        self.id = secrets.token_hex(8)
        self.doing, self.fraction = "", 0.0
        self.items: list[Any] = []  # the parts of the result that are ready
        self.result: Any = None
        self.error: Exception | None = None
        self.finished = self.stopped = False
        self.version = 0
        self._news = threading.Condition()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def report(self, doing: str, fraction: float) -> None:
        if self.stopped:
            raise Cancelled
        if (doing, round(fraction, 2)) != (self.doing, self.fraction):
            self.doing, self.fraction = doing, round(fraction, 2)
            self._tell()

    def add(self, item: Any) -> None:
        self.items.append(item)
        self._tell()

    def stop(self) -> None:
        """The work ends when it next reports."""
        self.stopped = True
        self._tell()

    def wait(self, seconds: float, after: int | None = None) -> None:
        """Until it ends, or there is a version `after` this one, or the time is up."""
        with self._news:
            self._news.wait_for(
                lambda: self.finished or (after is not None and self.version > after), seconds
            )

    def _run(self, work: "Callable[[Job], Any]") -> None:
        try:
            self.result = work(self)
        except Cancelled:
            self.stopped = True
        except Exception as error:
            self.error = error
        self.finished = True
        self._tell()

    def _tell(self) -> None:
        with self._news:
            self.version += 1
            self._news.notify_all()


def in_process(work: Callable[..., Any], progress: Progress | None = None) -> Any:
    """Do work that would hold the interpreter, or keep much memory, in a process of its own.

    `work` must be picklable. If a `progress` is given, the work is given one too.
    """
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_work_apart, args=(work, theirs, bool(progress)), daemon=True)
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


def _work_apart(work: Callable[..., Any], pipe: Connection, reports: bool) -> None:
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
