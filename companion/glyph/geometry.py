"""Lay out a whole glyph, for both the SVG and the text art to draw.

From the middle outward it has: a centre; a polygon, with a sigil at each corner and a join along
each side; a band with the name and the words; and a ring for each ornament.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from companion.glyph import strokes
from companion.glyph.joins import JOINS
from companion.glyph.ornaments import ornament
from companion.glyph.sigils import EMBLEMS, finial, sigil
from companion.glyph.strokes import BOLD, HAIR, THIN, UP, Mark, circle, line, place, turn
from companion.rules.engine.cards import RED, Card, rank, suit
from companion.rules.grimoire.spell import OWN, PICTURE, Spell

INNER_RADIUS = 412  # of the circle that holds the figure
RIM = 500  # the outer radius of the band that holds the name
CORNER_RADIUS = 94  # of the circle that holds the sigil at each corner
CORNER_DISTANCE = INNER_RADIUS - CORNER_RADIUS - 6  # how far out the corners lie

HasDrawn = Callable[[float, float], bool]  # whether the player has drawn between two radii


@dataclass(frozen=True)
class Figure:
    marks: list[Mark]
    radius: float  # everything lies within it


def corners(face: Card) -> list[complex]:
    """Which way each corner lies, clockwise from the top: a Jack has three."""
    count = rank(face) - 8
    return [UP * turn(i / count) for i in range(count)]


def centre_radius(face: Card) -> float:
    return {11: 98.0, 12: 142.0, 13: 166.0}[rank(face)]


def is_red(card: Card) -> bool:
    return suit(card) in RED


def join(card: Card, half: float, stalk: float) -> list[Mark]:
    """The join that a second number card gives, running from -`half` to `half`.

    Its suit's finial stands on a stem from its middle, at least `stalk` out from the line.
    """
    design = JOINS[rank(card) - 1]
    tip = max(stalk, design.reach + 8) * UP
    stem = line(design.reach * UP, tip, width=THIN * 1.2)
    return [*design.draw(half), stem, *finial(suit(card), tip, UP * 1.9)]


def sides(spell: Spell, corner_radius: float, plain: bool = False) -> list[Mark]:
    """The shape's sides, kept clear of its corners. `plain` leaves out the finest work."""
    positions = [CORNER_DISTANCE * direction for direction in corners(spell.face)]
    marks: list[Mark] = []
    for a, b in pairwise([*positions, positions[0]]):
        middle, half = (a + b) / 2, abs(b - a) / 2 - corner_radius
        if len(spell.cards) < 2 or plain:
            side = [line(-half, half, width=BOLD * 0.8)]
        else:
            stalk = (INNER_RADIUS - abs(middle)) * 0.56 - 24
            side = strokes.coloured(join(spell.cards[1], half, stalk), is_red(spell.cards[1]))
        marks += place(side, middle, (b - a) / abs(b - a))
    lines = [mark for mark in marks if mark.style != "fill"]
    clear = strokes.clear_of(lines, positions, corner_radius)
    return clear + [mark for mark in marks if mark.style == "fill"]


def band_circles() -> list[Mark]:
    return [circle(0, INNER_RADIUS), circle(0, RIM - 13, HAIR), circle(0, RIM - 2, BOLD * 0.9)]


@cache
def _tick_marks(face: Card) -> list[Mark]:
    """Ticks like those of a dial, round the inside of the band."""
    positions = [CORNER_DISTANCE * direction for direction in corners(face)]
    count = rank(face) * len(positions) * 2
    ticks = (UP * turn(i / count) for i in range(count))
    marks = [
        line(direction * (INNER_RADIUS - 15), direction * INNER_RADIUS, width=HAIR)
        for direction in ticks
    ]
    marks.append(circle(0, INNER_RADIUS - 15, HAIR * 0.8))
    return strokes.clear_of(marks, positions, CORNER_RADIUS)


def _corner_circles(spell: Spell) -> list[Mark]:
    marks = [circle(0, CORNER_RADIUS, BOLD * 0.7)]
    if spell.cards:
        marks += [circle(0, CORNER_RADIUS - 9, HAIR * 0.8)]
        marks += strokes.coloured(place(sigil(spell.cards[0]), 0, 1.46), is_red(spell.cards[0]))
    return [
        mark
        for direction in corners(spell.face)
        for mark in place(marks, CORNER_DISTANCE * direction)
    ]


def emblem(spell: Spell) -> list[Mark]:
    return place(EMBLEMS.get(spell.centre, []), 0, centre_radius(spell.face) / 62)


def _centre(spell: Spell, has_drawn: HasDrawn | None) -> list[Mark]:
    ring = circle(0, centre_radius(spell.face), HAIR)
    if spell.centre in EMBLEMS or spell.centre == PICTURE:
        return [ring, *emblem(spell)]
    if has_drawn and has_drawn(0, centre_radius(spell.face) * 0.8):
        return [ring]
    return [strokes.dotted(circle(0, centre_radius(spell.face)))]


def ornament_rings(
    spell: Spell, inner: float, depth: float, has_drawn: HasDrawn | None = None
) -> list[Mark]:
    marks: list[Mark] = []
    for i, added in enumerate(spell.ornaments):
        if (
            has_drawn
            and added.kind == OWN
            and has_drawn(inner + (i + 0.2) * depth, inner + (i + 1) * depth)
        ):
            continue
        design = ornament(added.kind, inner + i * depth, depth, len(corners(spell.face)))
        marks += strokes.coloured(design, is_red(added.card))
    return marks


def scarred(marks: list[Mark], spell: Spell, distance: float, size: float = 1) -> list[Mark]:
    """Each lost card cuts through whatever lies in its way, and the cut is stitched.

    The cuts go round the sides, `distance` from the middle. Each further lap is shifted, to clear
    the one before.
    """
    count = len(corners(spell.face))
    gash = strokes.solid(strokes.path("M -78,8 Q -8,-22 78,-4 Q 0,4 -78,8"))
    stitches = [line(x - 4 - 24j, x + 4 + 17j, width=THIN * 1.2) for x in (-36, -2, 32)]
    for i in range(len(spell.scars)):
        lap, side = divmod(i, count)
        shift = (0.17, -0.17)[lap % 2] * (1 - lap // 2 % 3 * 0.3)
        direction = UP * turn((side * (count - 1) + 1.5 + shift) / count)
        at = direction * (distance - lap // 2 % 3 * 70)
        by = direction * turn(0.07 if lap % 2 else -0.07) * size

        def outside_the_cut(point: complex, at: complex = at, by: complex = by) -> bool:
            near = (point - at) / by
            return (near.real / 92) ** 2 + (near.imag / 34) ** 2 > 1

        marks = strokes.within(marks, outside_the_cut) + place([gash, *stitches], at, by)
    return marks


def broken(marks: list[Mark], spell: Spell, radius: float, gap: float = 24) -> list[Mark]:
    """The glyph split along a crack, and its halves fallen apart."""
    tilt = turn(0.075 if (spell.number + rank(spell.face)) % 2 else -0.075)
    zigzag = (0, 34, -26, 48, -8, 22, -52, 14, -30, 40, 0)
    crack = [complex(x, radius * (i / 5 - 1)) for i, x in enumerate(zigzag)]

    def offset_from_crack(point: complex) -> float:
        """How far a point lies to the right of the crack."""
        point /= tilt
        along = min(max((point.imag / radius + 1) * 5, 0), 9.999)
        i, part = int(along), along % 1
        return point.real - zigzag[i] * (1 - part) - zigzag[i + 1] * part

    def half(side: int) -> list[Mark]:
        def inside(point: complex) -> bool:
            return side * offset_from_crack(point) > 0

        def clamped(point: complex) -> complex:
            """A point across the crack is moved back onto it."""
            return point if inside(point) else point - offset_from_crack(point) * tilt

        kept = strokes.within([mark for mark in marks if mark.style != "fill"], inside)
        for shape in (mark for mark in marks if mark.style == "fill"):
            on_this_side = [inside(curve[0]) for contour in shape.contours for curve in contour]
            if all(on_this_side):
                kept.append(shape)
            elif any(on_this_side):
                kept.append(strokes.transformed(strokes.as_polyline(shape), clamped))
        kept += place([line(*crack, width=THIN * 1.3)], 0, tilt)
        return place(kept, side * complex(gap, gap * 0.15) * tilt, turn(side * 0.0016))

    return half(-1) + half(1)


def figure(
    spell: Spell, lettering: Sequence[Mark] = (), has_drawn: HasDrawn | None = None
) -> Figure:
    """A glyph in full, with `lettering` in its band.

    A dotted guide is left out where the player `has_drawn` on it.
    """
    depth = (70, 70, 64, 56, 50, 46)[min(max(len(spell.ornaments), 1), 6) - 1]
    radius = RIM + 6 + depth * len(spell.ornaments)
    marks = [
        *band_circles(),
        *_tick_marks(spell.face),
        *sides(spell, CORNER_RADIUS),
        *_centre(spell, has_drawn),
    ]
    marks = scarred(marks, spell, INNER_RADIUS - 58)
    marks += [
        *_corner_circles(spell),
        *lettering,
        *ornament_rings(spell, RIM + 2, depth, has_drawn),
    ]
    if spell.fate == "failed":
        return Figure(broken(marks, spell, radius - 6), radius + 36)
    return Figure(marks, radius)
