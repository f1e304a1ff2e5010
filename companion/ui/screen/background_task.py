"""Run slow work off the screen's thread, and paint its progress."""

from collections.abc import Callable
from typing import TypeVar

from companion.base.errors import CompanionError
from companion.ui.screen.paint.text import Lines, ink, wrap
from companion.ui.screen.panel import PanelHost

T = TypeVar("T")


class BackgroundTask:
    """One piece of work at a time. What comes of one that was dropped is never heard of."""

    def __init__(self, host: PanelHost) -> None:
        self._host = host
        self._ticket: object | None = None
        self.doing, self.fraction = "", 0.0

    @property
    def busy(self) -> bool:
        return self._ticket is not None

    def run(
        self,
        doing: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[CompanionError], object] | None = None,
    ) -> None:
        self._ticket = ticket = object()
        self.doing, self.fraction = doing, 0.0

        def back(then: Callable[[], object]) -> None:
            if self._ticket is ticket:
                self._ticket = None
                self._host.attempt(then)

        def away() -> None:
            try:
                result = work()
            except CompanionError as error:
                why = error
                self._tell(back, lambda: failed(why) if failed else self._host.warn(why))
            else:
                self._tell(back, lambda: done(result))

        self._host.app.run_worker(away, thread=True)

    def drop(self) -> None:
        self._ticket = None

    def progress(self, doing: str, fraction: float) -> None:
        """For the work to call, from its own thread."""
        if doing != self.doing or abs(fraction - self.fraction) >= 0.01:
            self.doing, self.fraction = doing, fraction
            self._tell(self._host.redraw)

    def paint(self, width: int) -> Lines:
        lines = wrap(ink(f"{self.doing.rstrip('.…')}…", style="quote"), width)
        if self.fraction:
            length = min(width, 40)
            full = round(length * min(self.fraction, 1))
            lines.append(ink(("━" * full, "gold"), ("─" * (length - full), "faint")))
        return lines

    def _tell(self, callback: Callable[..., object], *arguments: object) -> None:
        self._host.app.call_later(callback, *arguments)  # in line with the keys, and thread-safe
