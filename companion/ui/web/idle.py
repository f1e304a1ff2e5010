"""Hold background work back while requests are being answered."""

import threading
import time

QUIET = 0.08  # seconds; a page's own files are asked for sooner than this
PATIENCE = 2.0  # seconds to wait at most, since a page that watches a job never stops asking


class IdleWaiter:
    """Counts the requests in progress. Each is answered inside `with` this."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._requests, self._last = 0, time.monotonic()

    def __enter__(self) -> None:
        with self._lock:
            self._requests += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._requests, self._last = self._requests - 1, time.monotonic()

    def wait(self) -> None:
        """Block until no request has been in progress for a moment."""
        limit = time.monotonic() + PATIENCE
        while (now := time.monotonic()) < limit and (self._requests or now < self._last + QUIET):
            time.sleep(QUIET / 2)
