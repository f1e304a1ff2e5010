"""Temporary folders and files, which may hold a player's words, and so must not outlive a crash.

Each folder is locked for as long as its process lives. `sweep` removes those whose lock is free,
along with the half-written files that they name.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from companion.base import paths
from companion.base.files import write_whole

_PART = "part.txt"  # beside a folder: the path of a file that is being written elsewhere


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """An empty folder that only this user can read."""
    from filelock import FileLock

    sweep()
    _temporary_root().mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = _temporary_root() / os.urandom(8).hex()
    lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
    with lock:
        try:
            folder.mkdir()
            yield folder
        finally:
            _remove(folder)
    if not folder.exists():  # else it is left for a sweep: Windows cannot delete an open file
        with suppress(OSError):
            Path(lock.lock_file).unlink()


@contextmanager
def part_file(beside: Path) -> Iterator[Path]:
    """A name in this folder for `write_whole` to write under, which a sweep will know of."""
    with temporary_folder() as folder:
        part = beside.absolute() / f".grimoire-{folder.name}.part"
        (folder / _PART).write_bytes(os.fsencode(part))
        yield part


def write_players_file(path: Path, data: bytes) -> None:
    """As `write_whole`, but what a crash leaves half written is swept away later."""
    with part_file(path.parent) as part:
        write_whole(path, data, part=part)


def sweep() -> None:
    """Remove what killed processes have left."""
    with suppress(OSError):
        for folder in filter(Path.is_dir, list(_temporary_root().iterdir())):
            _remove_if_abandoned(folder)


def _remove_if_abandoned(folder: Path) -> None:
    from filelock import FileLock

    lock = FileLock(folder.with_suffix(".lock"), timeout=0)
    with suppress(OSError):  # `Timeout` is one: its process is alive
        with lock:
            _remove(folder)
        Path(lock.lock_file).unlink()


def _remove(folder: Path) -> None:
    import shutil

    with suppress(OSError, ValueError):
        part = Path(os.fsdecode((folder / _PART).read_bytes()))
        if part.name == f".grimoire-{folder.name}.part":
            part.unlink()
    shutil.rmtree(folder, ignore_errors=True)


def _temporary_root() -> Path:
    return paths.cache_dir() / "temporary"
