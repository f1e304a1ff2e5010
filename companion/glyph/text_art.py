"""A glyph in braille dots, or in ASCII. The smaller it is, the more detail is left out."""

import io
import math
from collections import Counter, defaultdict
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from companion.glyph import geometry, strokes
from companion.glyph.drawing import Drawing
from companion.glyph.geometry import CORNER_DISTANCE
from companion.glyph.sigils import sigil
from companion.glyph.strokes import Mark, circle, place
from companion.rules.engine.cards import rank
from companion.rules.grimoire.spell import Spell

_BRAILLE = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
_ASCII_SIGILS = "OHYTCAU8MW"  # the letter most like each sigil

Cells = dict[tuple[int, int], str]
Dots = dict[tuple[int, int], complex]  # each inked dot, and which way the pen was going


def draw(
    spell: Spell, columns: int, rows: int, ascii: bool = False, drawing: Drawing | None = None
) -> list[str]:
    """`rows` lines of `columns` characters, with the glyph in their middle."""
    return list(_drawn(spell, max(columns, 0), max(rows, 0), ascii, drawing))


def of_marks(marks: list[Mark], radius: float, columns: int, rows: int) -> list[str]:
    """Any marks within `radius` of the origin, in braille dots."""
    dots: Dots = {}
    scale = (min(columns * 2, rows * 4) - 1.1) / (2 * radius)
    for mark in place(marks, complex(columns, rows * 2) + 0.01, scale):
        _plot(mark, dots)
    return list(_rows(_braille(dots), columns, rows))


@lru_cache(maxsize=128)
def _drawn(
    spell: Spell, columns: int, rows: int, ascii: bool, drawing: Drawing | None
) -> tuple[str, ...]:
    across = min(columns * 2, rows * 4)  # in dots: a braille character has 2 by 4
    if across < 4:
        return (" " * columns,) * rows
    middle = complex(columns, rows * 2)
    resolution = across // 2 if ascii else across
    if drawing and drawing.alone and resolution >= 24:
        left, top, right, bottom = drawing.box
        scale = (across - 1.1) / max(right - left, bottom - top, 1)
        own = _drawing_dots(
            drawing, middle + 0.01 + 0.01j - complex(left + right, top + bottom) / 2 * scale, scale
        )
        return _rows(_letters(own) if ascii else _braille(own), columns, rows)
    if ascii and resolution < 48:
        return _rows(_ascii_outline(spell, middle, across), columns, rows)
    marks, radius = _miniature(spell) if resolution < 48 else _simplified(spell, resolution)
    if spell.fate == "failed":
        gap = 3.6 * radius / resolution
        marks, radius = geometry.broken(marks, spell, radius, gap), radius + gap
    drawing = drawing if resolution >= 48 else None  # a miniature has no place for it
    radius = max(radius, drawing.reach) if drawing else radius
    scale = (across - 1.1) / (2 * radius)
    dots = _drawing_dots(drawing, middle, scale / 10) if drawing else {}
    for mark in place(marks, middle + 0.01, scale):
        _plot(mark, dots)
    return _rows(_letters(dots) if ascii else _braille(dots), columns, rows)


def _drawing_dots(drawing: Drawing, at: complex, scale: float) -> Dots:
    """The player's drawing, scaled and then moved."""
    dots: Dots = {}
    for stroke in drawing.strokes:
        points = [complex(x, y) * scale + at for x, y, _ in stroke.points]
        _plot(strokes.line(*points, points[-1]), dots)
    if drawing.scan:
        from PIL import Image

        left, top, right, bottom = drawing.scan.box
        start = complex(left, top) * scale + at
        size = (max(round((right - left) * scale), 1), max(round((bottom - top) * scale), 1))
        with suppress(OSError):
            ink = Image.open(io.BytesIO(drawing.scan.png), formats=["PNG"]).convert("RGBA")
            cover = ink.getchannel("A").resize(size, Image.Resampling.BOX).tobytes()
            least = max(cover) * 0.3
            for y, x in (divmod(i, size[0]) for i, value in enumerate(cover) if value > least):
                dots[round(start.real) + x, round(start.imag) + y] = 0
    return dots


def _rows(cells: Cells, columns: int, rows: int) -> tuple[str, ...]:
    return tuple("".join(cells.get((x, y), " ") for x in range(columns)) for y in range(rows))


def _corner_positions(spell: Spell) -> list[complex]:
    """The corners of the bare shape, as large as fits in a square of side 1000."""
    directions = geometry.corners(spell.face)
    size = 470 / max(direction.real for direction in directions)
    drop = (1 - max(direction.imag for direction in directions)) / 2
    return [(direction + drop * 1j) * size for direction in directions]


def _ascii_outline(spell: Spell, middle: complex, across: int) -> Cells:
    """The shape as a typewriter would make it, with a letter for each sigil."""
    positions = [
        middle - 0.01 + position * (across - 2) / 1000 for position in _corner_positions(spell)
    ]
    corners = [(int(position.real // 2), int(position.imag // 4)) for position in positions]
    cells: Cells = {}
    for (x, y), (to_x, to_y) in pairwise([*corners, corners[0]]):
        steps = abs(to_y - y) or abs(to_x - x)
        stroke = "-" if y == to_y else "\\" if (to_x - x) * (to_y - y) > 0 else "/"
        for i in range(1, steps):
            joined = len(spell.cards) > 1 and abs(2 * i - steps) <= 1
            at = (round(x + (to_x - x) * i / steps), round(y + (to_y - y) * i / steps))
            cells[at] = "*" if joined else stroke
    top_x, top_y = corners[0]
    if spell.fate == "failed":
        for y in range(top_y + 1, max(y for _, y in corners) + 1):
            cells[top_x, y] = "<>"[y % 2]
    letter = _ASCII_SIGILS[rank(spell.cards[0]) - 1] if spell.cards else "."
    return cells | dict.fromkeys(corners, letter)


def _miniature(spell: Spell) -> tuple[list[Mark], float]:
    """Where sigils at the corners would be smudges: the shape, and its sigil once, inside it."""
    positions = _corner_positions(spell)
    middle = sum(positions) / len(positions)
    inside = abs((positions[0] + positions[1]) / 2 - middle)
    marks = [strokes.line(*positions, positions[0])]
    if spell.cards and spell.fate != "failed":
        marks += place(sigil(spell.cards[0], finials=False), middle, inside / 62)
    if len(spell.cards) > 1:
        for a, b in pairwise([*positions, positions[0]]):
            out = (a + b) / 2 - middle
            marks.append(strokes.line(middle + out, middle + out * min(1 + 95 / inside, 1.35)))
    return marks, 500


def _simplified(spell: Spell, across: int) -> tuple[list[Mark], float]:
    """The marks that so many dots can show, and their radius."""
    corner_radius = 128 if across < 96 else 108
    radius = CORNER_DISTANCE + corner_radius + 26.0
    marks = geometry.sides(spell, corner_radius if spell.cards else 0, plain=across < 72)
    for direction in geometry.corners(spell.face) if spell.cards else ():
        marks += place(
            sigil(spell.cards[0], finials=across >= 96),
            CORNER_DISTANCE * direction,
            corner_radius / 56,
        )
    if across >= 72:
        marks += geometry.emblem(spell)
    marks = geometry.scarred([*marks, circle(0, radius)], spell, radius - 110, 1.2)
    if across < 80:
        for _ in spell.ornaments[:2]:
            radius += 2200 / across
            marks.append(strokes.dotted(circle(0, radius)))
    elif spell.ornaments:
        depth = min(6500 / across, 200 / len(spell.ornaments))
        marks += geometry.ornament_rings(spell, radius, depth)
        radius += depth * len(spell.ornaments)
    return marks, radius


def _plot(mark: Mark, dots: Dots) -> None:
    for contour in mark.contours:
        trail = list(strokes.points(contour, 0.4))
        if mark.style == "fill":
            _fill(trail, dots)
            continue
        steps: list[tuple[int, int, complex]] = []
        for a, b in pairwise(trail):
            x, y = math.floor(a.real), math.floor(a.imag)
            if steps and steps[-1][:2] == (x, y):
                continue
            if len(steps) > 1 and abs(steps[-2][0] - x) == abs(steps[-2][1] - y) == 1:
                steps.pop()  # the corner of a stair only thickens the line
            steps.append((x, y, b - a))
        for x, y, direction in steps[:: 3 if mark.style == "dots" else 1]:
            dots[x, y] = direction


def _fill(outline: list[complex], dots: Dots) -> None:
    crossings = defaultdict(list)
    for a, b in pairwise([*outline, outline[0]]):
        low, high = sorted((a.imag, b.imag))
        for y in range(math.ceil(low - 0.5), math.ceil(high - 0.5)):
            crossings[y].append(a.real + (b - a).real * (y + 0.5 - a.imag) / (b - a).imag)
    for y, xs in crossings.items():
        xs.sort()
        for left, right in zip(xs[::2], xs[1::2], strict=False):
            for x in range(round(left), round(right)) or [math.floor((left + right) / 2)]:
                dots[x, y] = 0


def _braille(dots: Dots) -> Cells:
    cells: Counter[tuple[int, int]] = Counter()
    for x, y in dots:
        cells[x // 2, y // 4] += _BRAILLE[y % 4][x % 2]
    return {cell: chr(0x2800 + bits) for cell, bits in cells.items()}


def _letters(dots: Dots) -> Cells:
    cells = defaultdict(list)
    for (x, y), direction in dots.items():
        cells[x // 2, y // 4].append((y % 4, direction))
    return {cell: _letter(inked) for cell, inked in cells.items()}


def _letter(inked: list[tuple[int, complex]]) -> str:
    height = sum(y for y, _ in inked) / len(inked)
    # Squaring doubles the angle, so that a line counts the same whichever way it was drawn.
    directions = [(direction / abs(direction)) ** 2 for _, direction in inked if direction]
    if len(directions) * 2 < len(inked):
        return "#" if len(inked) > 3 else "*"
    slope = sum(directions) / len(directions)
    if len(inked) == 1:
        return "'" if height < 1.5 else "."
    if abs(slope) < 0.45:
        return "+"
    if slope.real > 0.5:
        return "_" if height > 2.4 else "-"
    return "|" if slope.real < -0.8 else "\\" if slope.imag > 0 else "/"
