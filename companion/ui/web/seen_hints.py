"""Remember which hints each visitor has been shown, whatever game it was in."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path


class SeenHints:
    def __init__(self, home: Path, visitor: str) -> None:
        self._file = home / f"hints-{visitor}.json"

    def next(self, ids: Sequence[str], moment: str) -> str:
        """The first of these hints that is new, if any; or the one already shown at this moment.

        So a hint outlasts a reload or a refusal.
        """
        seen = self._read() if ids else {}
        if shown := next((id for id in ids if seen.get(id) == moment), ""):
            return shown
        if new := next((id for id in ids if id not in seen), ""):
            # No move waits for the disk on this account: if it is lost, the hints come again.
            with suppress(OSError):
                self._file.write_text(json.dumps(seen | {new: moment}), encoding="utf-8")
        return new

    def _read(self) -> dict[str, str]:
        with suppress(OSError, ValueError):
            if isinstance(seen := json.loads(self._file.read_bytes()), dict):
                return seen
        return {}
