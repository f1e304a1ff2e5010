"""The wizard's seal: the name and the values about an initial, in a star that the name chooses."""

import zlib
from collections.abc import Mapping

from companion.glyph import lettering, strokes, svg
from companion.glyph.geometry import FIELD, RIM, band_rules
from companion.glyph.ornaments import ornament
from companion.glyph.sigils import PIPS
from companion.glyph.strokes import BOLD, HAIR, UP, circle, dot, line, place, turn
from companion.rules.engine.cards import RED, SUITS

_STARS = ((8, 3), (12, 5), (16, 5), (12, 4), (16, 6), (20, 7))  # points, and the stride between
_WREATHS = ("beads", "leaves", "stars", "moons", "ring")
_HEART, _BOSS = 176, 64


def draw(name: str, values: Mapping[str, str], *, paper: bool = True) -> str:
    lot = zlib.crc32(name.encode())
    count, stride = _STARS[lot % len(_STARS)]
    tips = [(FIELD - 22) * UP * turn(i / count) for i in range(count)]
    star = [line(tip, tips[(i + stride) % count], width=HAIR) for i, tip in enumerate(tips)]
    star += [circle(0, FIELD - 22, HAIR), *(dot(tip, 7) for tip in tips)]
    spots = {s: 292 * UP * turn((i * 2 + 1) / 8) for i, s in enumerate("HCDS")}
    marks = strokes.within(
        star, lambda p: abs(p) > _HEART + 12 and all(abs(p - s) > _BOSS for s in spots.values())
    )
    for suit, spot in spots.items():
        marks += [circle(spot, _BOSS), *strokes.inked(place([PIPS[suit]], spot, 0.8), suit in RED)]
    marks += [circle(0, _HEART + 12, HAIR), circle(0, _HEART, BOLD * 0.8), *band_rules()]
    marks += ornament(_WREATHS[lot // 7 % len(_WREATHS)], RIM, 56, 4)
    marks += [circle(0, RIM + 62), *strokes.inked(ornament("rays", RIM + 64, 84, 4), True)]
    words, strays = svg.band(name, " · ".join(values[s] for s in SUITS), dot(0, 18), red=True)
    initial = lettering.initial(name, 330)
    marks += [*words, *strokes.inked(initial.marks, True)]
    title = f"The seal of {name}"
    return svg.document(marks, RIM + 156, title, strays=strays + initial.strays, paper=paper)
