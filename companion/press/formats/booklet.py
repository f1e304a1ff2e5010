"""Put a book's pages two to a side, in the order for folding into gatherings and sewing."""

import io
from contextlib import closing

import pypdfium2

# The page that folding a sheet of this paper gives. Any other paper is the page itself.
FOLDED = {"a4": "a5", "letter": "half-letter"}
_MOST_SHEETS = 5  # in a gathering; more would not fold flat


def gatherings(pages: int) -> list[int]:
    """How many sheets each has: as nearly the same number as can be."""
    sheets = -(-pages // 4)
    count = -(-sheets // _MOST_SHEETS)
    return [sheets // count + (at < sheets % count) for at in range(count)]


def sides(pages: int) -> list[tuple[int, int]]:
    """The left and the right page of each side, counted from 0. Those past the end are blank."""
    order, first = [], 0
    for sheets in gatherings(pages):
        last = first + 4 * sheets - 1
        for depth in range(0, 2 * sheets, 2):
            order += [(last - depth, first + depth), (first + depth + 1, last - depth - 1)]
        first = last + 1
    return order


def impose(book: bytes, *, right_to_left: bool = False) -> tuple[bytes, list[int]]:
    """The sheets as a PDF, and the sizes of the gatherings."""
    out = io.BytesIO()
    with (
        closing(pypdfium2.PdfDocument(book)) as pages,
        closing(pypdfium2.PdfDocument.new()) as sheets,
    ):
        width, height = pages.get_page_size(0)
        for pair in sides(len(pages)):
            side = sheets.new_page(2 * width, height)
            for across, page in enumerate(pair[::-1] if right_to_left else pair):
                # PDFium copies a blank page's contents wrongly.
                if page < len(pages) and any(True for _ in pages[page].get_objects()):
                    placed = pages.page_as_xobject(page, sheets).as_pageobject()
                    placed.transform(pypdfium2.PdfMatrix().translate(across * width, 0))
                    side.insert_obj(placed)
            side.gen_content()
        sheets.save(out)
        return out.getvalue(), gatherings(len(pages))
