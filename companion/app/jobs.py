"""Run slow work in the background, so that play goes on, and let anyone watch how far it is."""

import secrets
import threading
from collections.abc import Callable
from typing import Any

from companion.base.progress import Cancelled
from companion.host.interface import Host


class Job:
    """Slow work that has begun in the background.

    `version` rises whenever there is news to show.
    """

    def __init__(self, host: Host, work: "Callable[[Job], Any]") -> None:
        self.id = secrets.token_hex(8)
        self.doing, self.fraction = "", 0.0
        self.items: list[Any] = []  # the parts of the result that are ready
        self.result: Any = None
        self.error: Exception | None = None
        self.finished = self.stopped = False
        self.version = 0
        self._news = threading.Condition()
        self._host = host
        host.start(lambda: self._run(work))

    def report(self, doing: str, fraction: float) -> None:
        """The work's `Progress` callback. Raises `Cancelled` once the job has been stopped."""
        if self.stopped:
            raise Cancelled
        if (doing, round(fraction, 2)) != (self.doing, self.fraction):
            self.doing, self.fraction = doing, round(fraction, 2)
            self._host.show_progress(doing, fraction)
            self._notify()

    def add(self, item: Any) -> None:
        self.items.append(item)
        self._notify()

    def stop(self) -> None:
        """The work ends when it next reports."""
        self.stopped = True
        self._notify()

    def wait(self, seconds: float, after: int | None = None) -> None:
        """Block until the job ends, or its `version` is past `after`, or the time is up."""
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
        self._notify()

    def _notify(self) -> None:
        with self._news:
            self.version += 1
            self._news.notify_all()
