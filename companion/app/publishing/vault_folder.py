"""Write a vault's files. A note that the player has changed since is never replaced or removed.

A record in the vault says what each of our files may hold. It is written before the files too, so
that an export which is cut short leaves none that could pass for the player's own.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from companion.base import paths
from companion.base.files import write_whole
from companion.base.temporary import part_file
from companion.journal import disk
from companion.journal.pages import page_parser

RECORD = ".grimoire-vault.json"
_OLD_PART = re.compile(r".*[0-9a-f]{12}\.part")  # as release 1.1 left one, if it was killed

VaultRecord = dict[str, list[str]]  # for each file, the digests of what we may have left in it


def is_vault(path: Path) -> bool:
    return (path / RECORD).is_file()


def write_vault(folder: Path, files: Mapping[str, bytes]) -> tuple[str, ...]:
    """Write a vault's files, and return any warnings.

    Our old notes are removed, since one may hold what has become private.
    """
    before = _read_record(folder)
    moved = _set_aside_unrecorded(folder, before, files)
    new = {name: _digest(data) for name, data in files.items()}
    names = [name for name in {**before, **new} if _is_inside(folder / name, folder)]
    during = {name: [*before.get(name, ()), *filter(None, [new.get(name)])] for name in names}
    after: VaultRecord = {}
    changed = []
    with part_file(folder) as part:
        write_whole(folder / RECORD, json.dumps(during, indent=0).encode(), part=part)
        for name in names:
            path = folder / name
            there = _digest(path.read_bytes()) if path.is_file() else ""
            if there and there not in during[name]:
                changed.append(name)
                after[name] = during[name][:1]
            elif name in files:
                after[name] = [new[name]]
                if there != new[name]:
                    write_whole(path, files[name], part=part)
            elif there:
                path.unlink()
        write_whole(folder / RECORD, json.dumps(after, indent=0).encode(), part=part)
    if not changed:
        return moved
    return (
        *moved,
        f"You have changed {', '.join(changed)}, so that is left as it was, with anything that "
        "you have made private since. Move it out of the vault to get it anew.",
    )


def _set_aside_unrecorded(
    folder: Path, record: VaultRecord, files: Mapping[str, bytes]
) -> tuple[str, ...]:
    """Move out the exported notes that the record does not list, and return any warning.

    Release 1.1 wrote its record last, so it left such notes if it was killed. They may hold private
    text, and may have been changed by the player.
    """
    aside, moved = paths.data_dir() / "set-aside" / f"{folder.name}-{disk.random_id()}", False
    for path in [path for path in folder.rglob("*") if path.is_file()]:
        name = path.relative_to(folder).as_posix()
        expected = name in files or name in record or not record
        if record.get(name) or not _is_inside(path, folder):
            continue
        if _OLD_PART.fullmatch(path.name):
            path.unlink()
            continue
        data = path.read_bytes() if expected and path.suffix == ".md" else b""
        if data != files.get(name) and page_parser.is_export(data.decode(errors="replace")):
            write_whole(aside / name, data, private=True)
            path.unlink()
            moved = True
    return (f"Notes left by an export that was cut short are now in {aside}.",) if moved else ()


def _is_inside(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _read_record(folder: Path) -> VaultRecord:
    """The vault's record; empty if it cannot be read. Release 1.1 kept one digest for each file."""
    with suppress(OSError, ValueError):
        if isinstance(found := json.loads((folder / RECORD).read_bytes()), dict):
            listed = {
                name: each if isinstance(each, list) else [each] for name, each in found.items()
            }
            return {n: list(filter(None, each)) for n, each in listed.items() if "\0" not in n}
    return {}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]
