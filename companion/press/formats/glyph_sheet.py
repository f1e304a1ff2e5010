"""Set the sheet to draw on as a page, which fits both A4 and Letter paper."""

from pathlib import Path

from companion.base.errors import UserError
from companion.glyph import typeface
from companion.host.typesetter import NEEDS_TYPST, FontSources, Typesetter, TypstDocument

_TEMPLATE = Path(__file__).parents[1] / "templates" / "glyph_sheet.typ"
_PPI = 200


def render(guide: str, title: str, typesetter: Typesetter | None, *, png: bool = False) -> bytes:
    """`guide` is SVG. Gives a PDF, or a PNG."""
    if typesetter is None:
        raise UserError(f"That sheet {NEEDS_TYPST}. Ask for one that ends in .svg.")
    document = TypstDocument(
        files={"guide.svg": guide.encode(), "sheet.typ": _TEMPLATE.read_bytes()},
        main="sheet.typ",
        inputs={"title": title},
        fonts=FontSources((typeface.FOLDER,), system=not title.isascii()),
    )
    return typesetter.png_pages(document, ppi=_PPI)[0] if png else typesetter.pdf(document)
