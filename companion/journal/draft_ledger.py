"""Remember how far each editor has got, so that a save which comes late changes nothing.

The ledger holds counts and digests, and no words. It is written after the draft that it speaks of,
and is not flushed: if it is lost, the worst is that a text is kept twice.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_MOST_REMEMBERED = 200  # editors; and as many drafts of which the player has been told


@dataclass
class EditorRecord:
    count: int = 0  # the highest that it has saved, or that another editor has gone on from
    finished: str = ""  # the digest of the text that it put on a page
    entry: str = ""  # the entry that this made, if it was no move


class DraftLedger:
    """The ledger in one game's folder of drafts. Changes last once `write` is called."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "ledger"
        self._editors: dict[str, EditorRecord] = {}
        self.told: list[str] = []  # the digests of the stray drafts that the player knows of
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            found = json.loads(self._path.read_bytes())
            self._editors = {name: EditorRecord(**each) for name, each in found["editors"].items()}
            self.told = list(found["told"])

    def of(self, editor: str) -> EditorRecord:
        """An editor's record, to read or to change."""
        self._editors[editor] = self._editors.pop(editor, EditorRecord())  # the latest goes last
        return self._editors[editor]

    def write(self) -> None:
        latest = list(self._editors.items())[-_MOST_REMEMBERED:]
        editors = {name: vars(each) for name, each in latest}
        data = json.dumps({"editors": editors, "told": self.told[-_MOST_REMEMBERED:]}).encode()
        with suppress(OSError):
            self._path.touch(mode=0o600)
            with self._path.open("r+b") as file:  # ext4 would flush a file that was emptied first
                file.write(data)
                file.truncate()
