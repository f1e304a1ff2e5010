"""Find and open the bundled typeface, EB Garamond."""

import io
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fontTools.ttLib import TTFont

FOLDER = Path(__file__).parent / "typefaces"
REGULAR, ITALIC, BOLD, BOLD_ITALIC = STYLES = "Regular", "Italic", "Bold", "BoldItalic"
# Hold this while using a `font`, which reads its tables on first use and is not thread-safe.
FONT_LOCK = threading.Lock()


def file(style: str) -> Path:
    return FOLDER / f"EBGaramond-{style}.ttf"


@cache
def font(style: str) -> "TTFont":
    from fontTools.ttLib import TTFont

    return TTFont(io.BytesIO(file(style).read_bytes()), lazy=True)
