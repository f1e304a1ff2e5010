"""Store a drawing in the journals folder, and load it again.

Its file is an SVG, which Obsidian shows and syncs, named by its content and never changed. The
numbers stand in its metadata. Only they and the scan are read back, never the markup.
"""

import base64
import hashlib
import json
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from companion.base.errors import UserError
from companion.base.files import write_whole
from companion.base.image_types import kind_of
from companion.glyph import drawing_svg
from companion.glyph.drawing import Drawing, Scan, as_data, parse

NAME = re.compile(r"drawings/[0-9a-f]{16}\.svg")

_FILE_LIMIT = 20_000_000
_NUMBERS = re.compile(r'<metadata id="drawing">([^<]*)</metadata>')
_SCAN = re.compile(r'href="data:image/png;base64,([^"]*)"')


def store(drawing: Drawing, folder: Path) -> str:
    """Gives its path inside the folder, which is all that a state holds of it."""
    numbers = as_data(drawing)
    if drawing.scan:
        numbers["scan"] = [*drawing.scan.box, drawing.scan.reach]
    metadata = f'<metadata id="drawing">{json.dumps(numbers, separators=(",", ":"))}</metadata>\n'
    data = drawing_svg.alone(drawing, metadata=metadata).encode()
    name = f"drawings/{hashlib.blake2b(data, digest_size=8).hexdigest()}.svg"
    try:
        (folder / "drawings").mkdir(exist_ok=True)  # fails if the journals have been moved
        write_whole(folder / name, data)
    except OSError as error:
        raise UserError(
            f"The drawing cannot be written to {folder} ({error.strerror}). "
            "Free some space, or check its permissions."
        ) from error
    return name


def load(name: str, folder: Path) -> Drawing | None:
    """None if there is no such drawing, as before it has synced, or if it is damaged."""
    if not NAME.fullmatch(name):
        return None
    try:
        status = (folder / name).stat()
        return _read(folder / name, status.st_mtime_ns) if status.st_size <= _FILE_LIMIT else None
    except (OSError, UserError, ValueError, TypeError, OverflowError):
        return None


def lost(name: str) -> str:
    """What to tell a player whose drawing `load` did not give."""
    return (
        f"The drawing {name} is missing or damaged, so our glyph is shown without it. "
        "Wait for the journals folder to sync, or bring the file back from a backup."
    )


@lru_cache(maxsize=32)
def _read(path: Path, changed: int) -> Drawing | None:
    text = path.read_bytes().decode(errors="replace")
    if not (numbers := _NUMBERS.search(text)):
        return None
    drawing, data = parse(numbers[1])
    if "scan" not in data:
        return drawing
    left, top, right, bottom, reach = map(int, data["scan"])
    png = base64.b64decode(found[1]) if (found := _SCAN.search(text)) else b""
    if kind_of(png) != "png":
        return None
    return replace(drawing, scan=Scan(png, (left, top, right, bottom), reach))
