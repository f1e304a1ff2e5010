"""The ten ways to join one sigil to the next. Each runs from -half to half; outward is up."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from companion.glyph.strokes import BOLD, HAIR, THIN, Mark, circle, dot, line, path, solid, trace


@dataclass(frozen=True)
class Join:
    noun: str
    draw: Callable[[float], list[Mark]]
    reach: float  # how far out it lies at its middle, where the suit's finial stands

    @property
    def name(self) -> str:
        return f"The {self.noun}"


def _positions_along(half: float, spacing: float) -> list[float]:
    """Evenly spaced positions from end to end, with one in the middle."""
    count = max(1, round(half / spacing))
    return [half * i / count for i in range(-count, count + 1)]


def _rails(half: float, *offsets: float, width: float = HAIR) -> list[Mark]:
    return [line(complex(-half - 30, y), complex(half + 30, y), width=width) for y in offsets]


def _wave(half: float, length: float, height: float, width: float) -> Mark:
    humps = 2 * round(half / length - 0.5) + 1
    return trace(
        lambda t: complex(half * (2 * t - 1), -height * math.cos((t - 0.5) * humps * math.pi)),
        4 * humps,
        width,
    )


def _rod(half: float) -> list[Mark]:
    return [*_rails(half, 0, width=BOLD * 1.9), *_rails(half, -17, 17)]


def _ladder(half: float) -> list[Mark]:
    rungs = [line(x - 19j, x + 19j) for x in _positions_along(half, 27)]
    return [*_rails(half, -19, 19, width=BOLD * 0.8), *rungs]


def _bow(half: float) -> list[Mark]:
    blade = path(f"M {-half},-6 Q 0,-108 {half},-6 Q 0,-76 {-half},-6")
    return [blade, solid(blade), *_rails(half, 6, width=THIN), dot(-17j, 8)]


def _battlement(half: float) -> list[Mark]:
    count = 4 * round((half / 15 - 1) / 4) + 1
    corners = [
        complex(half * (2 * (i + side) / count - 1), 12 if i % 2 else -22)
        for i in range(count)
        for side in (0, 1)
    ]
    return [line(*corners, width=BOLD * 0.85), *_rails(half, 26)]


def _loom(half: float) -> list[Mark]:
    swags = [
        path(f"M {-half - 9},{y / 4} Q 0,{y} {half + 9},{y / 4}", HAIR * 1.3)
        for y in (-84, -42, 42, 84)
    ]
    return [*swags, *_rails(half, 0, width=HAIR * 1.3), line(-52j, 52j, width=HAIR * 1.3)]


def _serpent(half: float) -> list[Mark]:
    humps = 3 if half < 160 else 5

    def side(sign: int) -> Mark:
        def at(t: float) -> complex:
            angle = (t - 0.5) * humps * math.pi
            ahead = complex(2 * half, 27 * humps * math.pi * math.sin(angle))
            girth = 3 + 7 * math.sin(t * math.pi)
            spine = complex(half * (2 * t - 1), -27 * math.cos(angle))
            return spine + sign * 1j * girth * ahead / abs(ahead)

        return trace(lambda t: at(t if sign > 0 else 1 - t), 5 * humps)

    there, back = side(1).contours[0], side(-1).contours[0]
    tip = line(there[-1][3], back[0][0]).contours[0]
    return [solid(Mark((there + tip + back,))), *_rails(half, 0)]


def _saw(half: float) -> list[Mark]:
    positions = _positions_along(half, 23)
    middle = len(positions) // 2
    teeth = (x + (20j if (i - middle) % 2 else -20j) for i, x in enumerate(positions))
    return [line(*teeth, width=BOLD * 0.85)]


def _braid(half: float) -> list[Mark]:
    humps = 2 * round(half / 62 - 0.5) + 1
    eyes = [dot(half * ((2 * i + 1) / humps - 1), 6) for i in range(humps)]
    return [*(_wave(half, 62, height, BOLD * 0.75) for height in (22, -22)), *eyes]


def _feather(half: float) -> list[Mark]:
    barbs = [
        line(x + lean - 22j, x, x + lean + 22j)
        for x in _positions_along(half, 19)[1:-1]
        if (lean := math.copysign(19, x)) and x
    ]
    return [*_rails(half, 0, width=BOLD * 0.75), *barbs]


def _chain(half: float) -> list[Mark]:
    count = 2 * round(half / 58 - 0.5) + 1
    pitch = 2 * half / count
    links = [circle(pitch * (i + 0.5) - half, 20, BOLD * 0.75) for i in range(count)]
    bars = [
        line(max(x - pitch / 2 + 10, -half), min(x + pitch / 2 - 10, half), width=BOLD * 1.2)
        for x in (pitch * i - half for i in range(count + 1))
    ]
    return [*links, *bars]


JOINS = (
    Join("Rod", _rod, 17),
    Join("Ladder", _ladder, 19),
    Join("Bow", _bow, 56),
    Join("Battlement", _battlement, 22),
    Join("Loom", _loom, 52),
    Join("Serpent", _serpent, 30),
    Join("Saw", _saw, 20),
    Join("Braid", _braid, 22),
    Join("Feather", _feather, 0),
    Join("Chain", _chain, 20),
)
