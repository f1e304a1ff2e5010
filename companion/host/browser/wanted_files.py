"""The parts of the site that come only when they are wanted, and are then kept for use offline.

`pocket/wanted.py` makes them, and their index.
"""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

from companion.base import paths
from companion.base.progress import Progress
from companion.host.browser.tasks import TaskFailed, Tasks


class NotFetched(Exception):
    """The site cannot be reached, or the storage is full."""


class WantedFiles:
    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks

    @cached_property
    def _index(self) -> dict[str, dict[str, int]]:
        """For each part, the bytes that are sent for each of its files."""
        index: Any = json.loads(self._tasks.run("fetched", "wanted.json"))
        return dict(index)

    def paths(self, part: str) -> list[str]:
        return list(self._index[part])

    def size(self, part: str) -> int:
        return sum(self._index[part].values())

    def lacking(self, part: str) -> list[str]:
        return list(json.loads(self._tasks.run("lacking", self.paths(part))))

    def as_file(self, name: str, pieces: list[str]) -> Path:
        """Some kept files, end to end, where Python can open them. It is not stored again."""
        path = paths.cache_dir() / "temporary" / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"".join(self._tasks.run("fetched", each) for each in pieces))
        return path

    def keep(self, part: str, doing: str, progress: Progress) -> None:
        """Fetch those of its files that are not yet kept. Raises `NotFetched`."""
        sizes, lacking, total = self._index[part], self.lacking(part), self.size(part)
        for at, path in enumerate(lacking):
            left = sum(sizes[each] for each in lacking[at:])
            progress(f"{doing} ({max(total / 1e6, 1):.0f}\u00a0MB)", 1 - left / total)
            try:
                self._tasks.run("keep", path)
            except TaskFailed as error:
                raise NotFetched from error
