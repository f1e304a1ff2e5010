"""Lay out a whole glyph, for both the SVG and the text art to draw."""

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

FIELD = 412  # the circle that holds the figure
RIM = 500  # the outside of the band that holds the name
BOSS = 94  # the roundel at each corner
ORBIT = FIELD - BOSS - 6  # how far out the corners lie

Inked = Callable[[float, float], bool]  # whether the player has drawn between two radii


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
    """The join that a second number card gives, with its suit's finial so far out."""
    design = JOINS[rank(card) - 1]
    tip = max(stalk, design.reach + 8) * UP
    stem = line(design.reach * UP, tip, width=THIN * 1.2)
    return [*design.draw(half), stem, *finial(suit(card), tip, UP * 1.9)]


def sides(spell: Spell, boss: float, plain: bool = False) -> list[Mark]:
    """The shape's sides, kept clear of its corners. `plain` leaves out the finest work."""
    spots = [ORBIT * way for way in corners(spell.face)]
    marks: list[Mark] = []
    for a, b in pairwise([*spots, spots[0]]):
        middle, half = (a + b) / 2, abs(b - a) / 2 - boss
        if len(spell.cards) < 2 or plain:
            side = [line(-half, half, width=BOLD * 0.8)]
        else:
            stalk = (FIELD - abs(middle)) * 0.56 - 24
            side = strokes.inked(join(spell.cards[1], half, stalk), is_red(spell.cards[1]))
        marks += place(side, middle, (b - a) / abs(b - a))
    lines = [mark for mark in marks if mark.manner != "fill"]
    clear = strokes.clear_of(lines, spots, boss)
    return clear + [mark for mark in marks if mark.manner == "fill"]


def band_rules() -> list[Mark]:
    return [circle(0, FIELD), circle(0, RIM - 13, HAIR), circle(0, RIM - 2, BOLD * 0.9)]


@cache
def _limb(face: Card) -> list[Mark]:
    """A scale like an astrolabe's, round the inside of the band."""
    spots = [ORBIT * way for way in corners(face)]
    count = rank(face) * len(spots) * 2
    ticks = (UP * turn(i / count) for i in range(count))
    marks = [line(way * (FIELD - 15), way * FIELD, width=HAIR) for way in ticks]
    marks.append(circle(0, FIELD - 15, HAIR * 0.8))
    return strokes.clear_of(marks, spots, BOSS)


def _roundels(spell: Spell) -> list[Mark]:
    marks = [circle(0, BOSS, BOLD * 0.7)]
    if spell.cards:
        marks += [circle(0, BOSS - 9, HAIR * 0.8)]
        marks += strokes.inked(place(sigil(spell.cards[0]), 0, 1.46), is_red(spell.cards[0]))
    return [mark for way in corners(spell.face) for mark in place(marks, ORBIT * way)]


def emblem(spell: Spell) -> list[Mark]:
    return place(EMBLEMS.get(spell.centre, []), 0, centre_radius(spell.face) / 62)


def _centre(spell: Spell, inked: Inked | None) -> list[Mark]:
    ring = circle(0, centre_radius(spell.face), HAIR)
    if spell.centre in EMBLEMS or spell.centre == PICTURE:
        return [ring, *emblem(spell)]
    if inked and inked(0, centre_radius(spell.face) * 0.8):
        return [ring]
    return [strokes.dotted(circle(0, centre_radius(spell.face)))]


def circlets(spell: Spell, inner: float, depth: float, inked: Inked | None = None) -> list[Mark]:
    marks: list[Mark] = []
    for i, added in enumerate(spell.ornaments):
        if (
            inked
            and added.kind == OWN
            and inked(inner + (i + 0.2) * depth, inner + (i + 1) * depth)
        ):
            continue
        design = ornament(added.kind, inner + i * depth, depth, len(corners(spell.face)))
        marks += strokes.inked(design, is_red(added.card))
    return marks


def scarred(marks: list[Mark], spell: Spell, out: float, size: float = 1) -> list[Mark]:
    """Each lost card cuts through whatever lies in its way, and the cut is stitched."""
    count = len(corners(spell.face))
    gash = strokes.solid(strokes.path("M -78,8 Q -8,-22 78,-4 Q 0,4 -78,8"))
    stitches = [line(x - 4 - 24j, x + 4 + 17j, width=THIN * 1.2) for x in (-36, -2, 32)]
    for i in range(len(spell.scars)):
        lap, side = divmod(i, count)
        aside = (0.17, -0.17)[lap % 2] * (1 - lap // 2 % 3 * 0.3)
        way = UP * turn((side * (count - 1) + 1.5 + aside) / count)
        at, by = way * (out - lap // 2 % 3 * 70), way * turn(0.07 if lap % 2 else -0.07) * size

        def unhurt(point: complex, at: complex = at, by: complex = by) -> bool:
            near = (point - at) / by
            return (near.real / 92) ** 2 + (near.imag / 34) ** 2 > 1

        marks = strokes.within(marks, unhurt) + place([gash, *stitches], at, by)
    return marks


def broken(marks: list[Mark], spell: Spell, radius: float, gap: float = 24) -> list[Mark]:
    """The glyph split along a crack, and its halves fallen apart."""
    lean = turn(0.075 if (spell.number + rank(spell.face)) % 2 else -0.075)
    jags = (0, 34, -26, 48, -8, 22, -52, 14, -30, 40, 0)
    crack = [complex(x, radius * (i / 5 - 1)) for i, x in enumerate(jags)]

    def beyond(point: complex) -> float:
        point /= lean
        along = min(max((point.imag / radius + 1) * 5, 0), 9.999)
        i, part = int(along), along % 1
        return point.real - jags[i] * (1 - part) - jags[i + 1] * part

    def half(side: int) -> list[Mark]:
        def inside(point: complex) -> bool:
            return side * beyond(point) > 0

        def held(point: complex) -> complex:
            return point if inside(point) else point - beyond(point) * lean

        kept = strokes.within([mark for mark in marks if mark.manner != "fill"], inside)
        for shape in (mark for mark in marks if mark.manner == "fill"):
            found = {inside(curve[0]) for contour in shape.contours for curve in contour}
            if True in found:
                kept.append(strokes.bend(strokes.faceted(shape), held) if False in found else shape)
        kept += place([line(*crack, width=THIN * 1.3)], 0, lean)
        return place(kept, side * complex(gap, gap * 0.15) * lean, turn(side * 0.0016))

    return half(-1) + half(1)


def figure(spell: Spell, lettering: Sequence[Mark] = (), inked: Inked | None = None) -> Figure:
    """A glyph in full, with `lettering` in its band. A dotted guide goes once it is `inked`."""
    depth = (70, 70, 64, 56, 50, 46)[min(max(len(spell.ornaments), 1), 6) - 1]
    radius = RIM + 6 + depth * len(spell.ornaments)
    marks = [*band_rules(), *_limb(spell.face), *sides(spell, BOSS), *_centre(spell, inked)]
    marks = scarred(marks, spell, FIELD - 58)
    marks += [*_roundels(spell), *lettering, *circlets(spell, RIM + 2, depth, inked)]
    if spell.fate == "failed":
        return Figure(broken(marks, spell, radius - 6), radius + 36)
    return Figure(marks, radius)
