"""The book as EPUB 3."""

import io
import uuid
import zipfile
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from companion.base.typesetter import Typesetter
from companion.glyph import typeface
from companion.press import fonts, script_fonts
from companion.press.book.book_model import BookModel, Chapter
from companion.press.formats import html_book, pdf, raster

_CONTAINER = """<?xml version="1.0" encoding="utf-8"?>
<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/>
</rootfiles></container>
"""
_MEDIA = html_book.MEDIA | {
    "xhtml": "application/xhtml+xml",
    "css": "text/css",
    "txt": "text/plain",
}


@dataclass(frozen=True)
class _Leaf:
    """One file of the reading order. A reader is slow to open a long one."""

    name: str
    title: str
    chapter: Chapter | None = None
    opens: bool = True


def _leaves(book: BookModel) -> list[_Leaf]:
    leaves = [_Leaf("title", book.name), _Leaf("contents", "Contents")]
    leaves[1:1] = [_Leaf("dedication", "Dedication")] if book.dedication else []
    for chapter in book.chapters:
        if chapter.kind not in ("journal", "spells"):
            leaves.append(_Leaf(chapter.id, chapter.title, chapter))
            continue
        for i, section in enumerate(chapter.sections):
            part = replace(chapter, sections=(section,))
            leaves.append(_Leaf(section.id, section.title, part, opens=not i))
    return [*leaves, _Leaf("colophon", "Colophon")] if book.colophon else leaves


def _glyph_widths(book: BookModel) -> dict[str, int]:
    """In pixels. A sketch in the margin needs fewer than a spell's plate."""
    sections = [section for chapter in book.chapters for section in chapter.sections]
    widths = {passage.glyph: 280 for section in sections for passage in section.passages}
    widths |= {p.glyph: 1000 for section in sections for p in section.passages if p.spell}
    return widths | {s.plate.glyph: 1000 for s in sections if s.plate} | {book.seal: 1000}


def render(book: BookModel, typesetter: Typesetter | None) -> bytes:
    leaves = _leaves(book)
    homes = {"colophon": "colophon"}
    for leaf in reversed(leaves):
        if leaf.chapter:
            homes |= {section.id: leaf.name for section in leaf.chapter.sections}
            homes[leaf.chapter.id] = leaf.name

    # Without a typesetter, the pictures keep their formats and there is no cover.
    converted = raster.as_png(book, _glyph_widths(book), typesetter) if typesetter else {}
    cover = {"cover.png": pdf.cover(book, typesetter)} if typesetter else {}
    names = {name: f"{name.rpartition('.')[0]}.png" for name in converted}
    pictures = {names.get(name, name): converted.get(name, d) for name, d in book.files.items()}

    def fill(template: str, **facts: object) -> bytes:
        facts |= {
            "source": lambda name: names.get(name, name),
            "to": lambda id: f"{homes[id]}.xhtml#{id}" if id else "title.xhtml",
        }
        return html_book.templates().get_template(template).render(book=book, **facts).encode()

    type = {style: typeface.file(style).name for style in typeface.STYLES} | {
        html_book.PIPS: "pips.ttf"
    }
    files = {f"{leaf.name}.xhtml": fill("leaf.xhtml", leaf=leaf) for leaf in leaves}
    scripts = script_fonts.bundled_for(b"".join(files.values()).decode())
    files |= {path.name: path.read_bytes() for each in scripts.values() for path in each.values()}
    files |= {"OFL-Noto.txt": (script_fonts.FOLDER / "OFL.txt").read_bytes()} if scripts else {}
    beside = {
        family: {w: path.name for w, path in each.items()} for family, each in scripts.items()
    }
    files |= {type[style]: typeface.file(style).read_bytes() for style in typeface.STYLES}
    files |= {"pips.ttf": fonts.pips(), "OFL.txt": (typeface.FOLDER / "OFL.txt").read_bytes()}
    files |= {"book.css": fill("book.css", type=type, scripts=beside), **pictures}
    files |= cover
    package = fill(
        "package.opf",
        leaves=leaves,
        files={name: _MEDIA[name.rpartition(".")[2]] for name in files},
        id=uuid.uuid5(uuid.NAMESPACE_OID, f"grimoire {book.id} {book.name}"),
        now=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
    )
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/epub+zip", zipfile.ZIP_STORED)
        archive.writestr("META-INF/container.xml", _CONTAINER)
        for name, data in {"package.opf": package, **files}.items():
            archive.writestr(f"book/{name}", data)
    return out.getvalue()
