"""Slow work, done off the screen's thread. Each panel that has some keeps its own errand."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from companion.base.errors import Trouble
from companion.rules.protocol import Refusal
from companion.ui.screen.paint.ink import Lines, ink, wrap

if TYPE_CHECKING:
    from companion.ui.screen.desk import Desk

T = TypeVar("T")


class Errand:
    """One piece of work at a time. What comes of one that was dropped is never heard of."""

    def __init__(self, desk: "Desk") -> None:
        self._desk = desk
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
        failed: Callable[[Trouble | Refusal], object] | None = None,
    ) -> None:
        self._ticket = ticket = object()
        self.doing, self.fraction = doing, 0.0

        def back(then: Callable[[], object]) -> None:
            if self._ticket is ticket:
                self._ticket = None
                self._desk.attempt(then)

        def away() -> None:
            try:
                result = work()
            except (Trouble, Refusal) as error:
                why = error
                self._tell(back, lambda: failed(why) if failed else self._desk.warn(str(why)))
            else:
                self._tell(back, lambda: done(result))

        self._desk.run_worker(away, thread=True)

    def drop(self) -> None:
        self._ticket = None

    def progress(self, doing: str, fraction: float) -> None:
        """For the work to call, from its own thread."""
        if doing != self.doing or abs(fraction - self.fraction) >= 0.01:
            self.doing, self.fraction = doing, fraction
            self._tell(self._desk.redraw)

    def paint(self, width: int) -> Lines:
        lines = wrap(ink(f"{self.doing.rstrip('.…')}…", style="quote"), width)
        if self.fraction:
            length = min(width, 40)
            full = round(length * min(self.fraction, 1))
            lines.append(ink(("━" * full, "gold"), ("─" * (length - full), "faint")))
        return lines

    def _tell(self, callback: Callable[..., object], *arguments: object) -> None:
        self._desk.app.call_later(callback, *arguments)  # in line with the keys, and thread-safe
