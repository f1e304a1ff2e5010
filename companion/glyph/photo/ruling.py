"""Take the printed lines off ruled or squared paper, and keep what was drawn across them."""

import math
from dataclasses import dataclass
from statistics import median

from PIL import Image, ImageChops, ImageDraw

from companion.glyph.photo import pixels

_COLUMNS = 96
_STEEPEST = 0.3
_FEWEST = 6  # fewer lines than this across the whole paper were drawn by the player
_DARKEST = 130  # and so was a darker one


@dataclass(frozen=True)
class _Line:
    middle: float  # its height halfway across
    rise: float  # from one side to the other
    dark: int


def unruled(dark: Image.Image, inside: Image.Image) -> tuple[Image.Image, float]:
    """The darkness less any ruling, and by how many degrees that leant."""
    lean, ruled = 0.0, False
    for way in (-1, 1):
        lines = _lines(dark, inside)
        if len(lines) >= (1 if ruled else _FEWEST):  # ruled paper may have a margin
            if not ruled:
                slope = median(line.rise for line in lines) / dark.width
                lean, ruled = -way * math.degrees(math.atan(slope)), True
            dark = _without(dark, lines)
        dark, inside = (each.transpose(Image.Transpose.TRANSPOSE) for each in (dark, inside))
    return dark, lean


def _lines(dark: Image.Image, inside: Image.Image) -> list[_Line]:
    """Each has a slope of its own, since lines draw together in a photograph taken aslant."""
    step = max(round(max(dark.size) / 700), 1)
    size = (_COLUMNS, dark.height // step)
    strips = pixels.dilated(dark, 0, step).resize(size, Image.Resampling.BOX)
    paper = pixels.above(inside.resize(size, Image.Resampling.BOX), 250)
    ridges = ImageChops.subtract(strips, pixels.eroded(strips, 0, 5))
    seen = ImageChops.darker(pixels.dilated(pixels.above(ridges, 9), 0, 1), paper)
    layers = Image.merge("RGB", (seen, paper, ImageChops.darker(strips, paper)))
    most = int(_STEEPEST * dark.width / step) // 2 * 2
    beyond = most // 2  # a line that cuts a corner is outside the picture when halfway across
    tall, found = (_COLUMNS, size[1] + 2 * beyond), []
    for rise in range(-most, most + 1, 2):
        shear = (1, 0, 0, rise / _COLUMNS, 1, -rise / 2 - beyond)
        rows = layers.transform(tall, Image.Transform.AFFINE, shear).reduce((_COLUMNS, 1)).tobytes()
        found += [
            (strength / room * hits / room, row - beyond, rise)
            for row, (hits, room, strength) in enumerate(
                zip(rows[::3], rows[1::3], rows[2::3], strict=True)
            )
            if hits > 0.9 * room and room > 30
        ]
    best: list[tuple[int, int]] = []
    for _, row, rise in sorted(found, reverse=True):
        if all(abs(row - other) > 6 + abs(rise - its) / 2 for other, its in best):
            best.append((row, rise))
    lines, scale = [], dark.height / size[1]
    for row, rise in best:
        along = Image.new("L", size)
        ImageDraw.Draw(along).line((0, row - rise / 2, _COLUMNS, row + rise / 2), fill=255)
        level = pixels.percentile(strips, 0.5, ImageChops.darker(along, paper))
        lines.append(_Line((row + 0.5) * scale, rise * scale, level))
    return [line for line in lines if line.dark < _DARKEST]


def _without(dark: Image.Image, lines: list[_Line]) -> Image.Image:
    """Along a line, ink stays if it is darker than the line, or goes on above and below it."""
    reach = max(round(max(dark.size) / 450), 2)
    ruling = Image.new("L", dark.size)
    for line in lines:
        top = round(line.middle - abs(line.rise) / 2) - 2 * reach
        box = (0, top, dark.width, top + round(abs(line.rise)) + 4 * reach)
        own = _printed(dark.crop(box), line, 4 * reach)
        ruling.paste(ImageChops.lighter(ruling.crop(box), own), box)
    crossing = pixels.dilated(pixels.eroded(dark, 0, reach), 0, reach)
    return ImageChops.lighter(ImageChops.subtract(dark, ruling), crossing)


def _printed(band: Image.Image, line: _Line, depth: int) -> Image.Image:
    """Of a band that a line runs through from corner to corner, what goes on and on along it."""
    slope, start = line.rise / band.width, max(-line.rise, 0)
    affine = Image.Transform.AFFINE
    level = band.transform((band.width, depth), affine, (1, 0, 0, slope, 1, start))
    coarse = pixels.dilated(level.resize((_COLUMNS * 2, depth), Image.Resampling.BOX), 0, 1)
    lasting = pixels.dilated(pixels.eroded(coarse, 14, 0), 16, 0)
    lasting = lasting.point(lambda value: min(value, line.dark) * 1.25).resize(
        level.size, Image.Resampling.NEAREST
    )
    return lasting.transform(band.size, affine, (1, 0, 0, -slope, 1, -start))
