"""Read the members of a zip that may be damaged, or may understate their sizes."""

import zipfile
import zlib
from collections.abc import Iterable

# What `zipfile` raises for a damaged archive.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)
# And for a password or a bad offset. Other code raises these too, so guard only the reading.
UNREADABLE = (*DAMAGE, RuntimeError, ValueError)


def unpacked_size(members: Iterable[zipfile.ZipInfo]) -> int:
    """In bytes, as the archive states it."""
    return sum(member.file_size for member in members)


def unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """A member's bytes, in hardly more memory than its stated size.

    `ZipFile.read` would inflate up to a gigabyte before it found that size to be false.
    """
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
