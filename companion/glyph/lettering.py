"""Words bent round a glyph's band, as outlines, so that they look the same on every machine."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import tau

from companion.glyph import strokes
from companion.glyph.letter_outlines import outline
from companion.glyph.strokes import UP, Mark, turn
from companion.glyph.typeface import ITALIC, REGULAR

_LETTER_SPACING = 110  # in thousandths of the size, as is _CLOSER_BY
_SMALLEST_SIZE = 26
# Capitals that lean away from each other, and would leave a hole in a word unless kerned.
_CLOSER_PAIRS = re.compile("[AL][TVWY]|[FPTVWY]A|R[VY]")
_CLOSER_BY = 100
_JOINING_LETTER = re.compile("[\u0620-\u065f\u066e-\u06d3\u0900-\u0963\u0970-\u0dff]")


@dataclass(frozen=True)
class FallbackLetter:
    """A letter that the bundled font lacks, left to the fonts of whatever shows the glyph."""

    letter: str
    at: complex
    direction: complex  # of its baseline
    size: float


@dataclass(frozen=True)
class Inscription:
    marks: list[Mark]
    fallback_letters: list[FallbackLetter]
    sweep: float  # the fraction of the circle that it takes


@cache
def _letter(letter: str, style: str) -> tuple[Mark | None, float]:
    """A letter's outline and its width, at size 1000. No outline means that the font lacks it."""
    found = outline(letter, style) if len(letter) == 1 else None
    if found is None:
        if _JOINING_LETTER.match(letter):
            return None, 480 * sum(unicodedata.category(char) != "Mn" for char in letter)
        return None, 1000 if unicodedata.east_asian_width(letter[0]) in "WF" else 620
    path, width = found
    return Mark(tuple(filter(None, strokes.path(path).contours)), style="fill"), width


def _letters(text: str) -> list[str]:
    """Letters, each with its accents, in the order that they are seen.

    A word in a script whose letters join counts as one letter.
    """
    letters: list[str] = []
    for char in unicodedata.normalize("NFC", " ".join(text.split())[:400]):
        kind = unicodedata.category(char)[0]
        if letters and (
            kind == "M" or (_JOINING_LETTER.match(char) and _JOINING_LETTER.match(letters[-1]))
        ):
            letters[-1] += char
        elif kind != "C":
            letters.append(char)
    directions = [unicodedata.bidirectional(letter[0]) for letter in letters]
    return letters[::-1] if "L" not in directions and {"R", "AL"} & set(directions) else letters


def inscribe(text: str, radius: float, size: float, room: float, *, top: bool) -> Inscription:
    """Capitals along the top or italics along the bottom, in at most `room` of the circle."""
    style, spacing = (REGULAR, _LETTER_SPACING) if top else (ITALIC, _LETTER_SPACING / 2)
    letters = _letters(text.upper() if top else text)

    def pair_adjustments() -> list[int]:
        return [
            _CLOSER_BY if _CLOSER_PAIRS.fullmatch(a + b) else 0 for a, b in pairwise(["", *letters])
        ]

    def length() -> float:
        return (
            sum(_letter(c, style)[1] + spacing for c in letters) - sum(pair_adjustments())
        ) / 1000

    while length() * _SMALLEST_SIZE > room * tau * radius:
        letters[-2:] = ["…"]
    if not letters:
        return Inscription([], [], 0)
    size = min(size, room * tau * radius / length())
    sweep = length() * size / (tau * radius)
    side = 1 if top else -1
    base = radius - side * size * (0.325 if top else 0.22)
    marks, fallback_letters, along = [], [], -sweep / 2
    for letter, adjustment in zip(letters, pair_adjustments(), strict=True):
        along -= adjustment / 1000 * size / (tau * radius)
        shape, width = _letter(letter, style)
        step = (width + spacing) / 1000 * size / (tau * radius)
        direction = turn(side * (along + step / 2))
        along += step
        at = base * UP * side * direction
        if shape is None:
            fallback_letters.append(FallbackLetter(letter, at, direction, size * 0.85))
        elif shape.contours:
            marks += strokes.place(
                [shape], at - direction * width * size / 2000, direction * size / 1000
            )
    return Inscription(marks, fallback_letters, sweep)


def initial(name: str, size: float) -> Inscription:
    """A name's first letter, as a capital about the origin."""
    first = next((char for char in unicodedata.normalize("NFC", name) if char.isalnum()), "*")
    letter = _letters(first.upper())[0]
    shape, width = _letter(letter, REGULAR)
    if shape is None:
        return Inscription([], [FallbackLetter(letter, size * 0.22j, 1, size * 0.6)], 0)
    scale = size / max(1000, width * 1.2)
    return Inscription(strokes.place([shape], complex(-width / 2, 325) * scale, scale), [], 0)


def caption(text: str, size: float) -> list[Mark]:
    """A caption in the bundled italic, centred on the origin."""
    marks, along = [], 0.0
    for letter in text:
        shape, width = _letter(letter, ITALIC)
        marks += strokes.place([shape] if shape and shape.contours else [], along)
        along += width
    return strokes.place(marks, -along * size / 2000, size / 1000)
