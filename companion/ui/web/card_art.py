"""Draw playing cards, dice and the wheel of schools as inline SVG, which the styles colour."""

import cmath
import math
from collections.abc import Sequence
from functools import cache

from markupsafe import Markup, escape

from companion.rules.engine import cards
from companion.rules.engine.cards import JOKER, Card
from companion.rules.packs.interlude_stock import School

# Where a number card's pips lie: the rows of the two outer columns, and of the middle one.
_PIP_ROWS = {
    1: ((), (0,)),
    2: ((), (-1, 1)),
    3: ((), (-1, 0, 1)),
    4: ((-1, 1), ()),
    5: ((-1, 1), (0,)),
    6: ((-1, 0, 1), ()),
    7: ((-1, 0, 1), (-0.5,)),
    8: ((-1, 0, 1), (-0.5, 0.5)),
    9: ((-1, -0.33, 0.33, 1), (0,)),
    10: ((-1, -0.33, 0.33, 1), (-0.67, 0.67)),
}
# Line drawings on a grid of 32. An action's has the action's id.
ICONS = {
    "discover": "M16 9c-3-2-8-2.5-12-2v18c4-.5 9 0 12 2 3-2 8-2.5 12-2V7c-4-.5-9 0-12 2v18"
    "M22 12v8M19 16h6M7 12.5q3 0 6 1M7 16.5q3 0 6 1M7 20.5q3 0 6 1",
    "research": "M16 2c3 3.5 3 7 0 7s-3-3.5 0-7M16 9v3M12.5 12h7v13h-7zM19.5 12v5"
    "M5 25h22c-1 3-5 4-11 4S6 28 5 25M8 6l-3-1M24 6l3-1M8 10l-3 1M24 10l3 1",
    "quest": "M16 2l2.8 11.2L30 16l-11.2 2.8L16 30l-2.8-11.2L2 16l11.2-2.8z"
    "M16 2v28M2 16h28M8 8l3 3M24 8l-3 3M8 24l3-3M24 24l-3-3",
    "consort": "M3 8h11c0 6-2 9-5.5 9S3 14 3 8M8.5 17v9M5 26h7M18 8h11c0 6-2 9-5.5 9S18 14 18 8"
    "M23.5 17v9M20 26h7M16 2v3M12 3l1 2M20 3l-1 2",
    "perform": "M9 24L17 4c1 6 4 13 7 20M3 25c4-3 22-3 26 0-4 4-22 4-26 0M16 14v5M13.5 16.5h5"
    "M26 6v4M24 8h4M6 10v3M4.5 11.5h3",
    "heal": "M13 4h6M14 4v7c-4 1-7 4.5-7 9a9 8.5 0 0 0 18 0c0-4.5-3-8-7-9V4M7.5 19"
    "c5-3 11 3 17 0M14 24h.1M19 23h.1",
    "bluff": "M9 6h14a3 3 0 0 1 3 3v14a3 3 0 0 1-3 3H9a3 3 0 0 1-3-3V9a3 3 0 0 1 3-3"
    "M11 11h.6v.6H11zM15.7 15.7h.6v.6h-.6zM20.4 20.4h.6v.6h-.6z",
    "duel": "M5 27L23 9M27 27L9 9M26 3v6M23 6h6M6 3v6M3 6h6",
    "meet": "M8 28V13a8 8 0 0 1 16 0v15M4 28h24M16 5v23M19 17v2",
    "retire": "M21 4a12 12 0 1 0 7 17A10.5 10.5 0 0 1 21 4",
    "write": "M5 28C10 17 17 8 27 4c0 9-6 17-16 17M17 13l5 .5M5 28h12",
    "recap": "M8 4h16M8 28h16M10 4c0 8 6 8 6 12s-6 4-6 12M22 4c0 8-6 8-6 12s6 4 6 12",
    "muse": "M14 6c1 7 3 10 10 11-7 1-9 4-10 11-1-7-3-10-10-11 7-1 9-4 10-11M25 4v6M22 7h6",
    "scene": "M4 6h16v11H11l-4 4v-4H4zM24 12h4v11h-3v4l-4-4h-8v-2M8 10h8M8 13h5",
    "oracle": "M16 4a10 10 0 1 0 .1 0M10.5 22.5L8 28h16l-2.5-5.5M10 13a6 6 0 0 1 5-5",
    "picture": "M4 7h24v18H4zM4 22l7-7 6 6 4-4 7 6M22 11a1.5 1.5 0 1 0 .1 0",
    "name": "M9 7H5v18h4M23 7h4v18h-4M11 21l5-11 5 11M13 17.5h6",
    "mark": "M9 4h14v24l-7-6-7 6z",
    "private": "M8 14h16v13H8zM11 14v-4a5 5 0 0 1 10 0v4M16 19v3",
    "search": "M14 5a9 9 0 1 0 .1 0M20.5 20.5L28 28",
    "left": "M20 7l-9 9 9 9",
    "right": "M12 7l9 9-9 9",
    "down": "M7 12l9 9 9-9",
    "close": "M9 9l14 14M23 9L9 23",
}
_DIE_SPOTS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}  # of a grid of nine


def moon(full: float) -> Markup:
    """A moon with this much of it lit."""
    sweep_flag = 1 if full > 0.5 else 0  # which way the edge of the shadow bulges
    edge = f"A{abs(30 * full - 15):.1f} 15 0 0 {sweep_flag} 16 1"
    drawn = f'<circle cx="16" cy="16" r="15"/><path d="M16 1A15 15 0 0 1 16 31{edge}z"/>'
    return Markup(f'<svg class="moon" viewBox="0 0 32 32" aria-hidden="true">{drawn}</svg>')


def _circle_points(count: int, radius: float) -> list[complex]:
    """So many points spaced evenly round a circle, clockwise from the top, as x + yj."""
    return [cmath.rect(radius, math.tau * (i / count - 0.25)) for i in range(count)]


def _points(points: Sequence[complex]) -> str:
    """Points as SVG writes them: `x,y x,y`."""
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)


def _text(words: str, x: float, y: float, size: float) -> str:
    """An SVG text element, whose middle is at about this height."""
    return f'<text x="{x:.1f}" y="{y + size * 0.27:.1f}" font-size="{size}">{words}</text>'


@cache
def chip(which: Card, kind: str = "") -> Markup:
    """A card as small as a word. `kind` is one more CSS class."""
    suit = cards.suit(which)
    return Markup(
        '<span class="chip {} {}" role="img" aria-label="{}" data-card="{}">'
        "{}<span>{}</span></span>"
    ).format(
        "red" if suit in cards.RED else "",
        kind,
        cards.name(which),
        which,
        which[:-1],
        cards.SUIT_SIGNS[suit],
    )


@cache
def card(which: Card) -> Markup:
    """A whole card. A face card shows the shape of its glyph, and the joker an eclipse."""
    if which == JOKER:
        rays = "".join(
            f"M{_points([tip * 0.72])}L{_points([tip])}" for tip in _circle_points(24, 34)
        )
        middle = f'<path class="line" d="{rays}"/><circle r="19"/>' + _text("omen", 0, 51, 15)
        colour = "red"
    else:
        sign, rank = cards.SUIT_SIGNS[cards.suit(which)], cards.rank(which)
        colour = "red" if cards.suit(which) in cards.RED else "black"
        index = _text(which[:-1], -37, -56, 21) + _text(sign, -37, -40, 16)
        middle = f'{index}<g transform="rotate(180)">{index}</g>'
        if rank > 10:
            corners = _circle_points(rank - 8, 27)
            middle += '<circle class="line" r="33"/><circle class="line fine" r="30.5"/>'
            middle += f'<polygon class="line" points="{_points(corners)}"/>{_text(sign, 0, 0, 25)}'
        else:
            outer, inner = _PIP_ROWS[rank]
            spots = [(x, row) for row in outer for x in (-16, 16)] + [(0, row) for row in inner]
            middle += "".join(_text(sign, x, row * 37, 62 if rank == 1 else 27) for x, row in spots)
    return Markup(
        f'<svg class="card {colour}" viewBox="-50 -70 100 140" role="img" '
        f'aria-label="{cards.name(which)}"><rect class="stock" x="-49.5" y="-69.5" width="99" '
        f'height="139" rx="7"/>{middle}</svg>'
    )


@cache
def die(face: int, sides: int = 6) -> Markup:
    if sides == 6:
        places = (divmod(int(spot), 3) for spot in _DIE_SPOTS[face])
        spots = "".join(
            f'<circle cx="{x * 10 - 10}" cy="{y * 10 - 10}" r="3.6"/>' for y, x in places
        )
        shape = '<rect class="stock" x="-19" y="-19" width="38" height="38" rx="8"/>'
    else:
        triangle = sides == 4  # it is moved down, so that it looks centred; others are pentagons
        shift = 4j if triangle else 0j
        corners = [
            corner + shift for corner in _circle_points(3 if triangle else 5, 22 - sides / 5)
        ]
        shape = f'<polygon class="stock" points="{_points(corners)}"/>'
        spots = _text(str(face), 0, 3 if triangle else 0, 20)
    return Markup(
        f'<svg class="die" viewBox="-20 -20 40 40" role="img" aria-label="{face}">'
        f"{shape}{spots}</svg>"
    )


def wheel(schools: Sequence[School], chosen: str = "") -> Markup:
    """The schools in a ring, with an arrow from each to those that it beats."""
    spots = dict(
        zip((school.id for school in schools), _circle_points(len(schools), 112), strict=True)
    )
    parts = []
    for school in schools:
        here, arrows = spots[school.id], ""
        for there in (spots[id] for id in school.beats if id in spots):
            way = (there - here) / abs(there - here)
            tip = there - way * 34
            head = [tip, tip - way * (10 + 3.5j), tip - way * (10 - 3.5j)]
            arrows += f'<path d="M{_points([here + way * 32])}L{_points([tip - way * 8])}"/>'
            arrows += f'<polygon points="{_points(head)}"/>'
        name = _text(escape(school.name), here.real, here.imag, min(19, 118 // len(school.name)))
        classes = "school lit" if school.id == chosen else "school"
        parts.append(
            f'<g class="{classes}" data-school="{escape(school.id)}">'
            f'{arrows}<circle cx="{here.real:.1f}" cy="{here.imag:.1f}" r="30"/>{name}</g>'
        )
    return Markup(
        '<svg class="wheel" viewBox="-146 -146 292 292" role="img" aria-label="The schools in a '
        f'ring. Each arrow points to a school that is beaten.">{"".join(parts)}</svg>'
    )
