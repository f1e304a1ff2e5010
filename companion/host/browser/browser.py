"""The `Host` that a browser is."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, TypeVar

from companion.base.progress import Progress
from companion.host.browser.canvas_picture_opener import CanvasPictureOpener
from companion.host.browser.fetch_requester import FetchRequester
from companion.host.browser.rare_fonts import RareFonts
from companion.host.browser.tasks import TaskFailed, Tasks
from companion.host.browser.wanted_files import WantedFiles
from companion.host.browser.wasm_embedder import WasmEmbedder
from companion.host.browser.wasm_typesetter import WasmTypesetter
from companion.host.interface import DamagedCiphertext, WrongPassphrase

T = TypeVar("T")


class Browser:
    runs_models = False

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        wanted = WantedFiles(tasks)
        self.typesetter = WasmTypesetter(tasks, RareFonts(tasks, wanted))
        self.embedder = WasmEmbedder(tasks, wanted)
        self.requester = FetchRequester(tasks)
        self.pictures = CanvasPictureOpener(tasks)

    def start(self, work: Callable[[], None]) -> None:
        work()

    def prepare(self, work: Callable[[], None]) -> None:
        pass

    async def run_blocking(self, work: Callable[[], T]) -> T:
        return work()

    def in_process(self, work: Callable[..., Any], progress: Progress | None = None) -> Any:
        return work(progress=progress) if progress else work()

    def show_progress(self, doing: str, done: float) -> None:
        self._tasks.show_progress(doing, done)

    def locked(self, game: str) -> AbstractContextManager[None]:
        """One worker owns all the journals, and it answers one request at a time."""
        return nullcontext()

    def make_durable(self) -> None:
        """The worker stores all that a request wrote, in one transaction, before it answers."""

    def encrypt(self, source: Path, target: Path, passphrase: str, progress: Progress) -> None:
        target.write_bytes(self._tasks.run("encrypt", passphrase, source.read_bytes()))

    def decrypt(self, source: Path, target: Path, passphrase: str, progress: Progress) -> None:
        try:
            target.write_bytes(self._tasks.run("decrypt", passphrase, source.read_bytes()))
        except TaskFailed as error:
            raise (WrongPassphrase if str(error) == "passphrase" else DamagedCiphertext) from error
