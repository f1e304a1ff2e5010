"""Stands in for filelock. Emscripten's `flock` always succeeds, and there is only one process."""

from pathlib import Path
from typing import Self

_held: set[str] = set()


class Timeout(TimeoutError):
    """The lock is held, and with one thread no waiting would free it."""


class FileLock:
    def __init__(self, path: Path | str, **_: object) -> None:
        self.lock_file = str(path)

    def __enter__(self) -> Self:
        if self.lock_file in _held:
            raise Timeout(self.lock_file)
        Path(self.lock_file).touch()
        _held.add(self.lock_file)
        return self

    def __exit__(self, *_: object) -> None:
        _held.remove(self.lock_file)
