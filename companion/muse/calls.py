"""Let a slow call be cancelled, report its progress, and stop to ask for consent."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, TypeVar

from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.base.progress import Cancelled, Progress
from companion.host.computer.computer import COMPUTER
from companion.host.interface import Host

T = TypeVar("T")
POLL_SECONDS = 0.05  # between looks at whether a call is cancelled


@dataclass(frozen=True)
class Consent:
    """Something that the player must agree to before it is done."""

    kind: Literal["download", "send"]
    subject: str  # the models to be fetched, or the address that text would go to
    text: str  # what would happen, in a few sentences
    question: str  # to be answered with yes or no
    sample: str = ""  # for `send`: the very text that would go
    source: str = ""  # for `download`: where it comes from, and where it will be kept

    @property
    def in_full(self) -> str:
        return f"{self.text} ({self.source})" if self.source else self.text


class NeedsConsent(UserError):
    """The call stopped before it reached anything outside this machine."""

    def __init__(self, consent: Consent) -> None:
        super().__init__(consent.in_full, remedy("muse-consent"))
        self.consent = consent


class Call:
    """One piece of work, which another thread may cancel."""

    def __init__(self, progress: Progress | None = None, host: Host = COMPUTER) -> None:
        self._progress, self.host = progress, host
        self._stopped = threading.Event()

    def cancel(self) -> None:
        self._stopped.set()

    def check(self) -> None:
        if self._stopped.is_set():
            raise Cancelled

    def report(self, doing: str, done: float) -> None:
        self.check()
        if self._progress:
            self._progress(doing, done)

    def pause(self, seconds: float) -> None:
        """Sleep, unless the call is cancelled first."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            self.check()
            time.sleep(POLL_SECONDS)

    def in_thread(self, work: Callable[[], T], timeout: float = math.inf) -> T:
        """Do work that may block in another thread, so that this one can give up at any moment.

        Raises what the work raises, Cancelled, or TimeoutError after `timeout` seconds.
        """
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        self.check()
        deadline = time.monotonic() + timeout
        self.host.start(run)
        try:
            while not wait([future], POLL_SECONDS).done:
                self.check()
                if time.monotonic() > deadline:
                    raise TimeoutError
        except KeyboardInterrupt:
            self.cancel()
            raise
        self.check()
        return future.result()

    @contextmanager
    def holding(self, lock: threading.Lock) -> Iterator[None]:
        """Take a lock, unless the call is cancelled first."""
        while not lock.acquire(timeout=POLL_SECONDS):
            self.check()
        try:
            yield
        finally:
            lock.release()
