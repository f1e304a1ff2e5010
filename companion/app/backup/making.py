"""Make a backup, and read it back before calling it ready.

No game is locked meanwhile. The ledger is worked out from what was read back, so it describes the
zip exactly, whatever was written while the zip was being made.
"""

import hashlib
import os
import re
import zipfile
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from companion.app.backup import archive, status
from companion.app.backup.device_files import DeviceFiles
from companion.app.backup.reports import BackupContents, BackupReport, contents_of, wording_digests
from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import flush, put_in_place
from companion.base.messages import remedy
from companion.base.progress import Progress
from companion.base.temporary import part_file, temporary_folder
from companion.host.interface import DamagedCiphertext, Host, WrongPassphrase
from companion.journal import disk
from companion.journal.merging import ledger
from companion.journal.merging.journal_copy import JournalCopy, game_of_log, weight
from companion.journal.merging.ledger import OUTSIDE, Ledger
from companion.journal.pages.escaping import storable

LOCK = "backups"  # held by one backup or restore at a time, as a game's is by one save
_PACKED_ALREADY = re.compile(r"(?i)\.(png|jpe?g|gif|webp|heic|zip|epub|pdf|mp[34]|m4a|mov)$")


class _Written(NamedTuple):
    """What was learned by reading a new zip back."""

    contents: BackupContents
    digests: frozenset[str]
    ledger: Ledger
    warnings: tuple[str, ...]


def back_up(
    host: Host,
    root: Path,
    path: Path | None = None,
    passphrase: str = "",
    *,
    replace: bool = False,
    delivered: bool = True,
    progress: Progress | None = None,
) -> BackupReport:
    """Write a backup to a file, or into a folder.

    Unless it is `delivered`, its words count as in no backup until `status.note_backed_up`.
    """
    target = _target(root, path, encrypted=bool(passphrase), replace=replace)
    told = progress or (lambda *_: None)
    try:
        with host.locked(LOCK), part_file(target.parent) as part:
            os.close(os.open(part, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
            if passphrase:
                with temporary_folder() as folder:
                    written = _write_zip(root, folder / "zip", told)
                    _encrypt(host, folder / "zip", part, storable(passphrase), told)
            else:
                written = _write_zip(root, part, told)
            with part.open("rb+") as file:
                flush(file.fileno())
            # First, or a killed backup would leave a file whose wordings this device never saw.
            with suppress(OSError):  # a folder that is read-only is still backed up
                ledger.save(root, written.ledger)
            put_in_place(part, target)
            disk.flush_folder(target.parent)
    except OSError as error:
        raise UserError(
            f"The backup cannot be made in {target.parent} ({error.strerror}). Check that the "
            "folder can be written to, and that the disk has room."
        ) from error
    size = target.stat().st_size
    report = BackupReport(
        target, size, bool(passphrase), written.contents, written.warnings, written.digests
    )
    if delivered:
        status.note_backed_up(root, report.digests)
    host.make_durable()
    return report


def _target(root: Path, path: Path | None, *, encrypted: bool, replace: bool) -> Path:
    """The file to write. By default it is in the working folder, or else beside the journals."""
    journals = root.resolve()
    if path is None:
        path = journals.parent if Path.cwd().is_relative_to(journals) else Path.cwd()
    path = paths.expanded(path).absolute()
    if os.path.isdir(path):  # noqa: PTH112 (it does not raise)
        suffix = ".zip.age" if encrypted else ".zip"
        numbers = (f"-{number}" if number > 1 else "" for number in count(1))
        names = (path / f"grimoire-journals-{date.today()}{each}{suffix}" for each in numbers)
        path = next(each for each in names if not os.path.lexists(each))
    if not os.path.isdir(path.parent):  # noqa: PTH112
        raise UserError(f"There is no folder {path.parent}.", remedy("name-export"))
    if (real := path.resolve()).is_relative_to(journals) and real.parent != journals / "exports":
        raise UserError(
            f"{path} is inside the journals folder, and would be lost with it.",
            remedy("name-export"),
        )
    if os.path.lexists(path) and not os.path.isfile(path):  # noqa: PTH113
        raise UserError(f"{path} is not a plain file.", remedy("name-export"))
    if os.path.lexists(path) and not replace:
        raise UserError(f"{path} is there already.", remedy("replace-export"))
    return real if path.is_symlink() else path


def _write_zip(root: Path, path: Path, progress: Progress) -> _Written:
    files, checksums = _pack(root, path, progress)
    known = ledger.read(root)
    complete = not known.names_any_under(files.unread)
    try:
        _append(path, archive.MANIFEST, archive.manifest(len(checksums), complete=complete))
        with archive.opened(path) as written:
            copy = JournalCopy(written, "Checking the backup", progress)
            contents, digests = contents_of(copy), wording_digests(copy)
        seen = known.seen_as(copy.digests, complete=complete)
        _append(path, archive.name_in_zip(ledger.own_name()), seen.encode())
        with archive.opened(path) as written:
            whole = written.sizes.keys() == checksums.keys() and written.ledger == seen
    except UserError as error:
        raise _not_as_written() from error
    if not whole or copy.checksums != checksums:
        raise _not_as_written()
    return _Written(contents, digests, seen, _warnings(files, known, seen))


def _append(path: Path, name: str, data: bytes) -> None:
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr(name, data)


def _pack(root: Path, path: Path, progress: Progress) -> tuple[DeviceFiles, dict[str, str]]:
    """Write the files to a zip, and give the listing and the SHA-256 of each.

    Logs go first, and then the folder is listed again: a save reaches its log before its page, and
    an entry that the zip's log knows of must be on the zip's pages.
    """
    files, checksums = DeviceFiles(root), dict[str, str]()
    if all(name.startswith(OUTSIDE) for name in files.sizes):
        why = files.unread.get("")
        raise UserError(
            f"{root} cannot be read ({why}). Check its name and permissions."
            if why
            else f"There is nothing to back up in {root}. Check that it is your journals folder."
        )
    if sum(files.sizes.values()) > archive.SIZE_LIMIT or len(files.sizes) > archive.FILE_LIMIT:
        raise UserError(
            f"{root} holds over {archive.SIZE_LIMIT // 10**9} GB or {archive.FILE_LIMIT:,} files, "
            "which is the limit for a backup. Move out what is no part of the journals."
        )
    done, total = 0, sum(map(weight, files.sizes.values()))
    with zipfile.ZipFile(path, "w") as zipped:
        for logs in (True, False):
            files = files if logs else DeviceFiles(root)
            for name in sorted(name for name in files.sizes if bool(game_of_log(name)) == logs):
                progress("Gathering the pages", min(done / total, 1))
                done += weight(files.sizes[name])
                try:
                    checksums[name] = _add(zipped, files, name)
                except FileNotFoundError:  # as a draft is, once its entry is saved
                    if not name.startswith(OUTSIDE):
                        files.unread[name] = "it was moved while the backup was being made"
    return files, checksums


def _add(zipped: zipfile.ZipFile, files: DeviceFiles, name: str) -> str:
    member = zipfile.ZipInfo.from_file(
        files.path(name), archive.name_in_zip(name), strict_timestamps=False
    )
    packed = _PACKED_ALREADY.search(name)
    member.compress_type = zipfile.ZIP_STORED if packed else zipfile.ZIP_DEFLATED
    checksum = hashlib.sha256()
    with files.open(name) as source, zipped.open(member, "w") as target:
        for chunk in iter(partial(source.read, 2**18), b""):
            checksum.update(chunk)
            target.write(chunk)
    return checksum.hexdigest()


def _encrypt(host: Host, zipped: Path, target: Path, passphrase: str, progress: Progress) -> None:
    """Encrypt a zip, and see that the passphrase gives it back. The zip is used up."""
    checksum = _checksum(zipped)
    host.encrypt(zipped, target, passphrase, progress)
    try:
        host.decrypt(target, zipped, passphrase, lambda _, done: progress("Trying the lock", done))
    except (WrongPassphrase, DamagedCiphertext) as error:
        raise _not_as_written() from error
    if _checksum(zipped) != checksum:
        raise _not_as_written()


def _checksum(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _not_as_written() -> UserError:
    return UserError(
        "The backup did not read back as it was written, so it is not kept. Try another disk."
    )


def _warnings(files: DeviceFiles, before: Ledger, after: Ledger) -> tuple[str, ...]:
    told = [
        f"{name.removeprefix(OUTSIDE)} is left out, since it cannot be read ({why})."
        for name, why in sorted(files.unread.items())
    ]
    if len(told) > 6:
        told[5:] = [f"So are {len(told) - 5} more."]
    if files.passed_over:
        more = f" and {len(files.passed_over) - 1} more" if files.passed_over[1:] else ""
        told.append(
            f"Only pages and pictures are taken through a link: not {files.passed_over[0]}{more}."
        )
    stood = (key for key, each in before.histories.items() if ":" not in key and not each.gone)
    if gone := sum(after.histories[key].gone for key in stood):
        many = "An entry is" if gone == 1 else f"{gone:,} entries are"
        told.append(
            f"{many} gone from the pages since the last backup or restore. If that was not meant, "
            "keep an earlier backup too."
        )
    return tuple(told)
