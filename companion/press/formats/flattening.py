"""Lay transparent pictures on white, since a print-on-demand service takes no transparency."""

import base64
import re
from dataclasses import replace

from companion.host.picture_opener import PictureOpener
from companion.press.book.book_model import BookModel

# A glyph's SVG may hold a picture at its centre, or the scan of a drawing.
_PICTURE_IN_SVG = re.compile(rb"data:image/(?:png|gif|webp);base64,([\w+/=]+)")


def without_transparency(book: BookModel, picture_opener: PictureOpener) -> BookModel:
    """Each file keeps its name, though one that was flattened is now a PNG."""

    def flatten_embedded(found: re.Match[bytes]) -> bytes:
        png = picture_opener.on_white(base64.b64decode(found[1]))
        return b"data:image/png;base64," + base64.b64encode(png) if png else found[0]

    def flatten(name: str, data: bytes) -> bytes:
        if name.endswith(".svg"):
            return _PICTURE_IN_SVG.sub(flatten_embedded, data)
        return picture_opener.on_white(data) or data

    return replace(book, files={name: flatten(name, data) for name, data in book.files.items()})
