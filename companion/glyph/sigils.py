"""The ten sigils, the finials by which a suit varies them, and the emblems of the centre.

A finial is the small shape at the tip of a stroke. Each sigil and emblem is drawn in a circle of
radius 50 about the origin.
"""

import math
from dataclasses import dataclass, replace

from companion.glyph.strokes import (
    BOLD,
    THIN,
    UP,
    Mark,
    circle,
    dot,
    line,
    mirrored,
    path,
    place,
    solid,
    trace,
    turn,
)
from companion.rules.engine.cards import Card, rank, suit


@dataclass(frozen=True)
class Sigil:
    noun: str
    strokes: tuple[Mark, ...]
    tips: tuple[tuple[complex, complex], ...]  # where a stroke ends, and which way it was going

    @property
    def name(self) -> str:
        return f"The {self.noun}"


def _with_mirror_image(text: str) -> tuple[Mark, Mark]:
    return path(text), mirrored(path(text))


SIGILS = (
    Sigil("Sun", (circle(17j, 26), dot(17j, 6.5), path("M 0,-9 L 0,-30")), ((-30j, UP),)),
    Sigil(
        "Twins",
        (*_with_mirror_image("M -31,-35 C -3,-22 -3,22 -31,35"), path("M -31,0 L 31,0")),
        ((-31, -1), (31, 1)),
    ),
    Sigil(
        "Trident",
        (path("M -27,-19 C -30,22 30,22 27,-19 M 0,-30 L 0,47 M -14,31 L 14,31"),),
        ((-27 - 19j, UP), (27 - 19j, UP), (-30j, UP)),
    ),
    Sigil(
        "Scales",
        (
            path("M 0,-30 L 0,39 M -15,39 L 15,39 M -28,-16 L 28,-16"),
            *_with_mirror_image("M 28,-16 L 28,8"),
            *map(solid, _with_mirror_image("M 13,5 L 43,5 C 43,25 13,25 13,5")),
        ),
        ((-30j, UP),),
    ),
    Sigil(
        "Moon",
        (
            solid(path("M 8,-41 C -58,-46 -58,46 8,41 C -38,32 -38,-32 8,-41")),
            path("M -27,0 L 30,0 M 10,-16 L 10,16"),
        ),
        ((30, 1),),
    ),
    Sigil(
        "Mountain",
        (path("M 0,-46 L 31,7 L -31,7 Z M 0,7 L 0,31"), dot(-11j, 5)),
        ((31j, 1j),),
    ),
    Sigil(
        "Gate",
        (
            path(
                "M -25,24 L -11,24 L -11,16 C -42,0 -33,-41 0,-41 C 33,-41 42,0 11,16 L 11,24 25,24"
            ),
            dot(-12j, 5.5),
        ),
        ((-25 + 24j, -1), (25 + 24j, 1)),
    ),
    Sigil(
        "Knot",
        (
            *_with_mirror_image("M 0,0 C -18,-29 -45,-22 -45,0 C -45,22 -18,29 0,0"),
            path("M 0,-31 L 0,31"),
        ),
        ((-31j, UP), (31j, 1j)),
    ),
    Sigil(
        "Scorpion",
        (
            path(
                "M -41,-22 Q -31,-31 -31,-14 L -31,27 M -31,-10 C -29,-34 -9,-34 -9,-12 L -9,27"
                " M -9,-10 C -7,-34 13,-34 13,-12 L 13,14 C 13,34 34,32 34,10 L 34,5"
            ),
        ),
        ((34 + 5j, UP),),
    ),
    Sigil(
        "Crown",
        (path("M -31,-12 L -24,22 L 24,22 L 31,-12 L 14,6 L 0,-27 L -14,6 Z M -21,35 L 21,35"),),
        ((-31 - 12j, turn(-0.3)), (31 - 12j, turn(-0.2)), (-27j, UP)),
    ),
)

# By suit: what the book calls them, and the marks, which begin at the origin and point right.
FINIALS = {
    "H": ("rings", (circle(8.5, 8, THIN * 1.15),)),
    "D": ("lozenges", (solid(path("M -3,0 L 9,-8.5 L 21,0 L 9,8.5 Z")),)),
    "C": ("trefoils", (line(0, 9), dot(14, 4.9), dot(5.5 + 6.4j, 4.9), dot(5.5 - 6.4j, 4.9))),
    "S": ("barbs", (solid(path("M 21,0 Q 8,4 -3,11 Q 2,0 -3,-11 Q 8,-4 21,0")),)),
}

SUIT_SHAPES = {
    "H": solid(
        path(
            "M 0,46 C -12,20 -43,4 -43,-20 C -43,-48 -6,-50 0,-22"
            " C 6,-50 43,-48 43,-20 C 43,4 12,20 0,46"
        )
    ),
    "D": solid(path("M 0,-48 Q 14,-22 36,0 Q 14,22 0,48 Q -14,22 -36,0 Q -14,-22 0,-48")),
    "C": solid(
        path(
            "M -15,46 Q -4,34 -3,14 C -14,36 -46,30 -46,6 C -46,-14 -24,-20 -10,-7"
            " C -30,-22 -20,-47 0,-47 C 20,-47 30,-22 10,-7 C 24,-20 46,-14 46,6"
            " C 46,30 14,36 3,14 Q 4,34 15,46 Z"
        )
    ),
    "S": solid(
        path(
            "M -15,46 Q -4,34 -3,17 C -12,34 -41,32 -41,8 C -41,-12 -12,-24 0,-48"
            " C 12,-24 41,-12 41,8 C 41,32 12,34 3,17 Q 4,34 15,46 Z"
        )
    ),
}


def finial(suit_letter: str, at: complex, direction: complex) -> list[Mark]:
    """A suit's finial; the size of `direction` scales it."""
    return place(FINIALS[suit_letter][1], at, direction)


def sigil(card: Card, finials: bool = True) -> list[Mark]:
    """sigil that a first number card gives."""
    design = SIGILS[rank(card) - 1]
    marks = [
        stroke if stroke.style == "fill" else replace(stroke, style="nib", width=BOLD * 1.2)
        for stroke in design.strokes
    ]
    for at, direction in design.tips:
        marks += finial(suit(card), at, direction) if finials else [line(at, at + direction * 14)]
    return marks


def _branches(at: complex, direction: complex, depth: int) -> list[Mark]:
    end = at + direction
    if not depth:
        return [line(at, end, width=THIN * 0.8), dot(end, 2.8)]
    forks = (_branches(end, direction * 0.72 * turn(side * 0.085), depth - 1) for side in (-1, 1))
    return [line(at, end, width=THIN + depth), *(mark for fork in forks for mark in fork)]


def _nib(*marks: Mark) -> list[Mark]:
    return [replace(mark, style="nib", width=BOLD) for mark in marks]


EMBLEMS = {
    "eye": [
        *_nib(path("M -48,4 C -22,-26 22,-26 48,4 C 22,30 -22,30 -48,4")),
        circle(2j, 17),
        dot(2j, 8),
        *(line(22j + 52 * UP * turn(k / 26), 22j + 66 * UP * turn(k / 26)) for k in range(-2, 3)),
    ],
    "flame": [
        *_nib(
            path(
                "M 0,45 C -36,44 -40,10 -23,-12 C -22,-4 -19,0 -14,2 C -20,-20 -8,-38 7,-48"
                " C 0,-28 18,-22 17,-3 C 22,-6 25,-11 26,-17 C 41,12 34,44 0,45"
            )
        ),
        solid(path("M 0,37 C -20,35 -15,14 1,0 C 0,14 22,33 0,37")),
    ],
    "key": [
        *(circle(-26j + 11 * UP * turn(k / 3), 10.5, THIN * 1.3) for k in range(3)),
        *_nib(path("M 0,-14 L 0,48 M -8,-3 L 8,-3 M -5,4 L 5,4")),
        solid(path("M 0,22 L 20,22 20,29 13,29 13,35 20,35 20,42 0,42 Z")),
    ],
    "tree": [
        *_branches(8j, -19j * turn(0.1), 2),
        *_branches(8j, -19j * turn(-0.1), 2),
        *_branches(-8j, -17j, 2),
        line(-8j, 46j, width=BOLD),
        *_with_mirror_image("M 0,22 Q -3,38 -26,38 M 0,30 Q -3,42 -12,46"),
    ],
    "hourglass": [
        *_nib(path("M -28,-39 L 28,-39 M -28,39 L 28,39")),
        *_with_mirror_image("M -20,-39 C -24,-12 -3,-10 -3,0 C -3,10 -24,12 -20,39"),
        solid(path("M -11,-21 L 11,-21 Q 8,-15 0,-8 Q -8,-15 -11,-21")),
        solid(path("M -15,34 Q -5,28 0,19 Q 5,28 15,34 Z")),
        *(dot(y * 1j, 1.2) for y in (7, 13)),
    ],
    "spiral": [
        *_nib(trace(lambda t: 47 * t * turn(3.25 * t) * math.sqrt(0.5 + t / 2) - 3j, 26)),
        dot(-3j, 4),
    ],
}
