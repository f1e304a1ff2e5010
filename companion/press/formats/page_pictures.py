"""A book's pages as pictures, and the page on which each of its parts begins."""

import hashlib
import json
import threading
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass

import pypdfium2

from companion.host.picture_opener import PictureOpener
from companion.host.png import png_of
from companion.host.typesetter import Typesetter, TypstDocument
from companion.press.book import footnotes
from companion.press.book.book_model import BookModel
from companion.press.book.manuscript import ExportOptions
from companion.press.formats import booklet, paperback, pdf

_WIDTH = 1100  # pixels
_PDFIUM = threading.Lock()  # it may be used by one thread at a time


@dataclass(frozen=True)
class SetPages:
    document: TypstDocument  # what they were set from
    pdf: bytes
    version: str  # the same only for the same pages
    count: int
    # The page of each entry by its id, of each night by its date, and of each chapter by its id.
    places: Mapping[str, int]
    warnings: tuple[str, ...]

    def picture(self, number: int) -> bytes:
        """A PNG of one page. The first is 1."""
        with _PDFIUM, closing(pypdfium2.PdfDocument(self.pdf)) as document:
            page = document[number - 1]
            with closing(page.render(_WIDTH / page.get_width(), rev_byteorder=True)) as bitmap:
                return png_of(bitmap)


def prepare(
    book: BookModel, options: ExportOptions, typesetter: Typesetter, picture_opener: PictureOpener
) -> pdf.PreparedBook:
    """A booklet's pages are in reading order. A paperback's have a thin book's gutter."""
    if options.binding == "print":
        prepared = paperback.prepare(book, options.paper, typesetter, picture_opener)
    else:
        folded = booklet.PAGE_SIZE_WHEN_FOLDED if options.binding == "booklet" else {}
        paper = folded.get(options.paper, options.paper)
        prepared = pdf.prepare(footnotes.moved_to_page_foot(book), paper, typesetter)
    return prepared.with_input("attach-places", True)


def set_pages(data: bytes, prepared: pdf.PreparedBook, warnings: tuple[str, ...]) -> SetPages:
    """`data` is the PDF of what `prepare` gave."""
    with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
        count, places = len(document), json.loads(bytes(document.get_attachment(0).get_data()))
    version = hashlib.sha256(data).hexdigest()[:16]
    return SetPages(prepared.document, data, version, count, places, warnings + prepared.warnings)
