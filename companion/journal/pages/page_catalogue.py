"""Keep track of which games have entries on each page of a journals folder.

An entry's id begins with its game's tag, so a page says whose it is wherever it is moved.
What was learned of each file is cached outside the folder, and can be deleted at any time.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from companion.base.encoding import decode, encoding_of, is_valid
from companion.base.errors import UserError
from companion.base.files import write_whole
from companion.base.progress import Progress
from companion.journal.folder_scan import TAG, cache_file, stamp_of, walk
from companion.journal.pages import page_parser


class _PageFacts(NamedTuple):
    """What was learned of one file."""

    stamp: str = ""  # changes whenever the file does
    tags: str = ""  # of the games that have entries in it, with spaces between
    doubtful_encoding: str = ""  # what it was read as, unless that was sound Unicode


class Catalogue:
    """Finds a game's pages, without reading those that have not changed."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._known: dict[str, _PageFacts] | None = None  # by the file's name
        self._folders: dict[str, str] = {}
        self._by_tag: dict[str, list[str]] = {}
        self.unread: dict[str, str] = {}  # name: why not

    def pages(self, tag: str) -> list[str]:
        """The pages that held this game's entries when last looked at."""
        return self._by_tag.get(tag, [])

    def tags(self, name: str) -> list[str] | None:
        """The tags of the games that have entries on a page, or None if there is no such page."""
        known = (self._known or {}).get(name)
        return known.tags.split() if known else None

    def doubtful_encodings(self) -> dict[str, str]:
        """The pages that were not read as sound Unicode, each with the codec that was used."""
        known = (self._known or {}).items()
        return {name: page.doubtful_encoding for name, page in known if page.doubtful_encoding}

    def unmarked(self, names: Mapping[str, object]) -> set[str]:
        """Those of these pages that are there, and hold no entry's marker."""
        return names.keys() & self._by_tag.get("", ())

    def all_tags(self) -> list[str]:
        """The tag of every game that has an entry in the folder."""
        return list(filter(None, self._by_tag))

    def refresh(self, *, thoroughly: bool = False, progress: Progress | None = None) -> None:
        """Catch up with the folder, and read the files that have changed.

        Unless told to do so `thoroughly`, it does nothing while no file has come or gone.
        """
        unchanged = all(stamp_of(self.root / name) == was for name, was in self._folders.items())
        if self._folders and unchanged and not thoroughly:
            return
        pages, self._folders = walk(self.root)
        old = self._load_cache() if self._known is None else self._known
        self._known, self._by_tag, self.unread = {}, {}, {}
        changed = 0
        for name, stamp in pages.items():
            known = old.get(name)
            if not known or known.stamp != stamp:
                known = self._read(name, stamp)
                changed += 1
                if progress and changed % 200 == 0:
                    progress("Reading your pages", len(self._known) / len(pages))
            self._known[name] = known
            for tag in known.tags.split() or [""]:
                self._by_tag.setdefault(tag, []).append(name)
        if changed > 8:  # reading a few pages again costs less than writing the cache
            with suppress(OSError):
                data = json.dumps(self._known).encode()
                write_whole(cache_file(self.root, ".json"), data, private=True)

    def _read(self, name: str, stamp: str) -> _PageFacts:
        try:
            data = page_parser.read(self.root / name)
        except UserError as error:
            self.unread[name] = error.message
            return _PageFacts()
        except OSError as error:
            self.unread[name] = unreadable(self.root / name, error)
            return _PageFacts()
        encoding = encoding_of(data)
        text = decode(data, encoding)
        if page_parser.is_export(text):
            return _PageFacts(stamp, "export")
        tags = " ".join(sorted({each[:TAG] for each in page_parser.marker_ids(text)}))
        if encoding.startswith("utf") and is_valid(data, encoding):
            return _PageFacts(stamp, tags)
        return _PageFacts(stamp, tags, encoding)

    def _load_cache(self) -> dict[str, _PageFacts]:
        try:
            data = json.loads(cache_file(self.root, ".json").read_bytes())
            return {
                name: _PageFacts(str(stamp), str(tags), str(encoding))
                for name, (stamp, tags, encoding) in data.items()
            }
        except (OSError, ValueError, TypeError, AttributeError):
            return {}


def unreadable(path: Path, error: OSError) -> str:
    """What to say of a page that cannot be opened."""
    return f"{path} cannot be read ({error.strerror}). Check its permissions."
