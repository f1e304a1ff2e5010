"""Put a book's pages two to a side, so that they read in order once the sheets are folded.

The sheets are folded in groups, one inside another, and each group is sewn through its fold.
Bookbinders, and our advice to the player, call such a group a gathering.
"""

import io
import math
from contextlib import closing

import pypdfium2

# The page that folding a sheet of this paper gives. Any other paper is the page itself.
PAGE_SIZE_WHEN_FOLDED = {"a4": "a5", "letter": "half-letter"}
_MOST_SHEETS_IN_A_GROUP = 5  # more would not fold flat


def sheets_per_group(pages: int) -> list[int]:
    """How many sheets each group has: as nearly the same number as can be."""
    sheets = math.ceil(pages / 4)
    count = math.ceil(sheets / _MOST_SHEETS_IN_A_GROUP)
    size, left_over = divmod(sheets, count)
    return [size + 1 if group < left_over else size for group in range(count)]


def sides(pages: int) -> list[tuple[int, int]]:
    """The left and the right page of each side, counted from 0. Those past the end are blank."""
    order, first = [], 0
    for sheets in sheets_per_group(pages):
        last = first + 4 * sheets - 1
        for depth in range(0, 2 * sheets, 2):
            order += [(last - depth, first + depth), (first + depth + 1, last - depth - 1)]
        first = last + 1
    return order


def arrange_sheets(book: bytes, *, right_to_left: bool = False) -> tuple[bytes, list[int]]:
    """The sheets as a PDF, and how many there are in each group."""
    out = io.BytesIO()
    with (
        closing(pypdfium2.PdfDocument(book)) as pages,
        closing(pypdfium2.PdfDocument.new()) as sheets,
    ):
        width, height = pages.get_page_size(0)
        for pair in sides(len(pages)):
            side = sheets.new_page(2 * width, height)
            for column, page in enumerate(pair[::-1] if right_to_left else pair):
                # PDFium copies a blank page's contents wrongly, so such a page is skipped.
                if page < len(pages) and any(True for _ in pages[page].get_objects()):
                    placed = pages.page_as_xobject(page, sheets).as_pageobject()
                    placed.transform(pypdfium2.PdfMatrix().translate(column * width, 0))
                    side.insert_obj(placed)
            side.gen_content()
        sheets.save(out)
        return out.getvalue(), sheets_per_group(len(pages))
