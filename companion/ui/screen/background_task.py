"""Run slow work off the screen's thread, and paint its progress."""

from collections.abc import Callable
from typing import TypeVar

from companion.base.errors import CompanionError
from companion.ui.screen.paint.text import Lines, styled, wrap
from companion.ui.screen.panel import PanelHost

T = TypeVar("T")


class BackgroundTask:
    """Runs one piece of work at a time. The result of work that was dropped is ignored."""

    def __init__(self, host: PanelHost) -> None:
        self._host = host
        self._current: object | None = None
        self.doing, self.fraction = "", 0.0

    @property
    def busy(self) -> bool:
        return self._current is not None

    def run(
        self,
        doing: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[CompanionError], object] | None = None,
    ) -> None:
        """Start `work` in a thread, in place of any other, with `doing` as its caption.

        `done` or `failed` is then called on the UI thread. With no `failed`, an error is shown as a
        warning.
        """
        self._current = token = object()
        self.doing, self.fraction = doing, 0.0

        def finish(then: Callable[[], object]) -> None:
            if self._current is token:
                self._current = None
                self._host.attempt(then)

        def in_thread() -> None:
            try:
                result = work()
            except CompanionError as error:
                why = error
                self._call_on_ui_thread(
                    finish, lambda: failed(why) if failed else self._host.warn(why)
                )
            else:
                self._call_on_ui_thread(finish, lambda: done(result))

        self._host.app.run_worker(in_thread, thread=True)

    def drop(self) -> None:
        """Ignore the running work's result. The work itself is not stopped."""
        self._current = None

    def progress(self, doing: str, fraction: float) -> None:
        """Report progress. The work calls this from its own thread."""
        if doing != self.doing or abs(fraction - self.fraction) >= 0.01:
            self.doing, self.fraction = doing, fraction
            self._call_on_ui_thread(self._host.redraw)

    def paint(self, width: int) -> Lines:
        lines = wrap(styled(f"{self.doing.rstrip('.…')}…", style="quote"), width)
        if self.fraction:
            length = min(width, 40)
            full = round(length * min(self.fraction, 1))
            lines.append(styled(("━" * full, "gold"), ("─" * (length - full), "faint")))
        return lines

    def _call_on_ui_thread(self, callback: Callable[..., object], *arguments: object) -> None:
        self._host.app.call_later(callback, *arguments)  # thread-safe, and queued with the keys
