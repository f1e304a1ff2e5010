"""Write a player's drawing as SVG, from its numbers."""

import base64
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from companion.glyph.colours import INK, PAPER, RED_INK
from companion.glyph.drawing import Drawing, Stroke


def elements(drawing: Drawing) -> str:
    """In a glyph's units. A later stroke lies over an earlier one of the other ink."""
    parts = []
    if scan := drawing.scan:
        left, top, right, bottom = (side / 10 for side in scan.box)
        parts.append(
            f'<image class="scan" x="{left:g}" y="{top:g}" width="{right - left:g}" '
            f'height="{bottom - top:g}" preserveAspectRatio="none" '
            f'href="data:image/png;base64,{base64.b64encode(scan.png).decode()}"/>\n'
        )
    for red, strokes in groupby(drawing.strokes, lambda stroke: stroke.red):
        colour = RED_INK if red else INK
        parts.append(
            f'<g class="drawn" transform="scale(.05)" fill="none" stroke="{colour}"'
            f' stroke-linecap="round" stroke-linejoin="round">\n{_paths(strokes)}</g>\n'
        )
    return "".join(parts)


def _paths(strokes: Iterable[Stroke]) -> str:
    """An SVG path has one width. So widths are rounded to small steps, with a path for each step.

    As on the drawing pad, each point is the control point of a curve, which runs between the
    midpoints on either side of it. Lengths are doubled, so that midpoints are whole numbers.
    """
    pens = defaultdict(list)
    for stroke in strokes:
        points, pen = list(stroke.points), 0
        x, y = 2 * points[0][0], 2 * points[0][1]
        for (at_x, at_y, width), (next_x, next_y, _) in zip(
            points, [*points[1:], points[-1]], strict=True
        ):
            previous_pen, pen = pen, max(round(width / 3), 1) * 6
            if pen != previous_pen:
                pens[pen].append(f"M{x} {y}")
            to_x, to_y = at_x + next_x, at_y + next_y
            if (to_x, to_y) == (x, y):
                pens[pen].append("h1m-1 0")  # not every reader shows a line of no length
            else:
                pens[pen].append(f"q{2 * at_x - x} {2 * at_y - y} {to_x - x} {to_y - y}")
            x, y = to_x, to_y
    paths = (f'<path stroke-width="{pen}" d="{"".join(data)}"/>\n' for pen, data in pens.items())
    return "".join(paths).replace(" -", "-")


def alone(drawing: Drawing, *, paper: bool = True, metadata: str = "") -> str:
    """A drawing by itself, cropped to its ink, as a sketch in an entry is shown."""
    left, top, right, bottom = (side // 10 for side in drawing.box)
    x, y, width, height = left - 20, top - 20, right - left + 40, bottom - top + 40
    background = ""
    if paper:
        background = f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{PAPER}"/>'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{x} {y} {width} {height}" '
        f'width="{round(width * 0.4)}" height="{round(height * 0.4)}" role="img">'
        f"<title>A drawing</title>\n{metadata}{background}{elements(drawing)}</svg>\n"
    )
