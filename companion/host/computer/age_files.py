"""Encrypt and decrypt files in the age format, under a passphrase.

python-age streams. pyrage would hold the whole file in memory several times over.
"""

import io
from pathlib import Path
from typing import TYPE_CHECKING

import age

from companion.base.progress import Progress
from companion.host.interface import DamagedCiphertext, WrongPassphrase

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# scrypt takes 2^17 KiB of memory. age's own default, of twice that, is too much for a phone.
WORK_FACTOR = 17
_HIGHEST_WORK_FACTOR = 20  # that is opened


class _WatchedFile(io.FileIO):
    """A file that reports how much of it has been read."""

    def __init__(self, path: Path, doing: str, progress: Progress) -> None:
        super().__init__(path)
        self._size, self._doing, self._progress = path.stat().st_size or 1, doing, progress

    def readinto(self, buffer: "WriteableBuffer", /) -> int | None:
        self._progress(self._doing, self.tell() / self._size)
        return super().readinto(buffer)


def encrypt(source: Path, target: Path, passphrase: str, progress: Progress) -> None:
    watched = _WatchedFile(source, "Locking the backup", progress)
    with io.BufferedReader(watched, 2**20) as plain, target.open("wb") as locked:
        age.encrypt_file(plain, locked, [age.ScryptRecipient(passphrase, WORK_FACTOR)])


def decrypt(source: Path, target: Path, passphrase: str, progress: Progress) -> None:
    watched = _WatchedFile(source, "Unlocking the backup", progress)
    with io.BufferedReader(watched, 2**20) as locked, target.open("wb") as plain:
        try:
            age.decrypt_file(locked, plain, [age.ScryptIdentity(passphrase, _HIGHEST_WORK_FACTOR)])
        except age.NoIdentityMatchError as error:
            raise WrongPassphrase from error
        except ValueError as error:
            raise DamagedCiphertext from error
