"""Set the sheet to draw on as a page, which fits both A4 and Letter paper."""

from pathlib import Path

from companion.base.errors import UserError
from companion.base.temporary import temporary_folder
from companion.glyph import typeface
from companion.press import typst_support

_TEMPLATE = Path(__file__).parents[1] / "templates" / "glyph_sheet.typ"


def render(guide: str, title: str, *, png: bool = False) -> bytes:
    """`guide` is SVG. Gives a PDF, or a PNG."""
    if not typst_support.installed():
        raise UserError(f"That sheet {typst_support.LACKING}. Ask for one that ends in .svg.")
    import typst

    with temporary_folder() as root:
        (root / "guide.svg").write_bytes(guide.encode())
        (root / "sheet.typ").write_bytes(_TEMPLATE.read_bytes())
        fonts = typst.Fonts(not title.isascii(), True, [typeface.FOLDER])
        compiler = typst.Compiler(root / "sheet.typ", root, fonts, False, {"title": title})
        page = compiler.compile(format="png", ppi=200) if png else compiler.compile(format="pdf")
    assert isinstance(page, bytes)
    return page
