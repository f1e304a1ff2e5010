"""Turn pictures into PNG, for the readers that show neither SVG nor WebP."""

from collections.abc import Mapping
from dataclasses import replace

from companion.host.typesetter import Typesetter
from companion.press.book.book_model import BookModel
from companion.press.formats import pdf

_WIDEST = 1600  # pixels


def as_png(book: BookModel, widths: Mapping[str, int], typesetter: Typesetter) -> dict[str, bytes]:
    """Each of the book's SVG and WebP files, by its old name. `widths` are in pixels."""
    files = {name: data for name, data in book.files.items() if name.endswith((".svg", ".webp"))}
    if not files:
        return {}
    wanted = [(name, widths.get(name, _WIDEST)) for name in files]
    prepared = pdf.prepare(replace(book, chapters=(), colophon=(), files=files), "a5", typesetter)
    pngs = prepared.with_input("pictures", wanted).png_pages("raster.typ", ppi=72)
    return dict(zip(files, pngs, strict=True))
