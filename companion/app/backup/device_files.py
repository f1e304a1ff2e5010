"""List what a backup takes from this device: a journals folder, its drafts, and the shelf.

Of the data folder only `KEPT_OUTSIDE` is looked in, so settings, the muse's key and the secrets of
paired phones are never among it.
"""

import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from companion.base import paths
from companion.base.settings import settings_file
from companion.journal.folder_scan import native_name
from companion.journal.merging.journal_copy import game_of_log
from companion.journal.merging.ledger import OUTSIDE

_DRAFTS = ("drafts", "drawing-drafts")  # each has a folder for each game
KEPT_OUTSIDE = (*_DRAFTS, "books", "packs")

# Books that can be made again, earlier backups, and half-written files. Among the drafts, the
# copies of entries that are already on a page, and the note of where their folder is.
_NOT_CARRIED = re.compile(
    r"exports(/.*)?|(.*/)?grimoire-journals-[\d-]+\.zip(\.age)?|.*[0-9a-f]{12}\.part"
    rf"|{re.escape(OUTSIDE)}drafts/[^/]+/(home|(older|conflicts)(/.*)?|.*\.saved)"
)
# A link could lead anywhere, so only what a journal can show is taken through one.
_THROUGH_A_LINK = re.compile(r"(?i)games/.*|.*\.(md|markdown|svg|png|jpe?g|gif|webp)")
_PLACEHOLDER = re.compile(r"\.(.+)\.icloud")


def is_carried(name: str) -> bool:
    """Whether a file of this name belongs in a backup."""
    parts = name.removeprefix(OUTSIDE).split("/")
    if name.startswith(OUTSIDE) and parts[0] not in KEPT_OUTSIDE:
        return False
    return not (any(part.startswith(".") for part in parts) or _NOT_CARRIED.fullmatch(name))


def portable(name: str) -> str:
    """A name as every system spells it: macOS may give its accents apart from their letters."""
    return unicodedata.normalize("NFC", name)


class DeviceFiles:
    """The files as they were when listed. `more_games` are others whose drafts are wanted."""

    def __init__(self, root: Path, more_games: Iterable[str] = ()) -> None:
        self.root = root
        self.sizes: dict[str, int] = {}
        self.unread: dict[str, str] = {}  # files and folders that cannot be read, and why
        self.passed_over: list[str] = []  # other kinds of file, that a link leads to
        self._paths: dict[str, Path] = {}
        private = (paths.config_dir(), paths.data_dir(), paths.cache_dir(), settings_file())
        self._seen = {_real(path) for path in private} | {*_real(root).parents}
        self._seen.discard(_real(root))
        self._list(root, "")
        games = sorted({*filter(None, map(game_of_log, self.sizes)), *more_games})
        outside = [*(f"{kind}/{game}" for kind in _DRAFTS for game in games), "books", "packs"]
        for name in outside:
            self._list(self.path(OUTSIDE + name), f"{OUTSIDE}{name}/")

    def open(self, name: str) -> IO[bytes]:
        return self._paths[name].open("rb")

    def path(self, name: str) -> Path:
        """Where a file or folder of this name is, or would be."""
        if name in self._paths:
            return self._paths[name]
        folder, _, last = name.rpartition("/")
        if f"{folder}/" == OUTSIDE:
            return paths.data_dir() / last
        return (self.path(folder) if folder else self.root) / native_name(last)

    def _list(self, top: Path, prefix: str) -> None:
        """List a folder. Links come last, so that a file goes by its own name if it has one."""
        waiting, links = [(top, prefix, False)], list[tuple[Path, str, bool]]()
        while waiting or links:
            folder, prefix, linked = waiting.pop() if waiting else links.pop(0)
            if _real(folder) in self._seen or not os.path.lexists(folder):
                continue
            self._seen.add(_real(folder))
            try:
                with os.scandir(folder) as listing:
                    items = sorted(listing, key=lambda item: item.name)
            except OSError as error:
                self.unread[prefix.rstrip("/")] = error.strerror or ""
                continue
            for item in items:
                name = self._name_of(item, prefix)
                if placeholder := _PLACEHOLDER.fullmatch(item.name):
                    self.unread[prefix + portable(placeholder[1])] = "it is kept only in iCloud"
                elif not is_carried(name):
                    continue
                elif os.path.isdir(item):  # noqa: PTH112 (it does not raise)
                    self._paths[name] = Path(item)
                    queue = links if item.is_symlink() else waiting
                    queue.append((Path(item), f"{name}/", linked or item.is_symlink()))
                else:
                    self._add_file(item, name, linked or item.is_symlink())

    def _name_of(self, item: "os.DirEntry[str]", prefix: str) -> str:
        name = prefix + portable(os.fsencode(item.name).decode(errors="replace"))
        while name in self._paths:  # two names that differ only in their bytes
            name = f"{prefix}_{name.removeprefix(prefix)}"
        return name

    def _add_file(self, item: "os.DirEntry[str]", name: str, linked: bool) -> None:
        try:
            size = item.stat().st_size
            if not item.is_file() or (item.name == "settings.toml" and _real(item) in self._seen):
                return
            if linked and not _THROUGH_A_LINK.fullmatch(name):
                self.passed_over.append(name)
                return
            Path(item).open("rb").close()
        except OSError as error:
            gone = item.is_symlink() and isinstance(error, FileNotFoundError)
            self.unread[name] = "it is a link that leads nowhere" if gone else error.strerror or ""
            return
        self.sizes[name], self._paths[name] = size, Path(item)


def _real(path: "Path | os.DirEntry[str]") -> Path:
    return Path(os.path.realpath(path))
