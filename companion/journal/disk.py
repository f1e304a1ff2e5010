"""Append to files durably, and name this machine."""

import errno
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import flush, write_whole
from companion.base.messages import joined, remedy

_MACHINE_ID_LOCK = threading.Lock()


def flush_folder(folder: Path) -> None:
    """Make a new name in this folder last, on the systems that can."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            flush(handle)
        finally:
            os.close(handle)


@contextmanager
def appended(path: Path, data: bytes) -> Iterator[None]:
    """Add to a file and flush it to disk. If that or the body fails, take the addition back."""
    new = not path.exists()
    flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)
    handle = os.open(path, flags, 0o666)
    start = os.fstat(handle).st_size
    try:
        try:
            done = 0
            while done < len(data):
                done += os.write(handle, data[done:])
            flush(handle)
        finally:
            os.close(handle)
        if new:
            flush_folder(path.parent)
        yield
    except (OSError, UserError):
        with suppress(OSError):
            # Only ever our own bytes: if anything else has written since, all of it stays.
            if data.startswith(path.read_bytes()[start:]) and path.stat().st_size >= start:
                os.truncate(path, start)
                if new and not start:
                    path.unlink()
        raise


def append(path: Path, data: bytes) -> None:
    """Add all of this to a file, or none of it."""
    with appended(path, data):
        pass


def write_failure_message(error: OSError, place: Path) -> str:
    """Why writing failed and what to do about it, as sentences for the player."""
    where = error.filename or place
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"The disk that holds {where} is full. Free some space and try again."
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return f"{where} is read-only or held by another program. Make it writable and try again."
    if error.errno in (errno.ENOENT, errno.ENOTDIR):
        return joined(f"{where} has been moved or renamed.", remedy("folder-moved"))
    return f"{where} cannot be written ({error.strerror}). Check the disk and try again."


def machine_id() -> str:
    """A random name for this machine, made once. It names the only log that it writes."""
    path = paths.data_dir() / "machine"
    with _MACHINE_ID_LOCK:
        with suppress(FileNotFoundError):
            name = path.read_bytes().decode("ascii", "replace").strip()
            if re.fullmatch("[0-9a-f]{8}", name):
                return name
        name = random_id()
        write_whole(path, f"{name}\n".encode())
        return name


def random_id() -> str:
    """Eight random hexadecimal digits."""
    return os.urandom(4).hex()
