"""Keep what a restore replaces or removes, privately, outside the journals and for good."""

import os
import shutil
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO

from companion.base import paths
from companion.base.files import flush
from companion.base.limits import STORED_LIMIT
from companion.journal import disk
from companion.journal.folder_scan import native_name
from companion.journal.merging.history import digest_of
from companion.journal.merging.ledger import OUTSIDE

AS_IT_WAS = "as-it-was"
FROM_THE_BACKUP = "from-the-backup"
_FOLDER_NAME = "restore-%Y-%m-%d-%H%M%S"


@dataclass(frozen=True)
class SetAsideFile:
    id: str
    time: datetime  # of the restore
    name: str  # that it had in the journals folder
    from_the_backup: bool  # or else it was on this device
    path: Path

    @property
    def is_text(self) -> bool:
        """Whether it can be shown as it is."""
        readable = self.path.suffix.lower() in (".md", ".markdown", ".txt", ".toml")
        return readable and self.path.stat().st_size <= STORED_LIMIT


def new_folder() -> Path:
    """A name for one restore's folder, which is made only if something is put in it."""
    return _shelf() / f"{datetime.now():{_FOLDER_NAME}}-{disk.random_id()}"


def keep(folder: Path, side: str, name: str, source: IO[bytes]) -> None:
    path = folder / side / native_name(name.removeprefix(OUTSIDE))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb", opener=partial(os.open, mode=0o600)) as target:
        shutil.copyfileobj(source, target)
        target.flush()
        flush(target.fileno())
    for each in path.parents[: len(path.relative_to(_shelf()).parts) + 1]:
        disk.flush_folder(each)


def listing() -> list[SetAsideFile]:
    """Every file that a restore has set aside, the latest restore's first."""
    found = []
    for folder in sorted(_shelf().glob("restore-*-*-*-*-*"), reverse=True):
        try:
            time = datetime.strptime(folder.name.rpartition("-")[0], _FOLDER_NAME)
        except ValueError:
            continue
        for side in (AS_IT_WAS, FROM_THE_BACKUP):
            for path in sorted(filter(Path.is_file, (folder / side).rglob("*"))):
                name = os.fsencode(path.relative_to(folder / side).as_posix())
                id = digest_of(folder.name, side, name.hex())
                shown = name.decode(errors="replace")
                found.append(SetAsideFile(id, time, shown, side == FROM_THE_BACKUP, path))
    return found


def _shelf() -> Path:
    return paths.data_dir() / "set-aside"
