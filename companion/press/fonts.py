"""The bundled type, a small font of suits to go with it, and what neither of them can print."""

import io
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from companion.glyph.sigils import PIPS
from companion.glyph.typeface import ITALIC, READING, ROMAN, face, file
from companion.rules.engine.cards import SUIT_SIGNS

if TYPE_CHECKING:
    from fontTools.ttLib import TTFont


@cache
def woff(style: str) -> bytes:
    """A style, compressed for the web. Cutting it down to the letters used takes seconds."""
    from fontTools.ttLib import TTFont

    font = TTFont(io.BytesIO(file(style).read_bytes()), recalcBBoxes=False, recalcTimestamp=False)
    font.flavor = "woff"
    return _saved(font)


@cache
def pips() -> bytes:
    """The glyphs' four suits as a TrueType font. Garamond has none, and a phone's are emoji."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    shapes = {".notdef": TTGlyphPen(None).glyph()}
    for suit, mark in PIPS.items():
        glyph = TTGlyphPen(None)
        pen = Cu2QuPen(glyph, 1)
        curves = [[(310 + p.real * 5.8, 250 - p.imag * 5.8) for p in c] for c in mark.contours[0]]
        pen.moveTo(curves[0][0])
        for curve in curves:
            pen.curveTo(*curve[1:])
        pen.closePath()
        shapes[suit] = glyph.glyph()
    builder = FontBuilder(1000)
    builder.font.recalcTimestamp = False
    builder.updateHead(created=3_850_000_000, modified=3_850_000_000)
    builder.setupGlyphOrder(list(shapes))
    builder.setupCharacterMap({ord(sign): suit for suit, sign in SUIT_SIGNS.items()})
    builder.setupGlyf(shapes)
    builder.setupHorizontalMetrics({n: (620, getattr(g, "xMin", 0)) for n, g in shapes.items()})
    builder.setupHorizontalHeader(ascent=700, descent=-200)
    builder.setupNameTable(
        {"familyName": "Grimoire Pips", "styleName": "Regular", "psName": "Pips"}
    )
    builder.setupOS2(sTypoAscender=700, usWinAscent=700, usWinDescent=200, sCapHeight=650, fsType=0)
    builder.setupPost()
    return _saved(builder.font)


def _saved(font: "TTFont") -> bytes:
    out = io.BytesIO()
    font.save(out)
    return out.getvalue()


def foreign(text: str) -> set[str]:
    """The characters of `text` that need some other font."""
    with READING:
        roman, italic = face(ROMAN).getBestCmap(), face(ITALIC).getBestCmap()
    return {
        char
        for char in set(text) - set(SUIT_SIGNS.values())
        if not (ord(char) in roman and ord(char) in italic) and not _unseen(char)
    }


def _unseen(char: str) -> bool:
    selector = unicodedata.name(char, "").startswith("VARIATION SELECTOR")
    return selector or char.isspace() or unicodedata.category(char) == "Cf"
