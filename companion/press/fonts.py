"""The bundled type."""

import io
from functools import cache
from pathlib import Path

from fontTools.ttLib import TTFont

FOLDER = Path(__file__).parent / "typefaces"
ROMAN, ITALIC, BOLD, BOLD_ITALIC = "Regular", "Italic", "Bold", "BoldItalic"


def file(style: str) -> Path:
    return FOLDER / f"EBGaramond-{style}.ttf"


@cache
def face(style: str) -> TTFont:
    return TTFont(io.BytesIO(file(style).read_bytes()), lazy=True)
