"""Reading ahead, while the player reads the screen, whatever a first move would wait for."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from textual.worker import get_current_worker

from companion.base.errors import Trouble
from companion.rules.spell import Spell
from companion.rules.state import State
from companion.sitting.sitting import Sitting

if TYPE_CHECKING:
    from companion.ui.screen.desk import Desk

_TABLES = ("research", "quest", "consort", "perform", "discover", "omen")


def warm(desk: "Desk", sitting: Sitting) -> None:
    _in_background(desk, _steps(sitting))


def warm_books(desk: "Desk") -> None:
    _in_background(desk, _books(""))


def _in_background(desk: "Desk", steps: Iterator[Callable[[], object]]) -> None:
    def work() -> None:
        worker = get_current_worker()
        with suppress(Trouble):  # it is met again, and told, by the move that needs the thing
            for step in steps:
                if worker.is_cancelled:
                    return
                step()

    if not desk.app.is_headless:  # nobody is reading
        desk.call_after_refresh(desk.run_worker, work, group="warming", thread=True, exclusive=True)


def _steps(sitting: Sitting) -> Iterator[Callable[[], object]]:
    state = sitting.state
    yield partial(import_module, "companion.sitting.interludes")
    yield lambda: sitting.pack
    if isinstance(state, State):
        from companion.sitting.sketches import sketch

        yield from (partial(sitting.pack.prompts, table) for table in _TABLES)
        yield partial(sitting.pack.prompts, "quest", "QH")
        yield partial(sketch, Spell("QH", cards=("2H",), name="Q"), sitting.folder.path)
        yield from _books(state.book)
    yield lambda: sitting.pack.stock.variants


def _books(chosen: str) -> Iterator[Callable[[], object]]:
    from companion.content.books import shelf

    for book in shelf.books():
        if book.id == chosen or (book.bundled and not chosen):
            yield partial(shelf.length, book)
