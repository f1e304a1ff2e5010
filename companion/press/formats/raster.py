"""Turn pictures into PNG, for the readers that show neither SVG nor WebP."""

import json
from collections.abc import Mapping
from dataclasses import replace

from companion.press.book.book_model import BookModel
from companion.press.formats import pdf

_WIDEST = 1600  # pixels


def as_png(book: BookModel, widths: Mapping[str, int]) -> dict[str, bytes]:
    """Each of the book's SVG and WebP files, by its old name. `widths` are in pixels."""
    files = {name: data for name, data in book.files.items() if name.endswith((".svg", ".webp"))}
    if not files:
        return {}
    wanted = [(name, widths.get(name, _WIDEST)) for name in files]
    with pdf.forme(replace(book, chapters=(), colophon=(), files=files), "a5") as project:
        project.inputs["pictures"] = json.dumps(wanted)
        return dict(zip(files, project.pages("raster.typ", ppi=72), strict=True))
