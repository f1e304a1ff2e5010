"""Write a vault's files. A note that the player has changed since is never replaced or removed."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from companion.base.files import write_whole

RECORD = ".grimoire-vault.json"  # what each file held when it was written


def is_vault(path: Path) -> bool:
    return (path / RECORD).is_file()


def write_vault(folder: Path, files: Mapping[str, bytes]) -> tuple[str, ...]:
    """Old notes go, since one may hold what has become private. Gives any warnings."""
    before, record, kept = _record(folder), {}, []
    for name in {**before, **files}:
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()):
            continue
        there = _digest(path.read_bytes()) if path.is_file() else ""
        new = _digest(files[name]) if name in files else ""
        if there and there not in (new, before.get(name)):
            kept.append(name)
            record[name] = before.get(name, "")
        elif new:
            record[name] = new
            if there != new:
                write_whole(path, files[name])
        elif there:
            path.unlink()
    write_whole(folder / RECORD, json.dumps(record, indent=0).encode())
    if not kept:
        return ()
    return (
        f"You have changed {', '.join(kept)}, so that is left as it was, with anything that you "
        "have made private since. Move it out of the vault to get it anew.",
    )


def _record(folder: Path) -> dict[str, str]:
    with suppress(OSError, ValueError):
        if isinstance(found := json.loads((folder / RECORD).read_bytes()), dict):
            return {name: str(digest) for name, digest in found.items() if "\0" not in name}
    return {}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]
