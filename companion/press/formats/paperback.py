"""The pages and the cover for a print-on-demand service, by Amazon KDP's rules for paperbacks."""

from contextlib import closing
from dataclasses import dataclass, replace

import pypdfium2

from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.host.picture_opener import PictureOpener
from companion.host.typesetter import Typesetter
from companion.press.book import footnotes
from companion.press.book.book_model import BookModel
from companion.press.formats import pdf
from companion.press.formats.flattening import without_transparency

# All lengths are in inches. "Gutter" and "bleed" are the words of KDP's own help pages.
LEAST_PAGES = 24
# The gutter is the margin beside the spine. Its least width, for books of up to so many pages:
GUTTERS = {150: 0.375, 300: 0.5, 500: 0.625, 700: 0.75, 828: 0.875}
PAGE_THICKNESS = {"white": 0.002252, "cream": 0.0025, "colour": 0.002347}
BLEED = 0.125  # the strip round the cover that is printed, and then cut off
SPINE_TEXT_FROM = 80  # pages; a thinner book may have no title on its spine
LEAST_DPI = 300

_MOST_PAGES = {"white": 828, "cream": 776, "colour": 828}
_MOST_LARGE_PAGES = {
    "a4": {"white": 780, "cream": 730, "colour": 590},
    "letter": {"white": 590, "cream": 550, "colour": 590},
}


@dataclass(frozen=True)
class Paperback:
    interior: bytes
    cover: bytes
    pages: int
    spine: float
    warnings: tuple[str, ...]


def gutter(pages: int) -> float:
    return next((width for most, width in GUTTERS.items() if pages <= most), max(GUTTERS.values()))


_THIN_BOOK = {"gutter": gutter(0), "filler_pages": 0}


def prepare(
    book: BookModel, paper: str, typesetter: Typesetter, picture_opener: PictureOpener
) -> pdf.PreparedBook:
    printable = footnotes.moved_to_page_foot(_without_margin_glyphs(book))
    prepared = pdf.prepare(without_transparency(printable, picture_opener), paper, typesetter)
    return prepared.with_input("paperback", _THIN_BOOK)


def render(
    book: BookModel, paper: str, stock: str, typesetter: Typesetter, picture_opener: PictureOpener
) -> Paperback:
    """`stock` is the kind of paper: a key of PAGE_THICKNESS."""
    prepared = prepare(book, paper, typesetter, picture_opener)
    # The gutter depends on the number of pages, and a wider gutter makes more pages. So the book
    # is compiled again until the two agree. Filler pages make it even, and long enough to bind.
    layout = _THIN_BOOK
    while True:
        prepared = prepared.with_input("paperback", layout)
        interior = prepared.pdf(tagged=False)
        with closing(pypdfium2.PdfDocument(interior)) as document:
            pages = len(document)
        _check_length(pages, paper, stock)
        content_pages = pages - int(layout["filler_pages"])
        needed = {
            "gutter": max(gutter(pages), layout["gutter"]),
            "filler_pages": max(LEAST_PAGES, content_pages + content_pages % 2) - content_pages,
        }
        if needed == layout:
            break
        layout = needed
    spine = pages * PAGE_THICKNESS[stock]
    cover_layout = {"spine": spine, "bleed": BLEED, "spine_text": pages >= SPINE_TEXT_FROM}
    cover = prepared.with_input("cover", cover_layout).pdf("paperback_cover.typ", tagged=False)
    blurred = _low_resolution_warnings(interior) if _has_bitmaps(book) else ()
    return Paperback(interior, cover, pages, spine, (*prepared.warnings, *blurred))


def _has_bitmaps(book: BookModel) -> bool:
    """Most books have none, and are spared the slow search of their pages."""
    return any(not name.endswith(".svg") or b"<image" in data for name, data in book.files.items())


def _check_length(pages: int, paper: str, stock: str) -> None:
    if pages > (most := _MOST_LARGE_PAGES.get(paper, _MOST_PAGES)[stock]):
        raise UserError(
            f"The book has {pages} pages, and the printer binds at most {most}.",
            remedy("export-volumes"),
        )


def _without_margin_glyphs(book: BookModel) -> BookModel:
    """Drop the small glyphs in the margin: the thinnest line that KDP allows would blot them."""
    chapters = []
    for chapter in book.chapters:
        sections = (
            replace(s, entries=tuple(e if e.spell_id else replace(e, glyph="") for e in s.entries))
            for s in chapter.sections
        )
        chapters.append(replace(chapter, sections=tuple(sections)))
    return replace(book, chapters=tuple(chapters))


def _low_resolution_warnings(interior: bytes) -> tuple[str, ...]:
    with closing(pypdfium2.PdfDocument(interior)) as document:
        page_numbers = [
            str(number)
            for number, page in enumerate(document, 1)
            if any(
                picture.get_metadata().horizontal_dpi < LEAST_DPI - 1
                for picture in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
            )
        ]
    if not page_numbers:
        return ()
    return (
        f"A picture on page {', '.join(page_numbers)} has under {LEAST_DPI} dots to the inch, "
        "and may print blurred. Use a larger copy of it.",
    )
