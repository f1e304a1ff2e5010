"""A glyph in braille dots, or in ASCII. The smaller it is, the more detail is left out."""

import math
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import pairwise

from companion.press.glyph import figure, pen
from companion.press.glyph.figure import ORBIT
from companion.press.glyph.pen import Mark, circle, place
from companion.press.glyph.sigils import sigil
from companion.rules.spell import Spell

_BRAILLE = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))

Dots = dict[tuple[int, int], complex]  # each inked dot, and which way the pen was going


def draw(spell: Spell, columns: int, rows: int, ascii: bool = False) -> list[str]:
    """`rows` lines of `columns` characters, with the glyph in their middle."""
    return list(_drawn(spell, max(columns, 0), max(rows, 0), ascii))


@lru_cache(maxsize=128)
def _drawn(spell: Spell, columns: int, rows: int, ascii: bool) -> tuple[str, ...]:
    across = min(columns * 2, rows * 4)
    if across < 4:
        return (" " * columns,) * rows
    marks, radius = _simplified(spell, across // 2 if ascii else across)
    scale = (across - 2) / (2 * radius)
    middle = complex(columns, rows * 2)
    dots: Dots = {}
    for mark in place(marks, middle + 0.01, scale):
        _ink(mark, dots)
    cells = _letters(dots) if ascii else _braille(dots)
    return tuple("".join(cells.get((x, y), " ") for x in range(columns)) for y in range(rows))


def _simplified(spell: Spell, across: int) -> tuple[list[Mark], float]:
    """The marks that so many dots can show, and their radius."""
    boss = 150 if across < 56 else 128 if across < 96 else 108
    radius = ORBIT + boss - 10.0
    marks = figure.sides(spell, boss if spell.cards else 0, plain=across < 56)
    for way in figure.corners(spell.face) if spell.cards else ():
        marks += place(sigil(spell.cards[0], finials=across >= 96), ORBIT * way, boss / 56)
    if across >= 72:
        marks += figure.emblem(spell)
    if across >= 56:
        radius += 36
        marks.append(circle(0, radius))
    marks = figure.scarred(marks, spell, radius - 110, 1.2)
    if across >= 72 and spell.ornaments:
        depth = min(7500 / across, 220 / len(spell.ornaments))
        marks += figure.circlets(spell, radius, depth)
        radius += depth * len(spell.ornaments)
    if spell.fate == "failed":
        gap = 1.8 * 2 * radius / across
        return figure.broken(marks, spell, radius, gap), radius + gap
    return marks, radius


def _ink(mark: Mark, dots: Dots) -> None:
    for contour in mark.contours:
        trail = list(pen.points(contour, 0.4))
        if mark.manner == "fill":
            _flood(trail, dots)
            continue
        steps: list[tuple[int, int, complex]] = []
        for a, b in pairwise(trail):
            x, y = math.floor(a.real), math.floor(a.imag)
            if steps and steps[-1][:2] == (x, y):
                continue
            if len(steps) > 1 and abs(steps[-2][0] - x) == abs(steps[-2][1] - y) == 1:
                steps.pop()  # the corner of a stair only thickens the line
            steps.append((x, y, b - a))
        for x, y, way in steps[:: 3 if mark.manner == "dots" else 1]:
            dots[x, y] = way


def _flood(outline: list[complex], dots: Dots) -> None:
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


def _braille(dots: Dots) -> dict[tuple[int, int], str]:
    cells: Counter[tuple[int, int]] = Counter()
    for x, y in dots:
        cells[x // 2, y // 4] += _BRAILLE[y % 4][x % 2]
    return {cell: chr(0x2800 + bits) for cell, bits in cells.items()}


def _letters(dots: Dots) -> dict[tuple[int, int], str]:
    cells = defaultdict(list)
    for (x, y), way in dots.items():
        cells[x // 2, y // 4].append((y % 4, way))
    return {cell: _letter(inked) for cell, inked in cells.items()}


def _letter(inked: list[tuple[int, complex]]) -> str:
    height = sum(y for y, _ in inked) / len(inked)
    ways = [(way / abs(way)) ** 2 for _, way in inked if way]  # squared, a line has one direction
    if len(ways) * 2 < len(inked):
        return "#" if len(inked) > 3 else "*"
    lie = sum(ways) / len(ways)
    if len(inked) == 1:
        return "'" if height < 1.5 else "."
    if abs(lie) < 0.45:
        return "+"
    if lie.real > 0.5:
        return "_" if height > 2.4 else "-"
    return "|" if lie.real < -0.8 else "\\" if lie.imag > 0 else "/"
