"""What the server remembers between requests. A restart loses none of the player's writing."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

from companion.app.jobs import Job
from companion.app.library import Library
from companion.app.play import preload
from companion.app.session import Session
from companion.base.errors import CompanionError, UserError
from companion.base.messages import remedy
from companion.base.settings import settings_file
from companion.base.temporary import temporary_folder
from companion.ui.web.access import Access
from companion.ui.web.addresses import Addresses
from companion.ui.web.idle import IdleWaiter

V = TypeVar("V")
ImageMaker = Callable[
    [str], tuple[bytes, str] | None
]  # from a theme, to bytes and their media type


class SharedCache(Generic[V]):
    """An `LRUCache` that any thread may use."""

    def __init__(self, size: int) -> None:
        self._values: LRUCache[str, V] = LRUCache(size)
        self._lock = threading.Lock()

    def get(self, key: str) -> V | None:
        with self._lock:
            return self._values.get(key)

    def add(self, key: str, value: V) -> V:
        """The value that the key already has, or else this one."""
        with self._lock:
            return self._values.setdefault(key, value)

    def all(self) -> list[V]:
        with self._lock:
            return list(self._values.values())


@dataclass
class OpenGame:
    session: Session
    notices: list[str] | None = None  # what opening it found, until that has been shown


@dataclass
class SentForm:
    """A form that has been sent, and where it led."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    led_to: str = ""


@dataclass
class WatchedJob:
    """Slow work, and what its page needs to know of it."""

    job: Job
    about: Any


class Site:
    """The state that all requests share: open games, jobs, images and notices."""

    def __init__(self, library: Library, access: Access, addresses: Addresses, game: str) -> None:
        self.library, self.access, self.addresses = library, access, addresses
        self.last_game: defaultdict[str, str] = defaultdict(lambda: game)  # by visitor
        self.notices: defaultdict[str, list[Any]] = defaultdict(list)  # for their next page
        self._with_wizard: dict[str, bool] = {}  # by game
        self.sent: SharedCache[SentForm] = SharedCache(500)
        self.jobs: SharedCache[WatchedJob] = SharedCache(50)
        self.idle = IdleWaiter()
        self._images: SharedCache[ImageMaker] = SharedCache(2000)
        self._games: SharedCache[OpenGame] = SharedCache(6)
        self._opening = threading.Lock()
        self._settings_file = settings_file()
        self._settings_stamp: bytes | None = None  # they may have changed since the start
        self._closing = ExitStack()
        self._scratch: Path | None = None

    def game(self, id: str) -> OpenGame:
        """A game, caught up with whatever was played elsewhere."""
        with self._opening:
            if not (game := self._games.get(id)):
                if id not in self.library.game_ids():
                    raise UserError("There is no such game here.", remedy("see-games"))
                return self.opened(self.library.open(id))
        game.session.refresh()
        return game

    def opened(self, session: Session) -> OpenGame:
        """Add a session to the open games, and start loading what its moves will need."""
        loads = preload.for_game(session, in_process=True)
        self.read_ahead(chain(loads, preload.for_the_next_game(session.host)))
        self._with_wizard[session.id] = session.view.kind == "grimoire"
        return self._games.add(session.id, OpenGame(session))

    def has_wizard(self, id: str) -> bool:
        """Whether a game is one of GRIMOIRE, and not an interlude played alone."""
        if id not in self._with_wizard:
            with suppress(CompanionError):
                self._with_wizard |= {g.id: g.kind == "grimoire" for g in self.library.games()}
        return self._with_wizard.get(id, False)

    def read_ahead(self, loads: Iterable[Callable[[], object]]) -> None:
        """Load what a move would wait for, while the player reads."""

        def load_all() -> None:
            with suppress(Exception):  # whatever is wrong is said by the move that meets it
                for load in loads:
                    self.idle.wait()
                    load()

        self.library.host.prepare(load_all)

    def reload_changed_settings(self) -> None:
        """Reload the settings if their file has changed, as when a veil is set in a terminal."""
        if (stamp := _contents(self._settings_file)) != self._settings_stamp:
            self._settings_stamp = stamp
            self.library.reload_settings()
            self.settings_changed()

    def settings_changed(self) -> None:
        """Give the library's settings to every open game."""
        for game in self._games.all():
            game.session.use(self.library.settings)

    def image(self, what: object, make: ImageMaker) -> str:
        """The address of a picture that a page shows. It names nothing on the computer."""
        name = hashlib.sha256(repr(what).encode(errors="replace")).hexdigest()[:20]
        self._images.add(name, make)
        return f"/images/{name}"

    def image_named(self, name: str) -> ImageMaker | None:
        return self._images.get(name)

    def watch(self, job: Job, about: object) -> str:
        """Remember a job, with what its page needs to know, and return its id."""
        self.jobs.add(job.id, WatchedJob(job, about))
        return job.id

    def scratch(self) -> Path:
        """An empty folder that lasts until the server stops."""
        with self._opening:
            self._scratch = self._scratch or self._closing.enter_context(temporary_folder())
            self._scratch.mkdir(parents=True, exist_ok=True)  # the cache may have been emptied
            return Path(mkdtemp(dir=self._scratch))

    def close(self) -> None:
        for watched in self.jobs.all():
            watched.job.stop()
        self._closing.close()


def _contents(file: Path) -> bytes:
    with suppress(OSError):
        return file.read_bytes()
    return b""
