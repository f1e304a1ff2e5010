"""Open the zip that a backup is, and refuse one that is not sound.

    journals/               the journals folder, with the ledger in it
    own/                    drafts, books and packs
    grimoire-backup.json    the format, and how many files there are

Release 1.1 made zips of `journals/` alone, and a player may zip a folder under any name.
"""

import json
import re
import stat
import sys
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from companion.app.backup.device_files import is_carried, portable
from companion.base import zips
from companion.base.errors import UserError, cannot_read
from companion.base.progress import Progress
from companion.base.temporary import temporary_folder
from companion.host.interface import DamagedCiphertext, Host, WrongPassphrase
from companion.journal.merging import ledger
from companion.journal.merging.ledger import OUTSIDE, Ledger
from companion.journal.pages.escaping import storable

FORMAT = 1
MANIFEST = "grimoire-backup.json"
SIZE_LIMIT = 8_000_000_000  # bytes, unpacked
FILE_LIMIT = 200_000

_JOURNALS, _OWN = "journals/", "own/"
_LEDGER_LIMIT = 100_000_000
_LOG = re.compile(r"(.*/|)games/[^/.][^/]*/[^/.][^/]*\.jsonl")
_LEADS_OUTSIDE = re.compile(r"^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.?([/\\]|$)|//")
_NOT_ON_WINDOWS = re.compile(r'[<>:"\\|?*\x00-\x1f]|[. ](?=/|$)')
_AGE = b"age-encryption.org/"
_AGE_WITH_PASSPHRASE = b"age-encryption.org/v1\n-> scrypt "
_AGE_AS_TEXT = b"-----BEGIN AGE ENCRYPTED FILE-----"


def name_in_zip(name: str) -> str:
    return _OWN + name.removeprefix(OUTSIDE) if name.startswith(OUTSIDE) else _JOURNALS + name


def manifest(files: int, *, complete: bool) -> bytes:
    """`complete` says that whatever the ledger knows of, and the zip lacks, was deleted."""
    return json.dumps({"format": FORMAT, "files": files, "complete": complete}).encode()


class Archive:
    """A zip's files, by the names that they have on a device. `label` names it to the player."""

    def __init__(self, zipped: zipfile.ZipFile, label: str) -> None:
        self._zip, self.label = zipped, label
        listed = zipped.infolist()
        self._check(listed)
        told = self._manifest()
        # Some Windows programs part folders with `\`. In our own zips it is a letter of a name.
        named = {
            portable(each.filename if told else each.filename.replace("\\", "/")): each
            for each in listed
        }
        top = _JOURNALS if told else self._journals_folder(list(named))
        self.complete = bool(told.get("complete"))
        self.ledger = Ledger()
        self._members: dict[str, zipfile.ZipInfo] = {}
        for inside, member in sorted(named.items()):
            if inside.startswith(top) and not inside.startswith(top + OUTSIDE):
                self._add(inside.removeprefix(top), member)
            elif told and inside.startswith(_OWN):
                self._add(OUTSIDE + inside.removeprefix(_OWN), member)
        self.sizes = {name: member.file_size for name, member in self._members.items()}
        # If the player has taken files out of the zip, nothing that it lacks was deleted.
        self.complete &= told.get("files") == len(self.sizes)

    def open(self, name: str) -> IO[bytes]:
        return self._zip.open(self._members[name])

    def modified(self, name: str) -> float:
        return time.mktime((*self._members[name].date_time, 0, 0, -1))

    def _add(self, name: str, member: zipfile.ZipInfo) -> None:
        if name.rpartition("/")[0] == ledger.FOLDER and name.endswith(".json"):
            if member.file_size <= _LEDGER_LIMIT:
                self.ledger.take_in(zips.unpack(self._zip, member), outside_too=True)
        elif name and not name.endswith("/") and is_carried(name):
            self._members[_NOT_ON_WINDOWS.sub("_", name) if sys.platform == "win32" else name] = (
                member
            )

    def _check(self, listed: list[zipfile.ZipInfo]) -> None:
        """Refuse, from the zip's table of contents alone, what no backup holds."""
        if len(listed) > FILE_LIMIT or zips.unpacked_size(listed) > SIZE_LIMIT:
            raise UserError(
                f"{self.label} unpacks to over {SIZE_LIMIT // 10**9} GB or {FILE_LIMIT:,} files, "
                "which is the limit for a backup. If it is yours, unzip it by hand."
            )
        seen: set[str] = set()
        for each in listed:
            if _LEADS_OUTSIDE.search(each.filename):
                fault = "a path that leads outside the journals folder"
            elif stat.S_ISLNK(each.external_attr >> 16):
                fault = "a link"
            elif each.filename in seen:
                fault = "two files of one name"
            elif each.flag_bits & 1:
                fault = "a file under another program's password"
            elif each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                fault = "a file that is packed in an unusual way"
            else:
                seen.add(each.filename)
                continue
            raise UserError(
                f"{self.label} holds {fault} ({each.filename[:80]}), so it is not restored. "
                "Make a new backup on the device that has the journals."
            )

    def _manifest(self) -> dict[str, object]:
        if MANIFEST not in self._zip.namelist():
            return {}
        try:
            with self._zip.open(MANIFEST) as file:
                told = dict(json.loads(file.read(100_000)))
            is_newer = told["format"] > FORMAT
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise damaged(self.label) from error
        if is_newer:
            raise newer(self.label)
        return told

    def _journals_folder(self, names: list[str]) -> str:
        """The outermost folder that has games in it."""
        if tops := [found[1] for found in map(_LOG.fullmatch, names) if found]:
            return min(tops, key=lambda top: (top.count("/"), top))
        raise UserError(
            f"{self.label} is a zip, but no backup of GRIMOIRE: it holds no game. Choose a file "
            "that the companion made as a backup."
        )


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    """A zip that is not encrypted. Damage that is met while it is open is worded for the player."""
    label = path.name
    if not _opening_of(path).startswith(b"PK"):
        raise UserError(f"{label} is not a backup. Choose a .zip or .age file that is one.")
    try:
        with zipfile.ZipFile(path) as zipped:
            yield Archive(zipped, label)
    except zips.DAMAGE as error:
        raise damaged(label) from error


def is_encrypted(path: Path) -> bool:
    """Whether a file needs a passphrase. Raises `UserError` for age files that take none."""
    opening = _opening_of(path)
    if opening.startswith(_AGE_WITH_PASSPHRASE):
        return True
    if opening.startswith((_AGE, _AGE_AS_TEXT)):
        raise UserError(
            f"{path.name} is encrypted with a key, or as text, and only a plain passphrase is "
            "understood here. Open it with the program that encrypted it, and restore the zip."
        )
    return False


@contextmanager
def unlocked(path: Path, passphrase: str, host: Host, progress: Progress | None) -> Iterator[Path]:
    """The file itself; or, if it is encrypted, a private copy of the zip in it, by its name."""
    if not is_encrypted(path):
        yield path
        return
    with temporary_folder() as folder:
        yield decrypted(path, folder, passphrase, host, progress)


def decrypted(
    path: Path, folder: Path, passphrase: str, host: Host, progress: Progress | None = None
) -> Path:
    """Decrypt a file into a folder, under its own name."""
    if not passphrase:
        raise UserError(f"{path.name} is encrypted. Give the passphrase that it was made with.")
    target = folder / path.name
    try:
        host.decrypt(path, target, storable(passphrase), progress or (lambda *_: None))
    except WrongPassphrase as error:
        raise UserError(
            f"That passphrase does not open {path.name}. Check its capitals and spaces."
        ) from error
    except DamagedCiphertext as error:
        raise damaged(path.name) from error
    except OSError as error:
        raise UserError(
            f"{path.name} cannot be unlocked in {folder} ({error.strerror}). Free some space there."
        ) from error
    return target


def damaged(label: str) -> UserError:
    return UserError(f"{label} is cut short or damaged. Copy it again, or use another backup.")


def newer(label: str) -> UserError:
    return UserError(f"{label} was made by a newer version of grimoire. Upgrade to restore it.")


def _opening_of(path: Path) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise UserError(f"{path} is not a file. Name the .zip or .age file of a backup.")
        with path.open("rb") as file:
            return file.read(64)
    except OSError as error:
        raise cannot_read(path, error) from error
