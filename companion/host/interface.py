"""All that differs between a computer and a browser by itself. `Library` is given a `Host`."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol, TypeVar

from companion.base.progress import Progress
from companion.host.embedder import HostedEmbedder
from companion.host.picture_opener import PictureOpener
from companion.host.requester import Requester
from companion.host.typesetter import Typesetter

T = TypeVar("T")


class WrongPassphrase(Exception):
    """The passphrase is not the one that a file was encrypted with."""


class DamagedCiphertext(Exception):
    """An encrypted file cannot be opened with any passphrase."""


class Host(Protocol):
    # Threads and processes. A host that has none does the work at once, where it is called.

    def start(self, work: Callable[[], None]) -> None:
        """Begin work on which somebody will look in. It does not keep the program from ending."""

    def prepare(self, work: Callable[[], None]) -> None:
        """Begin work that only saves time later. A host with no threads leaves it undone."""

    async def run_blocking(self, work: Callable[[], T]) -> T:
        """Do work that may block, while other requests are answered."""

    def in_process(self, work: Callable[..., Any], progress: Progress | None = None) -> Any:
        """Do work that would hold the interpreter, or keep much memory, and give its result.

        `work` must be picklable, as the host itself must be. If a `progress` is given, the work is
        given one too, by that name.
        """

    def show_progress(self, doing: str, done: float) -> None:
        """Tell the player how far begun work has got, if nobody can look in on it meanwhile."""

    # Saves

    def locked(self, game: str) -> AbstractContextManager[None]:
        """Keep the player's other sessions from saving this game. Raises `UserError` if one is."""

    def make_durable(self) -> None:
        """Make all that has been written outlast a crash. It follows each save and draft."""

    # Backups. Both stream, from one file to a new one, in the age format.

    def encrypt(self, source: Path, target: Path, passphrase: str, progress: Progress) -> None:
        """Write a file that only this passphrase opens."""

    def decrypt(self, source: Path, target: Path, passphrase: str, progress: Progress) -> None:
        """Raises `WrongPassphrase`, or `DamagedCiphertext` if it is cut short or altered."""

    # Books, pictures and models

    @property
    def typesetter(self) -> Typesetter | None:
        """None where no PDF can be made."""

    @property
    def pictures(self) -> PictureOpener: ...

    @property
    def runs_models(self) -> bool:
        """Whether the muse may download models, and run them with Python's libraries."""

    @property
    def embedder(self) -> HostedEmbedder | None:
        """The small model, where the muse cannot run it but the host can."""

    @property
    def requester(self) -> Requester | None:
        """The way to a muse's server, where Python has no sockets."""
