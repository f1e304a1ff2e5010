"""The sheet to draw on: a pale guide, between the marks by which its photograph is squared up."""

from companion.glyph import geometry, strokes, svg
from companion.glyph.colours import INK, RED_INK
from companion.glyph.drawing import Drawing
from companion.glyph.strokes import circle
from companion.rules.grimoire.spell import Spell

# In a glyph's units. Sheets that were printed long ago are read by these: never change them.
HALF = 880  # half the side of the square, and the radius of the circle to draw in
TARGET = 820  # along each axis to the middle of each corner's target
BAR = (-700, -840, -560, -800)  # beside the top left target, to tell which way is up

_GUIDE = "#d0eaff"  # a blue that all but vanishes in the blue channel of a photograph


def draw(spell: Spell | None, drawing: Drawing | None = None) -> str:
    """With no spell, the guide is only the rings that every glyph has."""
    marks = [strokes.dotted(circle(0, HALF - 6))]
    if spell:
        guide = svg.layers(spell, drawing)[0] + svg.elements(marks)
    else:
        guide = svg.elements([*marks, *geometry.band_circles(), strokes.dot(0, 5)])
    left, top, right, bottom = BAR
    targets = "".join(
        f'<circle cx="{x}" cy="{y}" r="44" fill="none" stroke="#000" stroke-width="14"/>'
        f'<circle cx="{x}" cy="{y}" r="17"/>'
        for x in (-TARGET, TARGET)
        for y in (-TARGET, TARGET)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-HALF} {-HALF} {2 * HALF} {2 * HALF}" '
        'width="180mm" height="180mm" role="img"><title>A sheet to draw on</title>\n'
        f"{guide.replace(INK, _GUIDE).replace(RED_INK, _GUIDE)}{targets}"
        f'<rect x="{left}" y="{top}" width="{right - left}" height="{bottom - top}"/></svg>\n'
    )
