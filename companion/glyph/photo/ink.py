"""From a photograph to black and red ink on nothing, cropped, and placed on a glyph."""

import io
import math
from dataclasses import dataclass

from PIL import Image, ImageChops, ImageFilter

from companion.base.errors import UserError
from companion.glyph import geometry, sheet, strokes
from companion.glyph.colours import INK, RED_INK
from companion.glyph.drawing import Scan
from companion.glyph.photo import pixels
from companion.glyph.photo.decoding import open_photo
from companion.glyph.photo.ruling import unruled
from companion.glyph.photo.squaring import squared
from companion.rules.grimoire.spell import Spell

_SHADES = 16  # of each ink
_CELL = 4  # pixels: specks are judged, and the crop is made, on a grid of this size
_LONGEST = 1600  # pixels: 300 to the inch in an A5 book


@dataclass(frozen=True)
class Ink:
    cover: Image.Image  # how much ink there is
    red: Image.Image  # a mask
    origin: complex | None  # where the glyph's middle is, if it was drawn on our sheet

    def scan(self, radius: float | None = None) -> Scan:
        """Where it was on the sheet; or else in the middle, and filling a circle."""
        width, height = self.cover.size
        middle = complex(width, height) / 2
        if radius is None and self.origin is not None:
            middle = self.origin
        reach = max(
            abs(complex(x, row + 0.5) * _CELL - middle) + _CELL
            for blob in pixels.blobs(pixels.above(self.cover.reduce(_CELL), 0))
            for row, *ends in blob.runs
            for x in ends
        )
        by = 10 * (radius / reach if radius else 1)
        start, end = -middle * by, (complex(width, height) - middle) * by
        box = (round(start.real), round(start.imag), round(end.real), round(end.imag))
        return Scan(self._png(), box, math.ceil(reach * by))

    def traces(self, spell: Spell) -> bool:
        """Whether the player went over the shape's sides, and so means this in place of ours."""
        if self.origin is None:
            return True
        near = pixels.dilated(pixels.above(self.cover, 100).reduce(_CELL), 4, 4)
        spots = [geometry.CORNER_DISTANCE * way for way in geometry.corners(spell.face)]
        polygon = strokes.line(*spots, spots[0])
        outline = strokes.clear_of([polygon], spots, geometry.CORNER_RADIUS)[0]
        points = [(p + self.origin) / _CELL for c in outline.contours for p in strokes.points(c, 9)]
        inked = sum(
            0 <= p.real < near.width
            and 0 <= p.imag < near.height
            and bool(near.getpixel((int(p.real), int(p.imag))))
            for p in points
        )
        return inked > 0.7 * len(points)

    def _png(self) -> bytes:
        cover = pixels.shrunk(self.cover, _LONGEST)
        shades = cover.point([round(value * (_SHADES - 1) / 255) for value in range(256)])
        red = self.red.resize(cover.size, Image.Resampling.NEAREST)
        shades.paste(shades.point([value and value + _SHADES for value in range(256)]), mask=red)
        picture = Image.frombytes("P", cover.size, shades.tobytes())
        picture.putpalette(b"".join(bytes.fromhex(ink[1:]) * _SHADES for ink in (INK, RED_INK)))
        file = io.BytesIO()
        picture.save(file, "PNG", transparency=bytes(range(0, 256, 255 // (_SHADES - 1))) * 2)
        return file.getvalue()


def lift(name: str, data: bytes) -> Ink:
    """Raises `UserError`."""
    paper = squared(open_photo(name, data))
    reds, greens, blues = paper.picture.split()
    dark = pixels.darkness(blues if paper.is_sheet else greens)
    red = _redness(dark, pixels.darkness(reds))
    dark, lean = ImageChops.darker(dark, paper.inside), 0.0
    grain = pixels.percentile(dark, 0.5, paper.inside)
    if not paper.is_sheet:
        dark, lean = unruled(dark, paper.inside)
    if abs(lean) > 0.5:
        dark, red = (each.rotate(lean, Image.Resampling.BILINEAR, True) for each in (dark, red))
    cover = _levelled(dark, 30 if paper.is_sheet else min(16 + 2 * grain, 40))
    if not (box := _drawn_part(cover, whole=paper.is_sheet)):
        raise UserError(
            f"No drawing can be seen in {name}. Draw dark on pale paper, and photograph it "
            "from near by, in good light."
        )
    origin = complex(sheet.HALF - box[0], sheet.HALF - box[1]) if paper.is_sheet else None
    return Ink(cover.crop(box), red.crop(box), origin)


def _redness(dark: Image.Image, to_red_light: Image.Image) -> Image.Image:
    """Red ink lets through much more red light than it does of any other."""
    dark, to_red_light = (each.filter(ImageFilter.BoxBlur(3)) for each in (dark, to_red_light))
    return pixels.above(ImageChops.subtract(dark.point(lambda value: value * 0.6), to_red_light), 2)


def _levelled(dark: Image.Image, faintest: int) -> Image.Image:
    """The darkest lines become full ink, even if they are pencil. Lone specks and stains go."""
    firm = pixels.above(dark, faintest + 16)
    full = min(max(pixels.percentile(dark, 0.65, firm), faintest + 36), 165)
    shares = (min(max(value - faintest, 0) / (full - faintest), 1) for value in range(256))
    cover = dark.point([round(255 * share**0.8) for share in shares])
    near = pixels.dilated(pixels.above(firm.reduce(_CELL), 40), 2, 2)
    whole = near.resize((near.width * _CELL, near.height * _CELL), Image.Resampling.NEAREST)
    return ImageChops.darker(cover, whole.crop((0, 0, *cover.size)))


def _drawn_part(cover: Image.Image, *, whole: bool) -> tuple[int, int, int, int] | None:
    """The box round the large marks and all that is near them. On our sheet, round them all."""
    if not (box := cover.getbbox()):
        return None
    marks = pixels.blobs(pixels.dilated(pixels.above(cover.reduce(_CELL), 0), 2, 2))
    if not marks or marks[0].span < 12:
        return None
    if whole:
        return box
    left, top, right, bottom = marks[0].box
    near = marks[0].span / 6
    for mark in marks[1:]:
        x, y = mark.middle.real, mark.middle.imag
        close = left - near < x < right + near and top - near < y < bottom + near
        broad = min(mark.box[2] - mark.box[0], mark.box[3] - mark.box[1]) > mark.span / 5
        if close or (broad and mark.area > marks[0].area / 12):
            left, top = min(left, mark.box[0]), min(top, mark.box[1])
            right, bottom = max(right, mark.box[2]), max(bottom, mark.box[3])
    return left * _CELL, top * _CELL, right * _CELL, bottom * _CELL
