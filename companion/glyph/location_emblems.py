"""Draw a location's emblem: a picture, its `device`, in a band with its name and its acts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.glyph import lettering, strokes, svg, text_art
from companion.glyph.geometry import INNER_RADIUS, RIM, band_circles
from companion.glyph.ornaments import ornament
from companion.glyph.sigils import EMBLEMS
from companion.glyph.strokes import (
    BOLD,
    HAIR,
    THIN,
    UP,
    Mark,
    circle,
    coloured,
    dot,
    line,
    mirrored,
    path,
    place,
    solid,
    trace,
    turn,
)

_EDGE = INNER_RADIUS - 24


def _nib(text: str, width: float = BOLD * 2) -> Mark:
    return replace(path(text, width), style="nib")


def _paired(*marks: Mark) -> list[Mark]:
    return [*marks, *map(mirrored, marks)]


def _rays(at: complex, near: float, far: float, directions: Sequence[float]) -> list[Mark]:
    return [
        line(at + near * UP * turn(direction), at + far * UP * turn(direction))
        for direction in directions
    ]


def _ripple(y: float, height: float, crests: int, width: float = THIN) -> Mark:
    def point(t: float) -> complex:
        return complex(800 * t - 400, y - height * math.cos((t - 0.5) * crests * math.tau))

    return trace(point, crests * 4, width)


def _bell() -> list[Mark]:
    """A bell over a city's roofs, with its clapper tied."""
    side = "M 0,-250 C 90,-250 100,-170 108,-100 C 116,-30 140,10 172,40 L 0,40"
    roofs = (
        "M 0,170 L 34,214 34,270 M 34,240 L 70,240 70,206 106,174 142,206 142,270"
        " M 142,226 L 190,226 190,170 208,126 226,170 226,270 M 226,214 L 300,214 M 0,270 L 400,270"
    )
    windows = [line(x + 222j, x + 246j, width=BOLD) for x in (0, 106, 208 - 30j)]
    tie = _paired(path("M 0,70 C 60,50 90,120 40,112 C 20,108 10,90 0,70", BOLD))
    return [
        *_paired(_nib(side), path("M 0,-6 Q 70,-6 136,-2 M 0,-176 Q 50,-176 92,-170")),
        *_paired(path(roofs, THIN * 1.4), *windows, line(28 - 300j, 200 - 300j, width=BOLD)),
        circle(-282j, 28, BOLD),
        *(line(-400 + y * 1j, 400 + y * 1j, width=HAIR) for y in range(290, 380, 18)),
        *coloured([line(46j, 90j, width=BOLD), dot(100j, 24), *tie], True),
        *_paired(*_rays(-80j, 215, 300, (0.15, 0.19, 0.23, 0.27))),
    ]


def _hive() -> list[Mark]:
    """A straw hive on its bench, and bees."""
    wing = path("M 0,-4 C 20,-50 62,-30 4,2", THIN)
    bee = [solid(strokes.transformed(circle(0, 20), lambda p: complex(p.real * 0.62, p.imag)))]
    bee += [dot(-26j, 8), *_paired(wing)]
    coils = ((-92, 86), (-40, 126), (14, 148), (68, 160), (122, 164))
    sprig = [path("M 250,250 Q 236,150 272,60"), *(dot(p, 10) for p in (272 + 50j, 236 + 110j))]
    sprig += [dot(286 + 120j, 10), path("M 248,190 L 284,128 M 246,170 L 236,118")]
    bees = ((-0.16, 0.1), (-0.06, 0.2), (0.05, 0.22), (0.155, -0.1))
    return [
        *_paired(_nib("M 0,-136 C 120,-136 172,20 166,176 L 0,176")),
        *(path(f"M {-x},{y} Q 0,{y + 34} {x},{y}", THIN * 1.5) for y, x in coils),
        solid(path("M -30,176 C -34,116 34,116 30,176 Z")),
        circle(-156j, 18, BOLD),
        *_paired(_nib("M 0,200 L 206,200 M 140,200 L 160,290"), *sprig),
        line(-400 + 292j, 400 + 292j),
        *(
            mark
            for direction, heading in bees
            for mark in coloured(place(bee, 280 * UP * turn(direction), 1.15 * turn(heading)), True)
        ),
    ]


def _beacon() -> list[Mark]:
    """A light on a rock, and a great deal of sea."""
    tower = "M 0,-250 L 52,-206 0,-206 M 36,-206 L 36,-146 M 0,-140 L 62,-140 M 42,-140 L 68,110"
    sea = [_ripple(130 + 32 * row, 7, 9 - row % 2 * 2) for row in range(8)]
    beams = _rays(-176j, 76, 420, (0.215, 0.235, 0.255, 0.275))
    return [
        *_paired(_nib(tower, BOLD * 1.7)),
        solid(path("M -140,122 L -104,92 -70,104 -20,84 50,100 96,88 150,122 Z")),
        *(line(y * 1j, (y + 26) * 1j, width=BOLD * 1.4) for y in (-92, -10)),
        *sea,
        *coloured([dot(-175j, 19), *_paired(*beams)], True),
    ]


def _road() -> list[Mark]:
    """A road that winds to a sun between mountains."""

    def verge(side: float) -> Mark:
        def point(t: float) -> complex:
            sway, half = 120 * t * math.sin(9 * math.sqrt(t + 0.02)), 4 + 120 * t * t
            return complex(sway + side * half, 420 * t - 30)

        return trace(point, 24, BOLD if side else THIN * 1.6)

    peaks = "M 0,-30 L 90,-96 126,-70 210,-170 290,-80 330,-110 400,-30 M 0,-30 L 400,-30"
    shade = "M 210,-170 L 196,-110 222,-84 206,-30 M 90,-96 L 96,-30"
    tufts = (-250 + 50j, 230 + 30j, -200 + 190j, 270 + 140j, -130 + 20j)
    sun = [dot(-150j, 50), *_rays(-150j, 72, 160, [k / 24 for k in range(-4, 5)])]
    return [
        *_paired(path(peaks, BOLD), path(shade)),
        verge(-1),
        verge(1),
        strokes.dotted(verge(0)),
        *(mark for at in tufts for mark in _rays(at, 4, 30, (-0.1, 0, 0.1))),
        *coloured(sun, True),
    ]


_SCENES: dict[str, Callable[[], list[Mark]]] = {
    "bell": _bell,
    "hive": _hive,
    "beacon": _beacon,
    "road": _road,
}
DEVICES = (*_SCENES, *EMBLEMS)
_ORNAMENTS = {"bell": "beads", "hive": "leaves", "beacon": "moons", "road": "stars"}


def as_text(device: str, name: str, columns: int, rows: int) -> list[str]:
    """The picture in its ring, in braille dots, which are too coarse for the band's words."""
    rings = [circle(0, _EDGE + 10), circle(0, _EDGE + 50)]
    return text_art.of_marks([*_centre(device, name)[0], *rings], _EDGE + 50, columns, rows)


def _centre(device: str, name: str) -> tuple[list[Mark], list[lettering.FallbackLetter]]:
    """The picture, and any letters of it that our typeface lacks."""
    if device in _SCENES:
        return strokes.within(_SCENES[device](), lambda point: abs(point) < _EDGE), []
    if device in EMBLEMS:
        return [replace(mark, width=mark.width * 2) for mark in place(EMBLEMS[device], by=5.5)], []
    initial = lettering.initial(name.removeprefix("The ").removeprefix("the "), 480)
    return coloured(initial.marks, True), initial.fallback_letters


def draw(device: str, name: str, acts: Sequence[str], *, paper: bool = True) -> str:
    """`device` is one of `DEVICES`; any other gives the name's initial."""
    words, fallback_letters = svg.band(name, " · ".join(acts), dot(0, 18), red=True)
    centre, more_letters = _centre(device, name)
    fallback_letters += more_letters
    marks = [*centre, circle(0, _EDGE, HAIR), *band_circles(), *words, circle(0, RIM + 62)]
    marks += ornament(_ORNAMENTS.get(device, "ring"), RIM, 56, 4)
    return svg.document(
        marks, RIM + 66, f"The emblem of {name}", fallback_letters=fallback_letters, paper=paper
    )
