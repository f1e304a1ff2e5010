"""EB Garamond for the web, a small font of the four suits, and what neither of them can print."""

import io
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from companion.glyph.sigils import SUIT_SHAPES
from companion.glyph.typeface import FONT_LOCK, ITALIC, REGULAR, file, font
from companion.rules.engine.cards import SUIT_SIGNS

if TYPE_CHECKING:
    from fontTools.ttLib import TTFont

SUIT_FAMILY = "Grimoire Pips"  # the templates ask for the font of suits by this name


@cache
def woff(style: str) -> bytes:
    """A whole style of EB Garamond, compressed for the web. A subset takes seconds to make."""
    from fontTools.ttLib import TTFont

    opened = TTFont(io.BytesIO(file(style).read_bytes()), recalcBBoxes=False, recalcTimestamp=False)
    opened.flavor = "woff"
    return _as_bytes(opened)


@cache
def suit_font() -> bytes:
    """The glyphs' four suits as a TrueType font. Garamond has none, and a phone's are emoji."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    shapes = {".notdef": TTGlyphPen(None).glyph()}
    for suit, mark in SUIT_SHAPES.items():
        glyph = TTGlyphPen(None)
        pen = Cu2QuPen(glyph, 1)
        # A suit is drawn about 100 across, with y running down. A font's em is 1000, with y up.
        curves = [[(310 + p.real * 5.8, 250 - p.imag * 5.8) for p in c] for c in mark.contours[0]]
        pen.moveTo(curves[0][0])
        for curve in curves:
            pen.curveTo(*curve[1:])
        pen.closePath()
        shapes[suit] = glyph.glyph()
    builder = FontBuilder(1000)
    builder.font.recalcTimestamp = False
    # A fixed date, in seconds since 1904, so that the file is the same every time.
    builder.updateHead(created=3_850_000_000, modified=3_850_000_000)
    builder.setupGlyphOrder(list(shapes))
    builder.setupCharacterMap({ord(sign): suit for suit, sign in SUIT_SIGNS.items()})
    builder.setupGlyf(shapes)
    builder.setupHorizontalMetrics({n: (620, getattr(g, "xMin", 0)) for n, g in shapes.items()})
    builder.setupHorizontalHeader(ascent=700, descent=-200)
    builder.setupNameTable({"familyName": SUIT_FAMILY, "styleName": "Regular", "psName": "Pips"})
    builder.setupOS2(sTypoAscender=700, usWinAscent=700, usWinDescent=200, sCapHeight=650, fsType=0)
    builder.setupPost()
    return _as_bytes(builder.font)


def _as_bytes(opened: "TTFont") -> bytes:
    out = io.BytesIO()
    opened.save(out)
    return out.getvalue()


def missing_from_garamond(text: str) -> set[str]:
    """The characters of `text` that neither EB Garamond nor the font of suits can print."""
    with FONT_LOCK:
        regular, italic = font(REGULAR).getBestCmap(), font(ITALIC).getBestCmap()
    return {
        char
        for char in set(text) - set(SUIT_SIGNS.values())
        if not (ord(char) in regular and ord(char) in italic) and not _is_invisible(char)
    }


def _is_invisible(char: str) -> bool:
    selector = unicodedata.name(char, "").startswith("VARIATION SELECTOR")
    return selector or char.isspace() or unicodedata.category(char) == "Cf"
