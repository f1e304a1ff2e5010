"""Reading ahead, while the player reads the screen, whatever a first move would wait for."""

import gc
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from textual.worker import get_current_worker

from companion.rules.pack import Facts
from companion.rules.spell import Spell
from companion.rules.state import State
from companion.sitting.sitting import Sitting
from companion.ui.screen.muse import has_model

if TYPE_CHECKING:
    from companion.ui.screen.desk import Desk

Steps = Iterator[Callable[[], object]]

_MODULES = ("sitting.interludes", "players.rivals")
_TABLES = (
    *(("research", "2H"), ("consort", "2H"), ("quest", "2H"), ("quest", "QH")),
    *(("perform", ""), ("discover", ""), ("omen", "")),
)


def warm(desk: "Desk", steps: Steps) -> None:
    def work() -> None:
        worker = get_current_worker()
        with suppress(Exception):  # it is met again, and told, by the move that needs the thing
            for step in steps:
                if worker.is_cancelled:
                    return
                step()
        # A full collection stalls a move for 50 ms: spare it all of this, and make it rare.
        gc.freeze()
        gc.set_threshold(2000, 10, 1000)

    if not desk.app.is_headless:  # nobody is reading
        desk.call_after_refresh(desk.run_worker, work, group="warming", thread=True, exclusive=True)


def for_game(sitting: Sitting) -> Steps:
    state, pack = sitting.state, sitting.pack
    yield from (partial(import_module, f"companion.{module}") for module in _MODULES)
    if has_model(sitting):
        yield partial(import_module, "companion.sitting.musing")
    if isinstance(state, State):
        from companion.sitting.sketches import sketch

        yield from (partial(pack.prompts, table, key) for table, key in _TABLES)
        yield partial(pack.render, "{{ value }}", Facts(state.wizard, "Beauty"))
        yield partial(sketch, Spell("QH", cards=("2H",), name="Q"), sitting.folder.path)
        yield lambda: pack.quick_start
        yield from for_books(state.book)
    yield lambda: pack.stock.variants


def for_books(chosen: str = "") -> Steps:
    from companion.content.books import shelf

    for book in shelf.books():
        if book.id == chosen or (book.bundled and not chosen):
            yield partial(shelf.length, book)
