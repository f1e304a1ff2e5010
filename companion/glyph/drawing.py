"""A player's own drawing: its strokes as numbers, their limits, and the ink of a photograph.

Lengths are in tenths of a glyph's unit, from its middle. A glyph grows outward and never moves,
so a stroke stays where it was put, whatever cards come and go.
"""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from companion.base.errors import UserError

STROKE_LIMIT = 3_000
POINT_LIMIT = 100_000
TEXT_LIMIT = 2_500_000  # characters of JSON: room for that many points
EXTENT = 15_000  # no point lies further out along either axis
WIDEST = 600  # of a line

Box = tuple[int, int, int, int]  # left, top, right, bottom


@dataclass(frozen=True)
class Stroke:
    red: bool
    numbers: tuple[int, ...]  # x, y and the line's width there, for each point in turn

    @property
    def points(self) -> Iterator[tuple[int, int, int]]:
        return zip(self.numbers[::3], self.numbers[1::3], self.numbers[2::3], strict=True)


@dataclass(frozen=True)
class Scan:
    """The ink of a photographed drawing, on a transparent ground."""

    png: bytes
    box: Box
    reach: int  # how far the ink goes from the glyph's middle


@dataclass(frozen=True)
class Drawing:
    strokes: tuple[Stroke, ...] = ()
    alone: bool = False  # it takes the place of our glyph, and does not add to it
    scan: Scan | None = None

    def __bool__(self) -> bool:
        return bool(self.strokes or self.scan)

    @cached_property
    def box(self) -> Box:
        boxes = [self.scan.box] if self.scan else []
        for stroke in self.strokes:
            xs, ys, half = stroke.numbers[::3], stroke.numbers[1::3], max(stroke.numbers[2::3]) // 2
            boxes.append((min(xs) - half, min(ys) - half, max(xs) + half, max(ys) + half))
        left, top, right, bottom = zip(*boxes or [(0, 0, 0, 0)], strict=True)
        return min(left), min(top), max(right), max(bottom)

    @cached_property
    def radii(self) -> frozenset[int]:
        """The distances from the middle, in whole units, at which a stroke has a point."""
        points = (point for stroke in self.strokes for point in stroke.points)
        return frozenset(round(math.hypot(x, y) / 10) for x, y, _ in points)

    @property
    def reach(self) -> float:
        """The radius, in units, within which it all lies."""
        half = max((max(stroke.numbers[2::3]) for stroke in self.strokes), default=0) / 20
        return max(max(self.radii, default=0) + half, self.scan.reach / 10 if self.scan else 0)

    def touches(self, inner: float, outer: float) -> bool:
        """Whether the player may have drawn in a ring."""
        scanned = self.scan is not None and self.scan.reach / 10 > inner
        return scanned or any(inner <= radius <= outer for radius in self.radii)


def as_data(drawing: Drawing) -> dict[str, Any]:
    """The strokes as the pad sends them, and as they are stored."""
    strokes = [{"red": stroke.red, "points": stroke.numbers} for stroke in drawing.strokes]
    return {"alone": drawing.alone, "strokes": strokes}


def parse(text: str) -> tuple[Drawing, dict[str, Any]]:
    """The strokes in some JSON, and all that it holds. Raises `UserError`."""
    if len(text) > TEXT_LIMIT:
        raise _too_much()
    try:
        data = json.loads(text)
        strokes = tuple(Stroke(s["red"] is True, tuple(s["points"])) for s in data["strokes"])
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise _damaged() from error
    if len(strokes) > STROKE_LIMIT or sum(len(s.numbers) for s in strokes) > 3 * POINT_LIMIT:
        raise _too_much()
    if not all(_is_valid(stroke.numbers) for stroke in strokes):
        raise _damaged()
    return Drawing(strokes, data.get("alone") is True), data


def _is_valid(numbers: tuple[Any, ...]) -> bool:
    return (
        len(numbers) % 3 == 0
        and set(map(type, numbers)) == {int}
        and max(map(abs, numbers)) <= EXTENT
        and 0 < min(numbers[2::3]) <= max(numbers[2::3]) <= WIDEST
    )


def _too_much() -> UserError:
    return UserError(
        f"A drawing can hold {STROKE_LIMIT:,} strokes, of {POINT_LIMIT:,} points in all. "
        "Rub some out, and keep it again."
    )


def _damaged() -> UserError:
    return UserError("Those strokes cannot be read. Open the drawing pad again, and keep it there.")
