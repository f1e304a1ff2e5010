"""The pages and the cover for a print-on-demand service, by Amazon KDP's rules for paperbacks."""

import json
from contextlib import closing
from dataclasses import dataclass, replace

import pypdfium2

from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.press.book import footnotes
from companion.press.book.book_model import BookModel
from companion.press.formats import pdf
from companion.press.formats.flattening import flattened

# All lengths are in inches.
LEAST_PAGES = 24
GUTTERS = {150: 0.375, 300: 0.5, 500: 0.625, 700: 0.75, 828: 0.875}  # by the most pages
THICKNESS = {"white": 0.002252, "cream": 0.0025, "colour": 0.002347}  # of one page
BLEED = 0.125
SPINE_TEXT_FROM = 80  # pages, if the least type fits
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


def render(book: BookModel, paper: str, stock: str) -> Paperback:
    """A wider gutter makes more pages, so the book is set again until the two agree."""
    with pdf.forme(flattened(footnotes.at_the_foot(_without_sketches(book))), paper) as project:
        wanted = {"gutter": gutter(0), "spare": 0}
        while True:
            project.inputs["print"] = json.dumps(wanted)
            interior = project.pull()
            with closing(pypdfium2.PdfDocument(interior)) as document:
                pages = len(document)
            _check_length(pages, paper, stock)
            own = pages - int(wanted["spare"])
            spare = max(LEAST_PAGES, own + own % 2) - own
            needed = {"gutter": max(gutter(pages), wanted["gutter"]), "spare": spare}
            if needed == wanted:
                break
            wanted = needed
        spine = pages * THICKNESS[stock]
        cover = {"spine": spine, "bleed": BLEED, "lettered": pages >= SPINE_TEXT_FROM}
        project.inputs["cover"] = json.dumps(cover)
        has_pictures = any(n.startswith("picture") or b"<image" in d for n, d in book.files.items())
        warnings = (*project.warnings, *(_coarse_pictures(interior) if has_pictures else ()))
        return Paperback(interior, project.pull("wraparound.typ"), pages, spine, warnings)


def _check_length(pages: int, paper: str, stock: str) -> None:
    if pages > (most := _MOST_LARGE_PAGES.get(paper, _MOST_PAGES)[stock]):
        raise UserError(
            f"The book has {pages} pages, and the printer binds at most {most}.",
            remedy("export-volumes"),
        )


def _without_sketches(book: BookModel) -> BookModel:
    """At the size of a margin, the thinnest line that may be printed would blot a glyph."""
    chapters = []
    for chapter in book.chapters:
        sections = (
            replace(s, passages=tuple(p if p.spell else replace(p, glyph="") for p in s.passages))
            for s in chapter.sections
        )
        chapters.append(replace(chapter, sections=tuple(sections)))
    return replace(book, chapters=tuple(chapters))


def _coarse_pictures(interior: bytes) -> tuple[str, ...]:
    with closing(pypdfium2.PdfDocument(interior)) as document:
        coarse = [
            str(number)
            for number, page in enumerate(document, 1)
            if any(
                picture.get_metadata().horizontal_dpi < LEAST_DPI - 1
                for picture in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
            )
        ]
    if not coarse:
        return ()
    return (
        f"A picture on page {', '.join(coarse)} has under {LEAST_DPI} dots to the inch, and may "
        "print blurred. Use a larger copy of it.",
    )
