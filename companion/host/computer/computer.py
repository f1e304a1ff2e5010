"""The `Host` that a computer is. Each library is loaded only when it is first used."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from companion.base import paths
from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.base.progress import Progress

if TYPE_CHECKING:
    from companion.host.picture_opener import PictureOpener
    from companion.host.typesetter import Typesetter

T = TypeVar("T")

LOCK_SECONDS = 10


class Computer:
    runs_models = True
    embedder = requester = None

    def start(self, work: Callable[[], None]) -> None:
        threading.Thread(target=work, daemon=True).start()

    def prepare(self, work: Callable[[], None]) -> None:
        self.start(work)

    async def run_blocking(self, work: Callable[[], T]) -> T:
        from anyio.to_thread import run_sync

        return await run_sync(work)

    def in_process(self, work: Callable[..., Any], progress: Progress | None = None) -> Any:
        from companion.host.computer.processes import in_process

        return in_process(work, progress)

    def show_progress(self, doing: str, done: float) -> None:
        """A front end looks in on the work, from another thread."""

    @contextmanager
    def locked(self, game: str) -> Iterator[None]:
        from filelock import FileLock, Timeout

        folder = paths.data_dir() / "locks"
        folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(folder / f"{game}.lock", timeout=LOCK_SECONDS):
                yield
        except Timeout as error:
            raise UserError(remedy("close-other")) from error

    def make_durable(self) -> None:
        """Nothing is left to do: each file is flushed to the disk as it is written."""

    def encrypt(self, source: Path, target: Path, passphrase: str, progress: Progress) -> None:
        from companion.host.computer import age_files

        age_files.encrypt(source, target, passphrase, progress)

    def decrypt(self, source: Path, target: Path, passphrase: str, progress: Progress) -> None:
        from companion.host.computer import age_files

        age_files.decrypt(source, target, passphrase, progress)

    @property
    def typesetter(self) -> "Typesetter | None":
        """Typst has no build for Windows on ARM."""
        from companion.host.computer.typst_typesetter import TypstTypesetter

        return TypstTypesetter() if find_spec("typst") else None

    @property
    def pictures(self) -> "PictureOpener":
        from companion.host.computer.pillow_picture_opener import PillowPictureOpener

        return PillowPictureOpener()


COMPUTER = Computer()
