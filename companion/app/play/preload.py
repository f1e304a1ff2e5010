"""List what a first move would wait for, so that a front end can load it in the background."""

import threading
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

from companion.app.session import Session
from companion.app.writing.entry_blocks import sketch
from companion.content.books import cache, shelf
from companion.content.books.catalogue import Book
from companion.host.interface import Host
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.state import State
from companion.rules.packs.pack import Facts

Loads = Iterator[Callable[[], object]]

_READING = threading.Lock()
_TABLES = (
    *(("research", "2H"), ("consort", "2H"), ("quest", "2H"), ("quest", "QH")),
    *(("perform", ""), ("discover", ""), ("omen", "")),
)


def for_game(session: Session, *, in_process: bool = False) -> Loads:
    """The things to load for a game, each as a function to call.

    With `in_process`, a book is first read in another process, which then frees its memory.
    """
    from companion.app.lore import change_phrases
    from companion.content.packs.storylet_files import STORY_TABLES

    state, pack = session.state, session.pack
    yield partial(import_module, "companion.players.rivals")
    if session.has_local_model:
        yield lambda: session.muse
    if isinstance(state, State):
        yield from (partial(pack.prompts, table, key) for table, key in _TABLES)
        if state.story:
            yield from (partial(pack.storybook.storylets, table) for table in STORY_TABLES)
            yield from change_phrases.compilers()
        yield partial(pack.render, "{{ value }}", Facts(state.wizard, "Beauty"))
        yield partial(sketch, Spell("QH", cards=("2H",), name="Q"), session.folder)
        yield lambda: pack.quick_start
        if in_process:
            yield partial(_read_in_process, session.host, state.book)
        else:
            yield from for_books(state.book)
    yield lambda: pack.stock.variants


def for_the_next_move(session: Session) -> list[Callable[[], object]]:
    """Read what has been written for hints, since the next prompt may bring anyone back."""
    state, head = session.state, session.head

    def read_about(entity: Entity) -> None:
        with session.lock, session.steady():
            if session.head == head:
                session.pack.in_doubt(entity)

    if not (isinstance(state, State) and state.story):
        return []
    return [partial(read_about, each) for each in state.entities.values()]


def for_the_next_game(host: Host) -> Loads:
    """The bundled books that this game does not use, read in another process."""
    yield partial(_read_in_process, host, "")


def for_any_game() -> Loads:
    """The things to load that do not depend on the game, or on anything of the player's."""
    from companion.content.packs import location_files, storybook
    from companion.content.packs.pack_files import PackFolder
    from companion.journal.pages import entry_format

    for module in ("players.rivals", "app.lore.reminders"):
        yield partial(import_module, f"companion.{module}")
    yield entry_format.load_templates
    yield lambda: list(storybook.shared_prompts())
    yield lambda: PackFolder.open().table("omen")  # the first of each kind builds its validator
    yield lambda: location_files.read(min(location_files.bundled_folder().iterdir()))


def for_books(chosen: str = "") -> Loads:
    return (partial(shelf.length, book) for book in _books(chosen))


def _books(chosen: str) -> list[Book]:
    return [book for book in shelf.books() if book.id == chosen or (book.bundled and not chosen)]


def _read(chosen: str) -> None:
    for load in for_books(chosen):
        load()


def _read_in_process(host: Host, chosen: str) -> None:
    with _READING:
        if not all(cache.path_of(book).exists() for book in _books(chosen)):
            host.in_process(partial(_read, chosen))
