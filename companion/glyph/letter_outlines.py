"""The shapes of the bundled font's letters.

Opening a font costs more than drawing a glyph, and a player would wait for it on a save. So the
common letters are traced beforehand: `python -m companion.glyph.letter_outlines` writes them again.
"""

import json
import string
from functools import cache, partial

from companion.glyph import typeface

TRACED = typeface.FOLDER / "traced.json"

_SIGNS = " 0123456789'’-,.:!?&…"
_COMMON = {
    typeface.REGULAR: string.ascii_uppercase + _SIGNS,
    typeface.ITALIC: string.ascii_letters + _SIGNS,
}

Outline = tuple[str, int]  # as `strokes.path` reads it, and its width, at size 1000


def outline(char: str, style: str) -> Outline | None:
    """None means that the font lacks the character."""
    if traced := _traced()[style].get(char):
        return traced
    with typeface.FONT_LOCK:
        return _trace(char, style)


@cache
def _traced() -> dict[str, dict[str, Outline]]:
    traced: dict[str, dict[str, Outline]] = json.loads(TRACED.read_bytes())
    return traced


def _trace(char: str, style: str) -> Outline | None:
    from fontTools.pens.basePen import BasePen

    name = typeface.font(style).getBestCmap().get(ord(char))
    if name is None:
        return None
    words: list[str] = []

    def add(verb: str, *points: tuple[float, float]) -> None:
        words.extend((verb, *(f"{x:g},{-y:g}" for x, y in points)))

    shapes = typeface.font(style).getGlyphSet()
    tracer = BasePen(shapes)
    tracer._moveTo, tracer._lineTo = partial(add, "M"), partial(add, "L")
    tracer._qCurveToOne = partial(add, "Q")
    shapes[name].draw(tracer)
    return " ".join(words), shapes[name].width


def table() -> str:
    """What TRACED should hold."""
    traced = {style: {c: _trace(c, style) for c in chars} for style, chars in _COMMON.items()}
    return json.dumps(traced, indent=0) + "\n"


if __name__ == "__main__":
    TRACED.write_bytes(table().encode())
