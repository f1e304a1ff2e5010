"""Merge a backup into a journals folder, or say what that would do.

All of the backup is read and checked before anything changes. Each file is then replaced in one
step, and the ledger last, so a restore that is killed can be run again.
"""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from companion.app.backup import archive, set_aside, status
from companion.app.backup.archive import Archive
from companion.app.backup.device_files import DeviceFiles
from companion.app.backup.making import LOCK
from companion.app.backup.reports import RestoreReport, contents_of, wording_digests
from companion.base.errors import UserError
from companion.base.files import flush, put_in_place, write_whole
from companion.base.progress import Progress
from companion.base.temporary import part_file
from companion.host.interface import Host
from companion.journal import disk
from companion.journal.folder import Folder
from companion.journal.folder_scan import stamp_of
from companion.journal.merging import ledger
from companion.journal.merging.changes import FileChange
from companion.journal.merging.history import VersionHistory, of_unknown_age
from companion.journal.merging.journal_copy import JournalCopy, game_of_log, weight
from companion.journal.merging.ledger import OUTSIDE, any_under
from companion.journal.merging.merge_plan import plan_merge
from companion.journal.merging.verdicts import Judge


def preview(
    root: Path, zipped: Path, *, undelete: bool = False, progress: Progress | None = None
) -> RestoreReport:
    """What restoring a zip would do. It changes nothing."""
    with archive.opened(zipped) as backup, _worded_failures(root):
        return _Restore(root, backup, undelete, progress).report


def restore(
    host: Host,
    root: Path,
    zipped: Path,
    *,
    undelete: bool = False,
    progress: Progress | None = None,
) -> RestoreReport:
    with archive.opened(zipped) as backup, _worded_failures(root), host.locked(LOCK):
        return _Restore(root, backup, undelete, progress).apply(host)


@contextmanager
def _worded_failures(root: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        why = disk.write_failure_message(error, root)
        raise UserError(why, "Nothing is lost, and the restore can be run again.") from error


class _Restore:
    """Both copies as they were read, and the plan that follows from them."""

    def __init__(
        self, root: Path, backup: Archive, undelete: bool, progress: Progress | None
    ) -> None:
        self._root, self._backup, self._progress = root, backup, progress
        try:
            self._theirs = theirs = JournalCopy(backup, "Checking the backup", progress)
        except (OSError, ValueError) as error:  # its table of contents points outside it
            raise archive.damaged(backup.label) from error
        if theirs.newer_log:
            raise archive.newer(backup.label)
        self._files = files = DeviceFiles(root, theirs.logs)
        known = ledger.read(root)
        for name, why in files.unread.items():
            if not name or known.names_any_under([name]) or any_under(backup.sizes, [name]):
                raise UserError(
                    f"{files.path(name)} cannot be read ({why}), so nothing is restored. "
                    "Make it readable, or take it out of the journals folder."
                )
        self._stamps = {name: stamp_of(files.path(name)) for name in files.sizes}
        self._ours = ours = JournalCopy(files, "Reading your pages", progress)
        judge = Judge(
            ours,
            theirs,
            known.seen_as(ours.digests, complete=True),
            _histories(backup, theirs),
            dated=bool(backup.ledger.histories),
            undelete=undelete,
        )
        self._plan = plan_merge(judge)
        self.report = RestoreReport(
            contents_of(theirs), self._plan.counts, bool(self._plan.changes)
        )

    def apply(self, host: Host) -> RestoreReport:
        changes, aside = self._plan.changes, set_aside.new_folder()
        self._check_room()
        done, total = 0, sum(weight(self._size(change)) for change in changes)
        written: set[Path] = set()
        for change in changes:
            if self._progress:
                self._progress("Restoring", done / total)
            done += weight(self._size(change))
            if change.aside:
                with self._opened(change) as source:
                    set_aside.keep(aside, set_aside.FROM_THE_BACKUP, change.name, source)
                continue
            with ExitStack() as locks:
                for game in self._games_that_write(change.name):
                    locks.enter_context(host.locked(game))
                self._change(change, aside, written)
        for folder in {path.parent for path in written}:
            disk.flush_folder(folder)
        ledger.save(self._root, self._plan.ledger)
        status.note_restored(self._root, wording_digests(self._theirs))
        host.make_durable()
        return replace(
            self.report, forks=self._forks(), set_aside=aside if aside.exists() else None
        )

    def _change(self, change: FileChange, aside: Path, written: set[Path]) -> None:
        """Write or remove one file, after setting aside whatever it would displace."""
        path = self._files.path(change.name)
        expected, now = self._stamps.get(change.name, ""), stamp_of(path)
        if expected and now != expected:
            # Where capitals do not count, a page that only changed its case was written just now.
            if change.removes and any(str(each).lower() == str(path).lower() for each in written):
                return
            raise UserError(
                f"{path} was changed just now, so the restore has stopped. Nothing is lost. "
                "Run it again."
            )
        if now and (change.displaces or not expected):
            with path.open("rb") as old:
                set_aside.keep(aside, set_aside.AS_IT_WAS, change.name, old)
        if change.removes:
            path.unlink(missing_ok=True)
            with suppress(OSError):
                if game_of_log(change.name) or change.name.startswith(f"{OUTSIDE}packs/"):
                    path.parent.rmdir()
            return
        self._write(change, path)
        written.add(path)
        self._stamps[change.name] = stamp_of(path)

    def _write(self, change: FileChange, path: Path) -> None:
        private = change.name.startswith(OUTSIDE)
        if not path.parent.is_dir():
            path.parent.mkdir(mode=0o700 if private else 0o777, parents=True)
            if path.parent.parent == self._files.path(f"{OUTSIDE}drafts"):
                path.parent.parent.chmod(0o700)
                write_whole(path.parent / "home", os.fsencode(self._root), private=True)
        path = path.resolve()
        with part_file(path.parent) as part:
            with self._opened(change) as source, part.open("xb") as target:
                if private:
                    part.chmod(0o600)
                elif path.exists():
                    shutil.copymode(path, part)
                shutil.copyfileobj(source, target)
                target.flush()
                flush(target.fileno())
            # A note with no date in its name belongs to the night on which it was last changed.
            if change.copies and not path.exists():
                with suppress(OSError, OverflowError, ValueError):
                    os.utime(part, (self._backup.modified(change.copies[0]),) * 2)
            put_in_place(part, path)

    def _opened(self, change: FileChange) -> IO[bytes]:
        """What a file is to hold."""
        if len(change.copies) == 1:
            return self._backup.open(change.copies[0])
        lines = (line + b"\n" for name in change.copies for line in self._theirs.log_lines(name))
        return io.BytesIO(change.data or b"".join(lines))

    def _size(self, change: FileChange) -> int:
        return len(change.data or b"") + sum(self._backup.sizes[name] for name in change.copies)

    def _check_room(self) -> None:
        folder = next(each for each in (self._root, *self._root.parents) if each.exists())
        needed = sum(map(self._size, self._plan.changes))
        if needed > (free := shutil.disk_usage(folder).free):
            raise UserError(
                f"The restore needs {needed / 1e6:,.0f} MB, and the disk that holds {self._root} "
                f"has {free / 1e6:,.0f} MB free. Free some space and try again."
            )

    def _games_that_write(self, name: str) -> list[str]:
        """The games here that a session might be saving to this file."""
        page, logged = self._ours.pages.get(name), self._ours.logged
        games = (
            {logged[id].game for id in page.ids if id in logged} if page else {game_of_log(name)}
        )
        return sorted(games & self._ours.logs.keys())

    def _forks(self) -> tuple[str, ...]:
        folder, found = Folder(self._root), []
        for game in self._plan.counts.played:
            with suppress(UserError):
                name = self._files.path(f"games/{game}").name
                found += [name] if len(folder.log(name).heads) > 1 else []
        return tuple(found)


def _histories(backup: Archive, theirs: JournalCopy) -> dict[str, VersionHistory]:
    """The history of all that a backup holds, and of all that it knows to be deleted."""
    if not backup.ledger.histories:
        return {key: of_unknown_age(digest) for key, digest in theirs.digests.items()}
    seen = backup.ledger.seen_as(theirs.digests, complete=backup.complete).histories
    return {key: each for key, each in seen.items() if each.gone or key in theirs.digests}
