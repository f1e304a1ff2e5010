"""Store the histories of a journals folder, in one file for each machine. They hold no prose.

A key is an entry's id, or opens with `page:`, `file:` or `game:`.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from companion.base.files import write_whole
from companion.journal import disk
from companion.journal.merging.history import VersionHistory

# Inside games/, so that whoever empties the folder to restore it leaves no note of a deletion.
FOLDER = "games/.history"
# Opens the name of a file that is kept outside the journals folder, such as a draft or a book.
OUTSIDE = ".own/"


@dataclass
class Ledger:
    histories: dict[str, VersionHistory] = field(default_factory=dict)
    # Entries whose log came in a backup that lacked their page. They were never deleted here.
    awaited: set[str] = field(default_factory=set)
    # Versions of pages that were merged into the same page under another name, as `VERSION KEY`.
    absorbed: set[str] = field(default_factory=set)

    def encode(self) -> bytes:
        histories = {
            key: [each.digest, " ".join(each.present), " ".join(each.past)]
            for key, each in sorted(self.histories.items())
        }
        lists = {"awaited": sorted(self.awaited), "absorbed": sorted(self.absorbed)}
        return json.dumps({"histories": histories, **lists}, separators=(",", ":")).encode()

    def take_in(self, data: bytes, *, outside_too: bool) -> None:
        """Add a stored ledger, keeping the longer history of each key. Damage counts as none."""
        with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
            stored = json.loads(data)
            for key, (digest, present, past) in stored["histories"].items():
                found = VersionHistory(str(digest), tuple(present.split()), tuple(past.split()))
                known = self.histories.get(key, VersionHistory())
                wanted = outside_too or not key.startswith(f"file:{OUTSIDE}")
                if wanted and found.present and len(found.versions) > len(known.versions):
                    self.histories[key] = found
            self.awaited.update(map(str, stored["awaited"]))
            self.absorbed.update(map(str, stored["absorbed"]))

    def seen_as(self, digests: Mapping[str, str], *, complete: bool) -> "Ledger":
        """The ledger once these digests are seen. If they are `complete`, all else is deleted."""
        histories = dict(self.histories)
        for key in histories.keys() | digests.keys() if complete else digests:
            histories[key] = histories.get(key, VersionHistory()).seen_as(digests.get(key))
        return Ledger(histories, self.awaited - histories.keys(), self.absorbed)

    def names_any_under(self, places: Iterable[str]) -> bool:
        """Whether some page or file was last seen at one of these names, or in such a folder."""
        names = (key.partition(":")[2] for key, each in self.histories.items() if not each.gone)
        return any_under(names, places)


def any_under(names: Iterable[str], places: Iterable[str]) -> bool:
    folders = tuple(f"{place}/" for place in places)
    return bool(folders) and any(f"{name}/".startswith(folders) for name in names)


def own_name() -> str:
    """The name of this machine's ledger, from the journals folder."""
    return f"{FOLDER}/{disk.machine_id()}.json"


def read(root: Path) -> Ledger:
    """A folder's ledger. Other machines' are there too, if the folder is synced or was unzipped."""
    ledger, own = Ledger(), root / own_name()
    for path in sorted((root / FOLDER).glob("*.json"), key=lambda path: (path != own, path)):
        with suppress(OSError):
            ledger.take_in(path.read_bytes(), outside_too=path == own)
    return ledger


def save(root: Path, ledger: Ledger) -> None:
    path, data = root / own_name(), ledger.encode()
    if not path.is_file() or path.read_bytes() != data:
        write_whole(path, data)
