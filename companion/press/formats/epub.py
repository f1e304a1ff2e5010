"""The book as EPUB 3."""

import io
import uuid
import zipfile
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from companion.glyph import typeface
from companion.host.typesetter import Typesetter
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
class _Document:
    """One XHTML file of the book. An e-reader is slow to open a long one."""

    name: str
    title: str
    chapter: Chapter | None = None  # with only the sections that are in this file
    begins_chapter: bool = True


def _documents(book: BookModel) -> list[_Document]:
    """In reading order. Each night and each finished spell has its own."""
    documents = [_Document("title", book.name)]
    if book.dedication:
        documents.append(_Document("dedication", "Dedication"))
    documents.append(_Document("contents", "Contents"))
    for chapter in book.chapters:
        if chapter.kind not in ("journal", "spells"):
            documents.append(_Document(chapter.id, chapter.title, chapter))
            continue
        for i, section in enumerate(chapter.sections):
            part = replace(chapter, sections=(section,))
            documents.append(_Document(section.id, section.title, part, begins_chapter=i == 0))
    if book.colophon:
        documents.append(_Document("colophon", "Colophon"))
    return documents


def _link_targets(documents: list[_Document]) -> dict[str, str]:
    """The name of the document in which each chapter and section begins, by its id."""
    targets = {"colophon": "colophon"}
    for document in documents:
        if document.chapter:
            targets.setdefault(document.chapter.id, document.name)
            targets |= {section.id: document.name for section in document.chapter.sections}
    return targets


def _glyph_widths(book: BookModel) -> dict[str, int]:
    """In pixels. A glyph in the margin needs fewer than one that is shown large."""
    sections = [section for chapter in book.chapters for section in chapter.sections]
    entries = [entry for section in sections for entry in section.entries]
    large = [book.cover, *(entry.glyph for entry in entries if entry.spell_id)]
    large += [section.spell_art.glyph for section in sections if section.spell_art]
    return {entry.glyph: 280 for entry in entries} | dict.fromkeys(large, 1000)


def render(book: BookModel, typesetter: Typesetter | None) -> bytes:
    documents = _documents(book)
    targets = _link_targets(documents)

    # Without a typesetter, the pictures keep their formats and there is no cover.
    converted = raster.as_png(book, _glyph_widths(book), typesetter) if typesetter else {}
    cover = {"cover.png": pdf.cover(book, typesetter)} if typesetter else {}
    png_names = {name: f"{name.rpartition('.')[0]}.png" for name in converted}
    pictures = {
        png_names.get(name, name): converted.get(name, data) for name, data in book.files.items()
    }

    def fill(template: str, **context: object) -> bytes:
        context |= {
            "picture_url": lambda name: png_names.get(name, name),
            "link_to": lambda id: f"{targets[id]}.xhtml#{id}" if id else "title.xhtml",
        }
        return html_book.templates().get_template(template).render(book=book, **context).encode()

    files = {f"{each.name}.xhtml": fill("document.xhtml", document=each) for each in documents}

    script_files = script_fonts.bundled_for(b"".join(files.values()).decode())
    script_urls = {}
    for family, paths in script_files.items():
        files |= {path.name: path.read_bytes() for path in paths.values()}
        script_urls[family] = {weight: path.name for weight, path in paths.items()}
    if script_files:
        files["OFL-Noto.txt"] = (script_fonts.FOLDER / "OFL.txt").read_bytes()
    garamond_urls = {style: typeface.file(style).name for style in typeface.STYLES}
    files |= {url: typeface.file(style).read_bytes() for style, url in garamond_urls.items()}
    files["pips.ttf"] = fonts.suit_font()
    files["OFL.txt"] = (typeface.FOLDER / "OFL.txt").read_bytes()
    font_faces = html_book.font_faces(garamond_urls, "pips.ttf")
    files["book.css"] = fill("book.css", font_faces=font_faces, script_fonts=script_urls)

    files |= pictures | cover
    package = fill(
        "package.opf",
        documents=documents,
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
