"""Keep half-made drawings on the disk, for any number of pads at once.

A pad names each draft `PAD-COUNT`, and says which it grew from. A draft goes only when one that
grew from it is safe, so no tab can write over another's strokes.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from companion.app.reading.game_reader import GameReader
from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import slug, write_whole
from companion.glyph.drawing import parse

_NAME = re.compile(r"([a-z0-9]{1,20})-([0-9]{1,9})")


class DrawingDrafts:
    def __init__(self, game: GameReader, place: str) -> None:
        """`place` tells one of a game's drawings from another."""
        self._lock, self._host = game.lock, game.host
        self._folder = paths.data_dir() / "drawing-drafts" / game.id / slug(place)

    def latest(self) -> tuple[str, str]:
        """A draft's name and its JSON, or two empty texts."""
        with self._lock:
            for path in sorted(self._all(), key=lambda each: -each.stat().st_mtime_ns):
                with suppress(OSError, UserError, UnicodeError):
                    parse(text := path.read_text(encoding="utf-8"))
                    return path.stem, text
        return "", ""

    def keep(self, name: str, text: str, grew_from: Iterable[str]) -> None:
        if not (named := _NAME.fullmatch(name)):
            raise UserError("That draft has no name. Open the drawing pad again.")
        parse(text)
        with self._lock:
            try:
                data = text.encode(errors="replace")
                write_whole(self._folder / f"{name}.json", data, private=True)
                self._host.make_durable()
            except OSError as error:
                raise UserError(
                    f"The draft cannot be written to {self._folder} ({error.strerror}). "
                    "Free some space, or check its permissions."
                ) from error
            older = [each for each in grew_from if not each.startswith(f"{named[1]}-")]
            self.drop([*older, f"{named[1]}-{int(named[2]) - 1}"])

    def drop(self, names: Iterable[str]) -> None:
        """Delete these drafts, and the earlier ones of the same pads."""
        counts = {found[1]: int(found[2]) for found in map(_NAME.fullmatch, names) if found}
        with self._lock:
            for path in self._all():
                pad, _, count = path.stem.partition("-")
                if int(count) <= counts.get(pad, -1):
                    with suppress(OSError):
                        path.unlink()

    def _all(self) -> list[Path]:
        return [path for path in self._folder.glob("*.json") if _NAME.fullmatch(path.stem)]
