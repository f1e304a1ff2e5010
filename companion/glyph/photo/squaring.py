"""Find our sheet's targets, or the paper's edges, and undo the slant of the camera."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from PIL import Image, ImageChops, ImageDraw, ImageStat

from companion.glyph import sheet
from companion.glyph.photo import pixels
from companion.glyph.photo.pixels import Blob

Corners = Sequence[complex]  # clockwise on the screen
_LONGEST = 2016  # pixels, of paper that is not our sheet: half a phone's photograph


@dataclass(frozen=True)
class SquaredPaper:
    picture: Image.Image
    inside: Image.Image  # a mask of the part that may hold the drawing
    is_sheet: bool = False  # then a pixel is one of a glyph's units


def squared(photo: Image.Image) -> SquaredPaper:
    if corners := _targets(photo):
        side = 2 * sheet.HALF
        inside = Image.new("L", (side, side))
        ImageDraw.Draw(inside).ellipse((0, 0, side, side), fill=255)
        margin = sheet.HALF - sheet.TARGET
        return SquaredPaper(_warped(photo, corners, (side, side), margin), inside, is_sheet=True)
    lit = pixels.blank_paper(photo)
    lights = (_paper_like(lit, share) for share in (0.38, 0.55, 0.7, 0.82))
    widest = next(lights)
    for blob in (widest, *lights):
        if blob and (corners := _corners(blob, lit.size)):
            return _whole_page(photo, [corner * photo.width / lit.width for corner in corners])
    picture = pixels.shrunk(photo, _LONGEST)
    return SquaredPaper(picture, _filled(widest, lit.size).resize(picture.size))


def _whole_page(photo: Image.Image, corners: Corners) -> SquaredPaper:
    a, b, c, d = corners
    width, height = (abs(b - a) + abs(c - d)) / 2, (abs(d - a) + abs(c - b)) / 2
    by = min(_LONGEST / max(width, height), 1)
    size = (round(width * by), round(height * by))
    inside, edge = Image.new("L", size), max(size) // 70
    inside.paste(255, (edge, edge, size[0] - edge, size[1] - edge))
    return SquaredPaper(_warped(photo, corners, size), inside)


def _warped(
    photo: Image.Image, corners: Corners, size: tuple[int, int], margin: float = 0
) -> Image.Image:
    """The picture in which these corners are those of a rectangle, so far inside its edges."""
    p0, p1, p2, p3 = corners
    skew, one, other = p0 - p1 + p2 - p3, p1 - p2, p3 - p2
    g, h = _cross(skew, other) / _cross(one, other), _cross(one, skew) / _cross(one, other)
    width, height = size[0] - 2 * margin, size[1] - 2 * margin
    across, down = (p1 - p0 + g * p1) / width, (p3 - p0 + h * p3) / height
    g, h = g / width, h / height
    origin, scale = p0 - margin * (across + down), 1 - margin * (g + h)
    terms = (across.real, down.real, origin.real, across.imag, down.imag, origin.imag, g, h)
    data = [term / scale for term in terms]
    return photo.transform(size, Image.Transform.PERSPECTIVE, data, Image.Resampling.BILINEAR)


def _cross(a: complex, b: complex) -> float:
    return (a.conjugate() * b).imag


def _area(corners: Corners) -> float:
    """Of four corners; nothing unless each is a fair corner, turning the same way."""
    sides = [corners[i] - corners[i - 1] for i in range(4)]
    if any(_cross(sides[i - 1], sides[i]) <= abs(sides[i - 1] * sides[i]) / 2 for i in range(4)):
        return 0
    return _cross(corners[2] - corners[0], corners[3] - corners[1]) / 2


def _targets(photo: Image.Image) -> Corners | None:
    """The four targets of our sheet, from its top left. Each is a dot in a ring."""
    dark = pixels.darkness(pixels.shrunk(photo, 1100).getchannel("G"))
    found = [blob for blob in pixels.blobs(pixels.above(dark, 95))[:600] if blob.area > 12]
    dots = [blob for blob in found if blob.area > 0.45 * blob.span**2]
    rings = [blob for blob in found if 12 < blob.span < 130 and blob.area < 0.65 * blob.span**2]
    spots = [
        dot.middle
        for ring in rings
        for dot in dots
        if abs(dot.middle - ring.middle) < ring.span / 9 and 2 < ring.span / dot.span < 4.5
    ]
    for four in combinations(spots[:9], 4):
        middle = sum(four) / 4
        corners = sorted(four, key=lambda spot: cmath.phase(spot - middle))
        if _area(corners) > 200**2:
            ways = (corners[turn:] + corners[:turn] for turn in range(4))
            if len(upright := [way for way in ways if _has_bar(dark, way)]) == 1:
                return [corner * photo.width / dark.width for corner in upright[0]]
    return None


def _has_bar(dark: Image.Image, corners: Corners) -> bool:
    side = sheet.HALF // 5
    seen = _warped(dark, corners, (side, side), (sheet.HALF - sheet.TARGET) / 10)
    left, top, right, bottom = ((edge + sheet.HALF) // 10 for edge in sheet.BAR)
    bar, beyond = (
        ImageStat.Stat(seen.crop((left + by + 1, top + 1, right + by - 1, bottom - 1))).mean[0]
        for by in (0, 20)
    )
    return bar > 110 and beyond < bar / 2


def _paper_like(lit: Image.Image, share: float) -> Blob | None:
    """The largest patch with the paper's own tint, and at least this share of its light."""
    grey = lit.convert("L")
    white = pixels.percentile(grey, 0.95)
    colour = lit.convert("HSV").getchannel("S")
    tint = pixels.percentile(colour, 0.5, pixels.above(grey, white - 1))
    mask = ImageChops.subtract(pixels.above(grey, white * share), pixels.above(colour, tint + 60))
    return next(iter(pixels.blobs(mask)), None)


def _rows(blob: Blob) -> dict[int, tuple[int, int]]:
    rows: dict[int, tuple[int, int]] = {}
    for row, start, end in blob.runs:
        rows[row] = (rows.get(row, (start, end))[0], end)
    return rows


def _corners(blob: Blob, size: tuple[int, int]) -> Corners | None:
    """Those of a page that is wholly in sight."""
    left, top, right, bottom = blob.box
    if not (left and top and right < size[0] and bottom < size[1]):
        return None
    rows = _rows(blob)
    edge = [complex(x, row) for row, ends in rows.items() for x in ends]
    ways = (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j)
    corners = [max(edge, key=lambda point: (point / way).real) for way in ways]
    area = sum(end - start for start, end in rows.values())
    is_page = area > size[0] * size[1] / 8 and abs(_area(corners) / area - 1) < 0.04
    return corners if is_page else None


def _filled(blob: Blob | None, size: tuple[int, int]) -> Image.Image:
    """A mask of a patch and all that it encloses, a little way in from any edge of the paper."""
    mask = Image.new("L", size)
    for row, (start, end) in _rows(blob).items() if blob else ():
        mask.paste(255, (start, row, end, row + 1))
    return pixels.eroded(mask, 6, 6)
