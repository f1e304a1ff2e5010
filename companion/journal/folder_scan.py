"""List the Markdown files of a journals folder, and notice when they change."""

import os
import re
import zlib
from contextlib import suppress
from pathlib import Path

from companion.base import paths
from companion.base.change_time import change_time

TAG = 4  # the digits that end a game's id, and begin the id of each of its entries
_FOLDERS_WITHOUT_PAGES = ("example", "exports", "glyphs")
_GAME = re.compile(r"games/[^/]+-[0-9a-f]{4}")


def stamp(status: os.stat_result, path: str = "") -> str:
    """A text that changes whenever a file does, even under a tool that keeps the file's date.

    On Windows that last part needs the `path`.
    """
    changed = (path and change_time(path)) or status.st_ctime_ns
    return f"{status.st_size} {status.st_mtime_ns} {changed}"


def stamp_of(path: Path | str) -> str:
    """The stamp of a file or folder, or the empty text if it is gone."""
    try:
        return stamp(os.stat(path), str(path))  # noqa: PTH116
    except OSError:
        return ""


def modified(path: Path) -> float:
    """When a file was last written, or 0 if it is gone."""
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def native_name(name: str) -> str:
    """A new file's name, in UTF-8 on the disk even if the locale lacks its letters."""
    return os.fsdecode(name.encode())


def cache_file(root: Path, suffix: str) -> Path:
    """Where something learned about this folder is cached."""
    name = f"{zlib.crc32(os.fsencode(root.resolve())):08x}"
    return paths.cache_dir() / "journals" / f"{name}{suffix}"


def walk(root: Path) -> tuple[dict[str, str], dict[str, str]]:
    """Each Markdown file and each folder looked in, by its name from the root, with its stamp.

    A linked folder is read too, once, unless it holds the journals folder itself.
    """
    pages: dict[str, str] = {}
    folders: dict[str, str] = {}
    waiting, links = [""], list[str]()
    seen: set[Path] = set()
    while waiting or links:
        prefix = waiting.pop() if waiting else links.pop()
        folders[prefix] = stamp_of(root / prefix)
        with suppress(OSError, RuntimeError):
            if (real := (root / prefix).resolve()) in seen:
                continue
            seen.update(
                (real,)
                if prefix
                else (real, *real.parents, *(real / n for n in _FOLDERS_WITHOUT_PAGES))
            )
            with os.scandir(root / prefix) as listing:
                for item in (item for item in listing if not item.name.startswith(".")):
                    name = prefix + item.name
                    try:
                        if name.lower().endswith((".md", ".markdown")) and item.is_file():
                            pages[name] = stamp(item.stat(), item.path)
                        elif name in _FOLDERS_WITHOUT_PAGES or _GAME.fullmatch(name):
                            continue
                        elif item.is_symlink():
                            links.append(f"{name}/")
                        elif item.is_dir():
                            waiting.append(f"{name}/")
                    except OSError:
                        continue  # gone since the folder was listed
    return pages, folders


def is_page_name(name: str) -> bool:
    """Whether `walk` would list a file of this name, which is given from the root."""
    parts = name.split("/")
    apart = parts[0] in _FOLDERS_WITHOUT_PAGES or _GAME.fullmatch("/".join(parts[:2]))
    hidden = any(part.startswith(".") for part in parts)
    return name.lower().endswith((".md", ".markdown")) and not (apart or hidden)


def not_downloaded(page: Path) -> bool:
    """Whether iCloud has left a placeholder for a file that it keeps only in the cloud."""
    return os.path.lexists(page.with_name(f".{page.name}.icloud")) if page.name else False
