"""Drawings on paper: the sheet, its photograph, bad pictures, and what a picture must not tell."""

import base64
import io
import re
import struct
import zlib

import pytest
from PIL import Image, ImageChops, ImageOps, ImageStat, PngImagePlugin

from benchmarks import photographs as made
from companion import Attachment, Library
from companion.app.writing.attachments import check_whole, store_picture
from companion.base.errors import UserError
from companion.glyph import drawing_files
from companion.glyph.photo.ink import lift
from companion.host.computer.computer import COMPUTER
from companion.host.computer.picture_metadata import without_metadata
from tests.support import grimoire
from tests.web.scenes import stopped_at

SECRET = made.CAMERA.encode()
UNSEEN = 2.55  # a `difference` of one part in a hundred, or 40 dB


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


def opened(data):
    return Image.open(io.BytesIO(data))


def difference(one, other):
    """Of two pictures as they are shown: the root mean square in the worst channel, out of 255."""
    one, other = (ImageOps.exif_transpose(each).convert("RGBA") for each in (one, other))
    assert one.size == other.size
    return max(ImageStat.Stat(ImageChops.difference(one, other)).rms)


@pytest.mark.parametrize(
    ("format", "loss"), [("JPEG", UNSEEN), ("PNG", 0), ("WEBP", UNSEEN), ("GIF", 0)]
)
def test_a_picture_enters_the_journal_upright_and_with_nothing_else(format, loss, tmp_path):
    given = telling(format)
    kept = (tmp_path / store_picture(Attachment("moth", given), tmp_path, COMPUTER)).read_bytes()
    assert SECRET not in kept and difference(opened(given), opened(kept)) <= loss
    assert dict(opened(kept).getexif()) == ({0x0112: 6} if format == "JPEG" else {})
    assert not any(SECRET in without_metadata(given[:end]) for end in range(0, len(given), 7))


def colourful(turn=0):
    ramp = Image.linear_gradient("L").rotate(turn)
    detail = Image.effect_mandelbrot((256, 256), (-2, -1.5, 1, 1.5), 60)
    return Image.merge("RGB", (ramp, detail, Image.radial_gradient("L")))


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
@pytest.mark.parametrize("quality", [60, 95])
def test_a_jpeg_does_not_wear_out_or_swell(mode, quality):
    given = kept = saved(colourful().convert(mode), "JPEG", quality=quality, icc_profile=b"colours")
    for _ in ("the journal", "a book", "a glyph in it"):
        kept = without_metadata(kept)
    assert difference(opened(given), opened(kept)) < UNSEEN
    assert len(kept) < 1.05 * len(given) and opened(kept).info["icc_profile"] == b"colours"


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_damaged_metadata_does_not_cost_the_picture(format):
    given = saved(colourful(), format, exif=b"Exif\0\0" + SECRET, dpi=(72, 72))
    kept = without_metadata(given)
    assert SECRET not in kept and opened(kept).size == (256, 256)


def test_a_phones_second_picture_is_dropped():
    given = saved(colourful(), "MPO", save_all=True, append_images=[colourful(90)], comment=SECRET)
    kept = without_metadata(given)
    assert SECRET not in kept and opened(kept).format == "JPEG"
    assert difference(opened(given), opened(kept)) < UNSEEN


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP"])
def test_an_animation_keeps_its_frames_and_its_transparency(format):
    frames = [Image.new("RGBA", (30, 10)) for _ in range(3)]
    for number, frame in enumerate(frames):
        frame.paste("red", (10 * number, 0, 10 * number + 10, 10))
    options = {"duration": [50, 100, 150], "loop": 0, "lossless": True, "comment": SECRET}
    options |= {"disposal": 2} if format == "GIF" else {"exif": made.exif()}
    given = saved(frames[0], format, save_all=True, append_images=frames[1:], **options)
    kept = without_metadata(given)
    before, after = opened(given), opened(kept)
    assert SECRET not in kept and (after.n_frames, after.info["loop"]) == (3, 0)
    for number in range(3):
        before.seek(number)
        after.seek(number)
        assert difference(before, after) == 0
        assert after.info["duration"] == before.info["duration"]


@pytest.mark.parametrize("kind", [b"tEXt", b"eXIf", b"caBX", b"tIME", b"ABCd", None])
def test_a_png_is_left_as_it_is_only_if_it_holds_nothing_else(kind):
    bare = saved(colourful(), "PNG", compress_level=1)
    assert without_metadata(bare) == bare
    if kind:
        body = kind + b"Place\0" + SECRET
        chunk = struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
        given = bare[:-12] + chunk + bare[-12:]
    else:
        given = bare + SECRET + bare
    assert SECRET not in without_metadata(given)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "GIF"])
def test_a_picture_that_is_cut_short_is_refused(format, tmp_path):
    whole = saved(colourful(), format)
    with pytest.raises(UserError, match=r"moth is damaged.*Save a smaller copy"):
        store_picture(Attachment("moth", whole[: len(whole) // 2]), tmp_path, COMPUTER)
    assert not (tmp_path / "pictures").exists()


def test_a_png_with_a_wrong_checksum_is_not_whole():
    data = bytearray(saved(colourful()))
    check_whole(Attachment("moth", bytes(data)), COMPUTER)
    data[100] ^= 1
    with pytest.raises(UserError, match="moth is damaged"):
        check_whole(Attachment("moth", bytes(data)), COMPUTER)


def test_a_picture_put_in_the_folder_by_hand_tells_the_book_nothing(journals):
    game = stopped_at(Library(journals), "entry")
    (journals / "moth.jpg").write_bytes(telling("JPEG"))
    game.answer("![](moth.jpg)")
    book = game.export("html").path.read_text(encoding="utf-8")
    (shown,) = re.findall('image/jpeg;base64,([^"]+)', book)
    assert SECRET not in base64.b64decode(shown)
