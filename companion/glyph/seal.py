"""The wizard's seal: the name and the values about an initial, in a star picked by the name."""

import zlib
from collections.abc import Mapping

from companion.glyph import lettering, strokes, svg
from companion.glyph.geometry import INNER_RADIUS, RIM, band_circles
from companion.glyph.ornaments import ornament
from companion.glyph.sigils import SUIT_SHAPES
from companion.glyph.strokes import BOLD, HAIR, UP, circle, dot, line, place, turn
from companion.rules.engine.cards import RED, SUITS

_STARS = ((8, 3), (12, 5), (16, 5), (12, 4), (16, 6), (20, 7))  # points, and each line's stride
_ORNAMENTS = ("beads", "leaves", "stars", "moons", "ring")
_CENTRE_RADIUS, _SUIT_RADIUS = 176, 64


def draw(name: str, values: Mapping[str, str], *, paper: bool = True) -> str:
    checksum = zlib.crc32(name.encode())
    count, stride = _STARS[checksum % len(_STARS)]
    tips = [(INNER_RADIUS - 22) * UP * turn(i / count) for i in range(count)]
    star = [line(tip, tips[(i + stride) % count], width=HAIR) for i, tip in enumerate(tips)]
    star += [circle(0, INNER_RADIUS - 22, HAIR), *(dot(tip, 7) for tip in tips)]
    positions = {s: 292 * UP * turn((i * 2 + 1) / 8) for i, s in enumerate("HCDS")}
    marks = strokes.within(
        star,
        lambda p: (
            abs(p) > _CENTRE_RADIUS + 12
            and all(abs(p - s) > _SUIT_RADIUS for s in positions.values())
        ),
    )
    for suit, position in positions.items():
        marks += [
            circle(position, _SUIT_RADIUS),
            *strokes.coloured(place([SUIT_SHAPES[suit]], position, 0.8), suit in RED),
        ]
    marks += [
        circle(0, _CENTRE_RADIUS + 12, HAIR),
        circle(0, _CENTRE_RADIUS, BOLD * 0.8),
        *band_circles(),
    ]
    marks += ornament(_ORNAMENTS[checksum // 7 % len(_ORNAMENTS)], RIM, 56, 4)
    marks += [circle(0, RIM + 62), *strokes.coloured(ornament("rays", RIM + 64, 84, 4), True)]
    words, fallback_letters = svg.band(
        name, " · ".join(values[s] for s in SUITS), dot(0, 18), red=True
    )
    initial = lettering.initial(name, 330)
    marks += [*words, *strokes.coloured(initial.marks, True)]
    title = f"The seal of {name}"
    return svg.document(
        marks,
        RIM + 156,
        title,
        fallback_letters=fallback_letters + initial.fallback_letters,
        paper=paper,
    )
