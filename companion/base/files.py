"""Read a player's text file, write a file whole or not at all, and make a name safe for one."""

import os
import re
import stat
import sys
import time
import unicodedata
from contextlib import suppress
from functools import partial
from pathlib import Path

from companion.base.encoding import decode
from companion.base.errors import UserError, cannot_read

_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def read_text(path: Path, limit: int) -> str:
    """A player's text file, refused before it is read if it is over `limit` bytes."""
    try:
        with path.open("rb") as file:  # a pipe or a device tells no size
            if path.stat().st_size <= limit and len(data := file.read(limit + 1)) <= limit:
                return decode(data)
        raise UserError(f"{path} is over the limit of {limit / 1e6:g} MB. Use a smaller file.")
    except OSError as error:
        raise cannot_read(path, error) from error


def flush(handle: int) -> None:
    """Put a file on the disk itself. On macOS `fsync` reaches only the drive's own cache."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # network and some other disks do not have it
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)


def write_whole(
    path: Path, data: bytes, *, private: bool = False, part: Path | None = None
) -> None:
    """Replace a file in one step, so that a crash leaves the old one or the new one.

    For a player's words in a folder that others may see, see `temporary.write_players_file`.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    part = part or path.with_name(f"{path.name[:40]}{os.urandom(6).hex()}.part")
    try:
        opener = partial(os.open, mode=0o600 if private else 0o666)
        with open(part, "xb", opener=opener) as file:
            if not private:
                with suppress(OSError):  # a file that was closed to others stays so
                    part.chmod(stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR)
            file.write(data)
            file.flush()
            flush(file.fileno())
        put_in_place(part, path)
    except BaseException:
        part.unlink(missing_ok=True)
        raise


def put_in_place(part: Path, path: Path) -> None:
    """Rename a finished file over another.

    Windows refuses for as long as a virus scanner or a sync tool has either open, so it is retried.
    """
    for pause in (0.02, 0.1, 0.4) if sys.platform == "win32" else ():
        with suppress(PermissionError):
            part.replace(path)
            return
        time.sleep(pause)
    part.replace(path)


def slug(name: str, fallback: str = "wizard") -> str:
    """A name as part of a file name that Windows, macOS and Linux all accept."""
    plain = unicodedata.normalize("NFC", name).lower()
    kept = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in plain)
    short = "-".join(kept.split())[:40].strip("-")
    return short if short and not _DEVICES.fullmatch(short) else fallback
