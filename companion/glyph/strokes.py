"""Build and transform strokes and shapes.

A point is a complex number, and y runs down. So adding moves a point, and multiplying turns and
scales it about the origin.
"""

import cmath
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Literal

Curve = tuple[complex, complex, complex, complex]  # a cubic Bézier
Contour = tuple[Curve, ...]
Region = Callable[[complex], bool]

UP = -1j
# Line widths, in a glyph that is 1000 across. The finest still prints when that is 3 cm.
HAIR, THIN, BOLD = 2.6, 4.2, 8.0


@dataclass(frozen=True)
class Mark:
    """Some lines, or a filled shape. A `nib` line swells and thins, as a broad pen's does."""

    contours: tuple[Contour, ...]
    width: float = THIN
    style: Literal["line", "nib", "dots", "fill"] = "line"
    red: bool = False

    @property
    def middle(self) -> complex:
        starts = [curve[0] for contour in self.contours for curve in contour]
        return sum(starts) / len(starts)


def turn(fraction: float) -> complex:
    """A multiplier that turns points clockwise by a fraction of a circle."""
    return cmath.rect(1, fraction * math.tau)


def _straight(a: complex, b: complex) -> Curve:
    return (a, a + (b - a) / 3, b - (b - a) / 3, b)


def line(*points: complex, width: float = THIN) -> Mark:
    return Mark((tuple(_straight(a, b) for a, b in pairwise(points)),), width)


def solid(mark: Mark) -> Mark:
    return replace(mark, style="fill")


def dotted(mark: Mark) -> Mark:
    return replace(mark, style="dots")


def trace(
    function: Callable[[float], complex], pieces: int, width: float = THIN, step: float = 1e-5
) -> Mark:
    """The smooth curve that `function` follows from 0 to 1."""
    knots = [
        (function(t), (function(t + step) - function(t - step)) / (6 * step * pieces))
        for t in (i / pieces for i in range(pieces + 1))
    ]
    return Mark((tuple((a, a + da, b - db, b) for (a, da), (b, db) in pairwise(knots)),), width)


def circle(centre: complex, radius: float, width: float = THIN) -> Mark:
    handle = 0.55228  # the length of a Bézier handle that gives a quarter circle of radius 1
    quarters = ((radius * q, radius * q * 1j) for q in (UP, 1, 1j, -1))
    curves = ((a, a + b * handle, b + a * handle, b) for a, b in quarters)
    return Mark(
        (tuple((a + centre, b + centre, c + centre, d + centre) for a, b, c, d in curves),), width
    )


def dot(centre: complex, radius: float) -> Mark:
    return solid(circle(centre, radius))


def path(text: str, width: float = THIN) -> Mark:
    """A mark from SVG's absolute M, L, Q, C and Z, with points written `x,y`."""
    contours: list[list[Curve]] = []
    points: list[complex] = []
    verb, first, here = "M", 0j, 0j
    for word in text.split():
        if word.isalpha():
            verb = word
        else:
            points.append(complex(*map(float, word.split(","))))
        if verb == "M" and points:
            contours.append([])
            first = points[0]
        elif verb == "Z":
            points = [first]
            contours[-1].append(_straight(here, first))
        elif verb == "L" and points:
            contours[-1].append(_straight(here, points[0]))
        elif verb == "Q" and len(points) == 2:
            handle, end = points
            contours[-1].append((here, (here + 2 * handle) / 3, (end + 2 * handle) / 3, end))
        elif verb == "C" and len(points) == 3:
            contours[-1].append((here, points[0], points[1], points[2]))
        else:
            continue
        here, points = points[-1], []
    return Mark(tuple(map(tuple, contours)), width)


def transformed(mark: Mark, to: Callable[[complex], complex]) -> Mark:
    """A mark with each of its control points moved by a function."""
    contours = [tuple([(to(a), to(b), to(c), to(d)) for a, b, c, d in k]) for k in mark.contours]
    return Mark(tuple(contours), mark.width, mark.style, mark.red)


def place(marks: Iterable[Mark], at: complex = 0, by: complex = 1) -> list[Mark]:
    """Marks scaled and turned `by` a multiplier, then moved. Lines keep their weight."""
    return [transformed(mark, lambda point: point * by + at) for mark in marks]


def mirrored(mark: Mark) -> Mark:
    return transformed(mark, lambda point: -point.conjugate())


def coloured(marks: Iterable[Mark], red: bool) -> list[Mark]:
    return [Mark(mark.contours, mark.width, mark.style, red) for mark in marks]


def _point_at(curve: Curve, t: float) -> complex:
    a, b, c, d = curve
    s = 1 - t
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d)


def _subcurve(curve: Curve, start: float, end: float) -> Curve:
    def handle(t: float) -> complex:
        a, b, c, d = curve
        return ((1 - t) ** 2 * (b - a) + 2 * t * (1 - t) * (c - b) + t * t * (d - c)) * (
            end - start
        )

    first, last = _point_at(curve, start), _point_at(curve, end)
    return (first, first + handle(start), last - handle(end), last)


def _steps(curve: Curve, spacing: float) -> int:
    return max(1, math.ceil(sum(abs(b - a) for a, b in pairwise(curve)) / spacing))


def points(contour: Contour, spacing: float) -> Iterator[complex]:
    """Points along a contour, about `spacing` apart."""
    yield contour[0][0]
    for curve in contour:
        steps = _steps(curve, spacing)
        yield from (_point_at(curve, i / steps) for i in range(1, steps + 1))


def as_polyline(mark: Mark) -> Mark:
    """A mark in short straight pieces, which stay true under any transformation."""
    return replace(mark, contours=tuple(line(*points(c, 5)).contours[0] for c in mark.contours))


def _intervals_within(curve: Curve, region: Region) -> Iterator[tuple[float, float]]:
    """The ranges of t, from 0 to 1, in which a curve is in a region. Edges are found by halving."""
    steps = _steps(curve, 7)
    start, inside = 0.0, region(curve[0])
    for i in range(1, steps + 1):
        low, high = (i - 1) / steps, i / steps
        if region(_point_at(curve, high)) == inside:
            continue
        for _ in range(6):
            half = (low + high) / 2
            low, high = (half, high) if region(_point_at(curve, half)) == inside else (low, half)
        if inside:
            yield start, low
        start, inside = high, not inside
    if inside and start < 1:
        yield start, 1


def clear_of(marks: Sequence[Mark], centres: Sequence[complex], radius: float) -> list[Mark]:
    """What lies outside some circles."""
    kept = []
    for mark in marks:
        # A curve never leaves the hull of its points, and most marks are near no circle at all.
        hull = [point for contour in mark.contours for curve in contour for point in curve]
        middle = sum(hull) / len(hull)
        reach = radius + max([abs(point - middle) for point in hull])
        near = [centre for centre in centres if abs(centre - middle) <= reach]
        kept += within([mark], partial(_outside, near, radius)) if near else [mark]
    return kept


def _outside(centres: Sequence[complex], radius: float, point: complex) -> bool:
    return min([abs(point - centre) for centre in centres]) >= radius


def within(marks: Sequence[Mark], region: Region) -> list[Mark]:
    """What lies in a region. Lines are cut at its edge; a filled shape stays or goes whole."""
    kept = []
    for mark in marks:
        if mark.style == "fill":
            if region(mark.middle):
                kept.append(mark)
            continue
        contours: list[list[Curve]] = []
        for curve in (curve for contour in mark.contours for curve in contour):
            for start, end in _intervals_within(curve, region):
                part = _subcurve(curve, start, end)
                if not contours or abs(contours[-1][-1][3] - part[0]) > 1e-6:
                    contours.append([])
                contours[-1].append(part)
        if contours:
            kept.append(replace(mark, contours=tuple(map(tuple, contours))))
    return kept
