"""Remember what a game's muse has lately asked, so that it asks something else, in any process.

Only digests are kept, so the file holds no word of the player's.
"""

import contextlib
import hashlib
from pathlib import Path

from companion.base.files import write_whole

KEPT = 300


class Asked:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._digests: list[str] = []
        with contextlib.suppress(OSError):
            self._digests = file.read_text("ascii", errors="replace").split()[-KEPT:]

    def times(self, *what: str) -> int:
        return self._digests.count(_digest(what))

    def add(self, *what: str) -> None:
        self._digests = [*self._digests, _digest(what)][-KEPT:]

    def save(self) -> None:
        """If it cannot be saved, a question may come again, and no more."""
        with contextlib.suppress(OSError):
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(self._file, "\n".join(self._digests).encode())


def _digest(what: tuple[str, ...]) -> str:
    return hashlib.blake2b(ascii(what).encode(), digest_size=4).hexdigest()
