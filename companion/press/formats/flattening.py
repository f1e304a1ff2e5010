"""Lay transparent pictures on white, since a printer takes no transparency."""

import base64
import io
import re
from dataclasses import replace

from PIL import Image, ImageOps

from companion.press.book.book_model import BookModel

_IN_A_GLYPH = re.compile(rb"data:image/(?:png|gif|webp);base64,([\w+/=]+)")


def flattened(book: BookModel) -> BookModel:
    return replace(book, files={name: _file(name, data) for name, data in book.files.items()})


def _file(name: str, data: bytes) -> bytes:
    def inlined(found: re.Match[bytes]) -> bytes:
        flat = _on_white(base64.b64decode(found[1]))
        return b"data:image/png;base64," + base64.b64encode(flat) if flat else found[0]

    return _IN_A_GLYPH.sub(inlined, data) if name.endswith(".svg") else _on_white(data) or data


def _on_white(data: bytes) -> bytes | None:
    """A PNG; or None if it has nothing to flatten, or is more than Pillow will open."""
    try:
        with Image.open(io.BytesIO(data)) as picture:
            # Typst gives every GIF a mask.
            if not (picture.has_transparency_data or picture.format == "GIF"):
                return None
            density = {"dpi": picture.info["dpi"]} if "dpi" in picture.info else {}
            clear = ImageOps.exif_transpose(picture).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
    paper, out = Image.new("RGB", clear.size, "white"), io.BytesIO()
    paper.paste(clear, mask=clear)
    paper.save(out, "PNG", **density)
    return out.getvalue()
