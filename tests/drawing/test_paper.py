"""Drawings on paper: the sheet, its photograph, bad pictures, and what a picture must not tell."""

import base64
import io
import re
import struct
import zlib

import pytest
from PIL import Image, ImageOps, PngImagePlugin

from benchmarks import photographs as made
from companion import Attachment, Library
from companion.app.writing.attachments import store_picture
from companion.base.picture_metadata import without_metadata
from companion.glyph import drawing_files
from companion.glyph.photo.ink import lift
from tests.support import grimoire
from tests.web.scenes import stopped_at

SECRET = made.CAMERA.encode()


def saved(picture, format="PNG", **options):
    picture.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def share_inked(cover, box):
    left, top, right, bottom = (part * cover.size[i % 2] for i, part in enumerate(box))
    part = cover.crop((left, top, right, bottom))
    return 1 - part.histogram()[0] / (part.width * part.height)


@pytest.mark.parametrize(
    "paper, colour, corners",
    [("ruled", made.PENCIL, made.ASLANT), ("squared", made.BIRO, made.CLOSE)],
)
def test_slant_shadow_and_ruling_go_and_the_ink_stays(paper, colour, corners):
    page = made.sigil(made.page(900, **{paper: True}), colour)
    ink = lift("photo.jpg", made.photograph(page, 900, corners))
    assert ink.cover.width / ink.cover.height == pytest.approx(1, abs=0.13)
    assert share_inked(ink.cover, (0.36, 0.55, 0.64, 0.66)) == 0  # blank, ruled and half in shadow
    assert share_inked(ink.cover, (0.36, 0.68, 0.64, 0.76)) > 0.04  # the base, along the ruling
    assert share_inked(ink.red, (0.35, 0.25, 0.65, 0.5)) > 0.1  # the eye is at the top
    assert share_inked(ink.red, (0, 0.6, 1, 1)) < 0.01


def test_what_is_added_to_a_sheet_lands_where_it_was_drawn(journals, tmp_path):
    game = stopped_at(Library(journals), "entry")
    face, sheet, photo = game.state.spell(1).face, tmp_path / "sheet.png", tmp_path / "photo.jpg"
    assert grimoire("glyph", "sheet", face, "-o", sheet).code == 0
    assert "--force" in grimoire("glyph", "sheet", "-o", sheet).err
    paper = Image.open(sheet).convert("RGB").reduce(2)
    made.draw(paper, [made.ring(0.28, 0.04)], made.PEN)
    photo.write_bytes(made.photograph(paper, 1000, made.ASLANT[2:] + made.ASLANT[:2]))
    assert "lies over ours" in grimoire("glyph", "set", face, photo).out
    game.refresh()
    left, top, right, bottom = drawing_files.load(game.state.spell(1).drawing, journals).scan.box
    unit = 17_600 * 210 / 180  # the page's width, in a drawing's lengths
    assert (left, right) == pytest.approx((0.24 * unit, 0.32 * unit), abs=200)
    assert (top, bottom) == pytest.approx((-0.04 * unit, 0.04 * unit), abs=350)
    assert not any(SECRET in file.read_bytes() for file in journals.rglob("*.*") if file.is_file())


def test_the_bare_sheet_is_a_pdf_and_needs_no_game(tmp_path):
    assert grimoire("glyph", "sheet", "-o", tmp_path / "a.pdf").code == 0
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("mode", ["1", "L", "P", "I;16", "CMYK", "RGBA"])
def test_a_scan_in_any_mode_is_read(mode):
    scan = made.sigil(made.page(300))
    if mode == "RGBA":  # black, on nothing
        black = Image.new("L", scan.size)
        scan = Image.merge(mode, (black, black, black, ImageOps.invert(scan.convert("L"))))
    elif mode == "I;16":
        scan = scan.convert("L").convert("I").point(lambda value: value * 257)
    ink = lift("scan.tif", saved(scan.convert(mode, dither=Image.Dither.NONE), "TIFF"))
    assert ink.cover.width == pytest.approx(195, abs=15)


def test_a_bad_picture_is_refused_with_a_remedy_and_changes_nothing(journals, tmp_path):
    game = stopped_at(Library(journals), "entry")
    good = saved(made.sigil(made.page(200)))
    header = b"IHDR" + struct.pack(">II", 9000, 9000) + good[24:29]
    refusals = {
        b"\0\0\0\x18ftypheic\0\0\0\0mif1heic": "HEIC .* as JPEG",
        b"<svg onload='x()'/>": "not a JPEG",
        b"": "not a JPEG",
        good[: len(good) // 2]: "damaged",
        good[:12] + header + struct.pack(">I", zlib.crc32(header)) + good[33:]: "million pixels",
        good + bytes(25_000_000): "over 25 MB",
        saved(made.page(200)): "No drawing can be seen",
        saved(Image.new("RGB", (200, 200))): "No drawing can be seen",
        saved(Image.new("RGB", (1, 1))): "too small",
    }
    for data, said in refusals.items():
        (tmp_path / "bad.png").write_bytes(data)
        done = grimoire("glyph", "set", game.state.spell(1).face, tmp_path / "bad.png")
        assert done.code == 1 and re.search(said, done.err), said
    assert not (journals / "drawings").exists()


def telling(format):
    """A picture that tells of its camera in every way that its format has."""
    text = PngImagePlugin.PngInfo()
    text.add_text("Place", made.CAMERA)
    told = {"exif": made.exif(), "xmp": SECRET, "comment": SECRET, "pnginfo": text}
    return saved(made.sigil(made.page(90)), format, progressive=True, **told) + SECRET


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "GIF"])
def test_a_picture_enters_the_journal_with_its_pixels_and_nothing_else(format, tmp_path):
    given = telling(format)
    kept = (tmp_path / store_picture(Attachment("moth", given), tmp_path)).read_bytes()
    before, after = (Image.open(io.BytesIO(data)) for data in (given, kept))
    assert SECRET not in kept and after.tobytes() == before.tobytes()
    assert dict(after.getexif()) == ({0x0112: 6} if format == "JPEG" else {})
    assert not any(SECRET in without_metadata(given[:end]) for end in range(0, len(given), 7))


def test_a_picture_put_in_the_folder_by_hand_tells_the_book_nothing(journals):
    game = stopped_at(Library(journals), "entry")
    (journals / "moth.jpg").write_bytes(telling("JPEG"))
    game.answer("![](moth.jpg)")
    book = game.export("html").path.read_text(encoding="utf-8")
    (shown,) = re.findall('image/jpeg;base64,([^"]+)', book)
    assert SECRET not in base64.b64decode(shown)
