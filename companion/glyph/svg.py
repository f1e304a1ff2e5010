"""A glyph as SVG that needs no other file and no font."""

import base64
import cmath
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from html import escape

from companion.base.image_types import MEDIA, kind_of
from companion.base.printing import one_line
from companion.base.prose import public
from companion.glyph import drawing_svg, strokes
from companion.glyph.colours import INK, PAPER, RED_INK
from companion.glyph.drawing import Drawing
from companion.glyph.geometry import INNER_RADIUS, RIM, centre_radius, figure, is_red
from companion.glyph.lettering import FallbackLetter, inscribe
from companion.glyph.sigils import SUIT_SHAPES
from companion.glyph.strokes import UP, Mark, place, turn
from companion.rules.engine import cards
from companion.rules.grimoire.spell import FREE, PICTURE, Spell

_BAND_MIDDLE = (INNER_RADIUS + RIM - 13) / 2
BARE_MARGIN = 4  # round a glyph that lies on no paper

# SVG has only round pens. A broad nib is made by squashing and slanting the whole path, pen and
# all, after its points have been transformed the opposite way.
_SLANT, _SQUASH = -35, 0.5


def draw(
    spell: Spell,
    picture: bytes | None = None,
    *,
    paper: bool = True,
    drawing: Drawing | None = None,
) -> str:
    """The glyph of a spell as it stands, with the player's `drawing` on it or in its place.

    `picture` fills the centre of a spell that has one, and must have had its metadata taken out.
    `paper` lays a pale disc beneath, which keeps the ink visible on a dark page.
    """
    body, radius = layers(spell, drawing, picture)
    if drawing and drawing.alone:  # it is shown as large as it can be, wherever it was drawn
        left, top, right, bottom = (side / 10 for side in drawing.box)
        middle = complex(left + right, top + bottom) / 2
        if abs(middle) < drawing.reach / 3 and paper:
            radius = drawing.reach
        else:
            body = f'<g transform="translate({-middle.real:g} {-middle.imag:g})">{body}</g>'
            across = (math.hypot if paper else max)(right - left, bottom - top)
            radius = across / 2
    elif drawing:
        radius = max(radius, drawing.reach if paper else max(map(abs, drawing.box)) / 10)
    title = one_line(public(spell.name)) or cards.name(spell.face)
    return framed(body, radius, title, paper=paper)


def layers(
    spell: Spell,
    drawing: Drawing | None = None,
    picture: bytes | None = None,
) -> tuple[str, float]:
    """The elements of a glyph, and the radius of our part of it."""
    players = drawing_svg.elements(drawing) if drawing else ""
    if drawing and drawing.alone:
        return players, 0
    if drawing and drawing.scan and drawing.scan.reach < centre_radius(spell.face) * 10:
        spell = replace(spell, centre=FREE)  # the photograph takes the emblem's place
    name = one_line(public(spell.name))
    words = one_line(public(" ".join(spell.kept or spell.words)))
    lettering, fallback_letters = band(
        name, words, SUIT_SHAPES[cards.suit(spell.face)], is_red(spell.face)
    )
    drawn = figure(spell, lettering, drawing.touches if drawing else None)
    under = ""
    if spell.centre == PICTURE and picture and (kind := kind_of(picture)):
        r = centre_radius(spell.face)
        data = base64.b64encode(picture).decode()
        under = (
            f'<clipPath id="centre"><circle r="{r:g}"/></clipPath>'
            f'<image x="{-r:g}" y="{-r:g}" width="{2 * r:g}" height="{2 * r:g}" '
            'preserveAspectRatio="xMidYMid slice" clip-path="url(#centre)" '
            f'href="data:{MEDIA[kind]};base64,{data}"/>'
        )
    letters = "".join(map(_fallback_text, fallback_letters))
    return f"{under}{elements(drawn.marks)}{letters}{players}", drawn.radius


def band(
    above: str, below: str, separator: Mark, red: bool
) -> tuple[list[Mark], list[FallbackLetter]]:
    """What a band holds: capitals above, italics below, and a separator in each gap."""
    top = inscribe(above, _BAND_MIDDLE, 66, 0.56 if below else 0.8, top=True)
    bottom = inscribe(below, _BAND_MIDDLE, 58, min(0.88 - top.sweep, 0.6), top=False)
    gap = (1 - top.sweep - bottom.sweep) / 2
    directions = [turn(side * (top.sweep + gap) / 2) for side in (-1, 1)]
    separators = [
        mark
        for direction in directions
        for mark in place([separator], _BAND_MIDDLE * UP * direction, 0.46)
    ]
    marks = [*strokes.coloured(top.marks, True), *bottom.marks, *strokes.coloured(separators, red)]
    return marks, top.fallback_letters + bottom.fallback_letters


def document(
    marks: Iterable[Mark],
    radius: float,
    title: str,
    *,
    fallback_letters: Sequence[FallbackLetter] = (),
    paper: bool = True,
) -> str:
    body = f"{elements(marks)}{''.join(map(_fallback_text, fallback_letters))}"
    return framed(body, radius, title, paper=paper)


def framed(body: str, radius: float, title: str, *, paper: bool) -> str:
    r = math.ceil(radius + (22 if paper else BARE_MARGIN))
    disc = f'<circle r="{r}" fill="{PAPER}"/>' if paper else ""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-r} {-r} {2 * r} {2 * r}" '
        f'width="320" height="320" role="img"><title>{escape(title)}</title>\n'
        f"{disc}{body}</svg>\n"
    )


def elements(marks: Iterable[Mark]) -> str:
    """Marks as paths, one for each style, width and colour."""
    pens = defaultdict(list)
    for mark in marks:
        if mark.style == "nib":
            mark = strokes.transformed(mark, _before_nib_transform)
        width = 0 if mark.style == "fill" else mark.width
        pens[mark.style, width, mark.red].append(_path_data(mark))
    paths = []
    for (style, width, red), data in pens.items():
        colour = RED_INK if red else INK
        attributes = f'stroke="{colour}" stroke-width="{width:.3g}"'
        if style == "fill":
            paths += [f'<g fill="{colour}">', *(f'<path d="{d}"/>' for d in data), "</g>\n"]
            continue
        if style == "dots":
            attributes += ' stroke-dasharray="0.1 15"'
        elif style == "nib":
            attributes += f' transform="rotate({_SLANT}) scale(1 {_SQUASH})"'
        paths.append(f'<path {attributes} d="{"".join(data)}"/>\n')
    return f'<g fill="none" stroke-linecap="round" stroke-linejoin="round">\n{"".join(paths)}</g>'


def _before_nib_transform(point: complex) -> complex:
    point *= turn(-_SLANT / 360)
    return complex(point.real, point.imag / _SQUASH)


def _path_data(mark: Mark) -> str:
    """A path's `d`, in relative coordinates, which are shorter.

    Points are rounded before they are subtracted, so that errors do not add up. A cubic curve that
    is really a quadratic or a line is written as one.
    """
    parts = []
    for contour in mark.contours:
        x, y = round(contour[0][0].real * 10), round(contour[0][0].imag * 10)
        parts.append(f"M{_tenths(x)} {_tenths(y)}")
        for a, b, c, d in contour:
            if abs(a - 3 * b + 3 * c - d) > 0.01:
                command, points = "c", [b, c, d]
            elif abs(a - 2 * b + c) > 0.01:
                command, points = "q", [(3 * b - a) / 2, d]
            else:
                command, points = "l", [d]
            from_x, from_y = x, y
            for point in points:
                x, y = round(point.real * 10), round(point.imag * 10)
                parts.append(f"{command}{_tenths(x - from_x)} {_tenths(y - from_y)}")
                command = " "
    return "".join(parts).replace(" -", "-")


@cache
def _tenths(number: int) -> str:
    return f"{number / 10:g}"


def _fallback_text(fallback: FallbackLetter) -> str:
    move = f"translate({fallback.at.real:.1f} {fallback.at.imag:.1f})"
    colour = RED_INK if fallback.at.imag < 100 else INK  # only the band's lower words are black
    angle = math.degrees(cmath.phase(fallback.direction))
    return (
        f'<text transform="{move} rotate({angle:.1f})" font-size="{fallback.size:.0f}" '
        f'font-family="serif" text-anchor="middle" fill="{colour}">'
        f"{escape(fallback.letter)}</text>"
    )
