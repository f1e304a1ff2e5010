"""Find and open the bundled typeface, EB Garamond."""

import io
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fontTools.ttLib import TTFont

FOLDER = Path(__file__).parent / "typefaces"
ROMAN, ITALIC, BOLD, BOLD_ITALIC = STYLES = "Regular", "Italic", "Bold", "BoldItalic"
READING = threading.Lock()  # a `face` reads its tables as they are used, and one thread at a time


def file(style: str) -> Path:
    return FOLDER / f"EBGaramond-{style}.ttf"


@cache
def face(style: str) -> "TTFont":
    from fontTools.ttLib import TTFont

    return TTFont(io.BytesIO(file(style).read_bytes()), lazy=True)
