"""Ornaments: each later card adds a ring outside the last, so the glyph grows outward."""

import math
from collections.abc import Callable

from companion.glyph.strokes import (
    BOLD,
    THIN,
    UP,
    Mark,
    circle,
    dot,
    dotted,
    line,
    path,
    place,
    solid,
    trace,
    turn,
)

# A motif stands on the origin. Motifs and spacings are given for a ring 60 deep, and then scaled.
_LEAF = solid(path("M 0,0 C 4,-14 22,-22 44,-20 C 36,-4 18,4 0,0"))
_MOON = solid(path("M 8,-22 C -32,-28 -32,28 8,22 C -14,15 -14,-15 8,-22"))
_STAR = solid(line(*((26 if k % 2 == 0 else 9.5) * UP * turn(k / 12) for k in range(13))))


class _Ring:
    """The ring that one ornament fills, from the radius `inner` outward by `depth`."""

    def __init__(self, inner: float, depth: float, corners: int) -> None:
        self.inner, self.depth, self.corners = inner, depth, corners
        self.middle = inner + depth / 2

    def count(self, spacing: float) -> int:
        """How many motifs fit: a multiple of the figure's corners, so that they line up."""
        fits = math.tau * self.middle / (spacing * self.depth / 60)
        return self.corners * round(fits / self.corners)

    def repeat(self, motif: list[Mark], spacing: float, phase: float = 0) -> list[Mark]:
        """A motif all the way round. `phase` shifts it by that fraction of the spacing."""
        count = self.count(spacing)
        directions = (turn((i + phase) / count) for i in range(count))
        scale = self.depth / 60
        return [
            m
            for direction in directions
            for m in place(motif, self.inner * UP * direction, direction * scale)
        ]

    def wave(self, spacing: float, height: float, width: float, lift: float = 0) -> Mark:
        count = self.count(spacing)

        def at(t: float) -> complex:
            rise = lift + height * math.cos(t * count * math.tau)
            return (self.middle + rise * self.depth / 60) * UP * turn(t)

        return trace(at, 4 * count, width)


def _cord(ring: _Ring) -> list[Mark]:
    low, high = ring.inner + ring.depth * 0.2, ring.inner + ring.depth * 0.85
    cord = ring.repeat([path("M -14,-12 C 2,-18 -2,-45 14,-51", THIN * 1.2)], 21)
    return [circle(0, low), circle(0, high, BOLD), *cord]


def _rays(ring: _Ring) -> list[Mark]:
    long = solid(path("M -8,-7 L 0,-64 L 8,-7 Z"))
    short = [
        ring.repeat([line(-8j, -tall * 1j)], 72, k / 4) for k, tall in enumerate((28, 42, 28), 1)
    ]
    return [*ring.repeat([long], 72), *(mark for marks in short for mark in marks)]


def _stars(ring: _Ring) -> list[Mark]:
    return [*ring.repeat(place([_STAR], -33j), 112), *ring.repeat([dot(-33j, 4.5)], 112, 0.5)]


def _thorns(ring: _Ring) -> list[Mark]:
    out = solid(path("M -13,-37 Q 2,-44 10,-64 Q 7,-46 13,-37 Z"))
    down = solid(path("M -13,-23 Q -7,-18 -10,0 Q -2,-16 13,-23 Z"))
    stems = [ring.wave(150, 9, BOLD * 0.8), ring.wave(150, -9, THIN)]
    return stems + [mark for k in (0, 0.5) for mark in ring.repeat([out, down], 150, k)]


def _moons(ring: _Ring) -> list[Mark]:
    phases = ([dot(0, 17)], place([_MOON], 0, -1), [circle(0, 16)], [_MOON])
    return [m for k, moon in enumerate(phases) for m in ring.repeat(place(moon, -33j), 290, k / 4)]


def _waves(ring: _Ring) -> list[Mark]:
    crest = path(
        "M -46,-9 C -20,-9 -22,-54 10,-54 C 28,-54 34,-36 23,-30 C 16,-27 11,-33 14,-38"
        " C 0,-38 -2,-8 46,-8",
        BOLD * 0.75,
    )
    return ring.repeat([crest], 94)


def _beads(ring: _Ring) -> list[Mark]:
    small = [m for k in (0.36, 0.64) for m in ring.repeat([dot(-31j, 7.5)], 84, k)]
    return [*ring.repeat([circle(-31j, 17), dot(-31j, 5)], 84), *small]


def _leaves(ring: _Ring) -> list[Mark]:
    pair = [*place([_LEAF], -32j, turn(-0.012)), *place([_LEAF], 14 - 30j, turn(0.155))]
    return [circle(0, ring.inner + ring.depth * 0.52), *ring.repeat(pair, 58)]


def _own(ring: _Ring) -> list[Mark]:
    """Only a dotted guide: the band is the player's, to fill with a pen."""
    return [dotted(circle(0, ring.inner + ring.depth * 0.95))]


_DESIGNS: dict[str, Callable[[_Ring], list[Mark]]] = {
    "ring": _cord,
    "rays": _rays,
    "stars": _stars,
    "thorns": _thorns,
    "moons": _moons,
    "waves": _waves,
    "beads": _beads,
    "leaves": _leaves,
}


def ornament(kind: str, inner: float, depth: float, corners: int) -> list[Mark]:
    return _DESIGNS.get(kind, _own)(_Ring(inner, depth, corners))
