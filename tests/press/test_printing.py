"""The files for a printer, measured against KDP's published numbers; and the booklet."""

import ctypes
import io
import math
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import pypdfium2
import pypdfium2.raw as pdfium
import pytest
from PIL import Image
from pypdf import PdfReader

from companion.app.story.story_chart import ChartRow, StoryChart, chart_svg
from companion.glyph import drawing_files
from companion.glyph.drawing import Drawing, Stroke
from companion.press.book.manuscript import ExportOptions, Fate, ManuscriptEntry, StoryPicture
from companion.press.formats import booklet
from companion.press.formats.printing import print_book
from tests.press.reading import png, squeezed
from tests.press.samples import COMPUTER, NIGHT, manuscript
from tests.press.test_faithful import OBSIDIAN, book_of
from tests.support import Player, grimoire

INCH = 72
GUTTERS = [(150, 0.375), (300, 0.5), (500, 0.625), (700, 0.75), (828, 0.875)]
PAGE = {"white": 0.002252, "cream": 0.0025, "colour": 0.002347}
TRIMS = {"6x9": (6, 9), "a5": (5.83, 8.27)}


def least_scale(thing):
    a, b, c, d, _, _ = thing.get_matrix().get()
    mean, area = (a * a + b * b + c * c + d * d) / 2, abs(a * d - b * c)
    return math.sqrt(mean - math.sqrt(max(mean * mean - area * area, 0)))


def line_width(thing):
    """In points, or None if it is not a stroked path."""
    fill, stroked, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
    if pdfium.FPDFPath_GetDrawMode(thing, fill, stroked) and stroked.value:
        pdfium.FPDFPageObj_GetStrokeWidth(thing, width)
        return width.value * least_scale(thing)
    return None


def type_size(thing):
    size = ctypes.c_float()
    return size.value * least_scale(thing) if pdfium.FPDFTextObj_GetFontSize(thing, size) else None


def inked(page):
    """The distances of the ink from the left, bottom, right and top edges, in inches."""
    picture = page.render(scale=1, grayscale=True)
    rows = memoryview(bytes(picture.buffer))
    rows = [bytes(rows[y * picture.stride :][: picture.width]) for y in range(picture.height)]
    marked = [(y, row) for y, row in enumerate(rows) if row.strip(b"\xff")]
    if not marked:
        return None
    left = min(len(row) - len(row.lstrip(b"\xff")) for _, row in marked)
    right = min(len(row) - len(row.rstrip(b"\xff")) for _, row in marked)
    return [each / INCH for each in (left, len(rows) - 1 - marked[-1][0], right, marked[0][0])]


@pytest.mark.parametrize(
    ("pictures", "paper", "stock", "design"),
    [
        (0, "a5", "white", "grimoire"),
        (0, "a5", "white", "notebook"),
        (140, "6x9", "cream", "novel"),
        pytest.param(700, "6x9", "colour", "grimoire", marks=pytest.mark.heavy),
    ],
)
@pytest.mark.heavy
def test_the_print_files_meet_the_published_rules(tmp_path, pictures, paper, stock, design):
    (tmp_path / "tall.png").write_bytes(png(height=400))
    sample = manuscript(tmp_path)
    hair = drawing_files.store(Drawing((Stroke(False, (0, 0, 10, 900, 900, 10)),)), tmp_path)
    sample = replace(sample, spells=(replace(sample.spells[0], drawing=hair), *sample.spells[1:]))
    chart = StoryChart(3, ((1, 0),), (ChartRow("Pell", "person", "dead", (0, 1, 2), 1, (1,)),))
    drawn = StoryPicture(chart_svg(chart, "#000", on_paper=True), "Pell")
    sample = replace(sample, story_picture=drawn, fates=(Fate("Pell", "Dead.", "He went."),))
    more = [
        ManuscriptEntry(NIGHT, "free", prose=p) for p in (OBSIDIAN, *["![](tall.png)"] * pictures)
    ]
    options = ExportOptions(
        paper=paper, binding="print", stock=stock, design=design, mechanics=True
    )
    made = print_book(
        replace(sample, entries=(*sample.entries, *more)), "pdf", options, "", **COMPUTER
    )
    book, (width, height) = pypdfium2.PdfDocument(made.data), TRIMS[paper]

    assert len(book) >= max(24, pictures) and len(book) % 2 == 0
    gutter = next(inches for most, inches in GUTTERS if len(book) <= most)
    lines, sizes, blanks = [], [], ""
    for number, page in enumerate(book, 1):
        assert page.get_size() == pytest.approx((width * INCH, height * INCH), abs=0.5)
        lines += filter(None, map(line_width, page.get_objects()))
        sizes += filter(None, map(type_size, page.get_objects()))
        margins = inked(page)
        blanks += "x" if margins else "_"
        if margins:
            assert min(margins) >= 0.25, number
            assert margins[0 if number % 2 else 2] >= gutter, number
    assert len(lines) > 50 and min(lines) >= 0.75
    assert min(sizes) >= 6.999
    assert "___" not in blanks
    reader = PdfReader(io.BytesIO(made.data))
    assert not reader.outline and not any(page.get("/Annots") for page in reader.pages)
    assert any("300 dots to the inch" in warning for warning in made.warnings)

    (cover,) = pypdfium2.PdfDocument(made.cover)
    spine = len(book) * PAGE[stock]
    wanted = ((2 * width + spine + 0.25) * INCH, (height + 0.25) * INCH)
    assert cover.get_size() == pytest.approx(wanted, abs=0.5)
    assert max(inked(cover)) < 0.02, "the colour runs to the edge of the bleed"
    assert min(filter(None, map(line_width, cover.get_objects()))) >= 0.75
    text, fold = cover.get_textpage(), (0.125 + width) * INCH
    boxes = [
        text.get_charbox(i) for i in range(text.count_chars()) if text.get_text_range(i, 1).strip()
    ]
    on_spine = [b for b in boxes if b[2] > fold and b[0] < fold + spine * INCH]
    assert bool(on_spine) == (len(book) > 79)
    assert all(fold + 4.5 <= b[0] and b[2] <= fold + spine * INCH - 4.5 for b in on_spine)
    assert all(b[1] > (0.125 + 0.25 + 1.2) * INCH for b in boxes if b[2] < fold), "the bar code"


@pytest.mark.parametrize("kind", ["png", "gif", "webp"])
@pytest.mark.heavy
def test_a_printer_gets_no_transparency(tmp_path, kind):
    clear = Image.new("RGBA", (40, 40), (0, 0, 0, 0))
    clear.paste((255, 0, 0, 255), (0, 0, 20, 40))
    clear.save(tmp_path / f"clear.{kind}", lossless=True)
    sample = book_of(tmp_path, f"![](clear.{kind})")
    spell = replace(manuscript(tmp_path).spells[0], picture=f"clear.{kind}")
    made = print_book(
        replace(sample, spells=(spell,)), "pdf", ExportOptions(binding="print"), "", **COMPUTER
    )
    assert not re.search(rb"/SMask|/(ca|CA) 0", made.data + made.cover)
    shown = [each.image for page in PdfReader(io.BytesIO(made.data)).pages for each in page.images]
    assert len(shown) > 1
    for picture in (each.convert("RGB") for each in shown):
        assert (picture.getpixel((0, 0)), picture.getpixel((39, 0))) == ((255, 0, 0), (255,) * 3)


@pytest.mark.parametrize(("prose", "turned"), [("היום מצאתי מפתח.", True), ("I found it.", False)])
def test_a_right_to_left_book_is_bound_on_the_right(tmp_path, prose, turned):
    entry = ManuscriptEntry(NIGHT, "research", "Turn 1", notes=("Qq.",), prose=prose)
    sample = replace(book_of(tmp_path), entries=(entry,) * 40)

    def on_the_left(page, words):
        text = page.get_textpage()
        return (
            text.get_charbox(text.search(words, match_case=True).get_next()[0])[0]
            < page.get_width() / 2
        )

    made = print_book(sample, "pdf", ExportOptions(binding="print", mechanics=True), "", **COMPUTER)
    pages = enumerate(pypdfium2.PdfDocument(made.data), 1)
    noted = [(n % 2, page) for n, page in pages if "Qq" in page.get_textpage().get_text_range()]
    sides = {(odd, on_the_left(page, "Qq"), min(inked(page)) >= 0.25) for odd, page in noted}
    assert sides == {(1, turned, True), (0, not turned, True)}
    root = PdfReader(io.BytesIO(made.data)).root_object
    assert root["/ViewerPreferences"]["/Direction"] == ("/R2L" if turned else "/L2R")
    assert on_the_left(pypdfium2.PdfDocument(made.cover)[0], "YSOLDE") == turned
    folded = print_book(sample, "pdf", ExportOptions(binding="booklet"), "", **COMPUTER)
    assert on_the_left(pypdfium2.PdfDocument(folded.data)[0], "YSOLDE") == turned
    with zipfile.ZipFile(
        io.BytesIO(print_book(sample, "epub", ExportOptions(), "", **COMPUTER).data)
    ) as epub:
        assert (b'page-progression-direction="rtl"' in epub.read("book/package.opf")) == turned


def test_a_short_book_is_made_up_to_the_least_number_of_pages():
    Player.begin()
    made = grimoire("export", "--print", "--json").json
    pages = PdfReader(made["path"]).pages
    assert (len(pages), pages[0].mediabox.width, made["warnings"]) == (24, 6 * INCH, [])
    assert "0.054 in" in made["advice"]
    Path(made["path"]).unlink()
    refused = grimoire("export", "--print")
    assert (refused.code, Path(made["cover"]).name in "".join(refused.err.split())) == (1, True)


@pytest.mark.parametrize("pages", [1, 4, 7, 20, 21, 58, 300])
def test_the_folded_gatherings_read_in_order(pages):
    sides, read = iter(booklet.sides(pages)), []
    for count in booklet.sheets_per_group(pages):
        sheets = [(next(sides), next(sides)) for _ in range(count)]  # the outermost first
        read += [page for front, back in sheets for page in (front[1], back[0])]
        read += [page for front, back in reversed(sheets) for page in (back[1], front[0])]
    assert read == list(range(-(-pages // 4) * 4))


@pytest.mark.parametrize(("paper", "size"), [("a5", (839, 595)), ("letter", (792, 612))])
def test_a_booklet_has_two_pages_to_a_side(paper, size):
    Player.begin("--name", "Ysolde")
    made = grimoire("export", "--booklet", "--paper", paper, "--json").json
    sheets = pypdfium2.PdfDocument(made["path"])
    assert (len(sheets) % 2, tuple(map(round, sheets[0].get_size()))) == (0, size)
    right = sheets[0].get_textpage().get_text_bounded(left=size[0] / 2)
    assert squeezed(right).startswith("thegrimoireofysolde")
    assert "short edge" in made["advice"]
