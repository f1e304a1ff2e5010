"""Cards, dice, glyphs and pips. A suit always shows its sign, and never only its colour."""

import math
from contextvars import ContextVar
from functools import partial
from itertools import groupby
from pathlib import Path

from rich.text import Text

from companion.glyph import drawing_files, text_art
from companion.rules.engine import cards
from companion.rules.engine.cards import JOKER, Card
from companion.rules.grimoire.spell import Spell
from companion.ui.screen.paint.text import Lines, styled

journals: ContextVar[Path] = ContextVar("journals")  # where the player's drawings are

CARD_WIDTHS = {3: 5, 5: 7, 7: 11}  # by a card's height

# Five rows of three places each, as on a real card.
_PIPS = {
    1: "... ... .x. ... ...",
    2: ".x. ... ... ... .x.",
    3: ".x. ... .x. ... .x.",
    4: "x.x ... ... ... x.x",
    5: "x.x ... .x. ... x.x",
    6: "x.x ... x.x ... x.x",
    7: "x.x .x. x.x ... x.x",
    8: "x.x .x. x.x .x. x.x",
    9: "x.x x.x .x. x.x x.x",
    10: "x.x x.x x.x x.x x.x",
}
_FACE_SYMBOLS = {"J": "♞", "Q": "♛", "K": "♚", "Joker": "☾"}
_DIE_PIPS = {
    1: "... .x. ...",
    2: "..x ... x..",
    3: "..x .x. x..",
    4: "x.x ... x.x",
    5: "x.x .x. x.x",
    6: "x.x x.x x.x",
}


def _card_style(card: Card) -> str:
    return "card.red" if cards.suit(card) in cards.RED else "card.black"


def _pip_row(row: str, sign: str) -> str:
    """A row of a pattern such as `x.x`, with `sign` at each x."""
    return " ".join(sign if place == "x" else " " for place in row)


def card(which: Card, rows: int = 3) -> Lines:
    """A card face up, 3, 5 or 7 rows high."""
    width = CARD_WIDTHS[rows]
    rank, sign = ("Joker", "✶") if which == JOKER else (which[:-1], cards.sign(which)[-1])
    inner = [""] * (rows - 2)
    inner[len(inner) // 2] = sign
    if rows == 5 and rank in _FACE_SYMBOLS:
        inner = ["╭───╮", f"│ {sign} │", "╰───╯"]
    elif rows == 7 and rank in _FACE_SYMBOLS:
        figure = f"│  {_FACE_SYMBOLS[rank]}  │"
        inner = ["╭─────╮", figure, f"│ {sign} {sign} │", figure, "╰─────╯"]
    elif rows == 7:
        inner = [_pip_row(row, sign) for row in _PIPS[cards.rank(which)].split()]
    edge = " " if rows == 7 else ""
    top, bottom = (edge + rank).ljust(width), (rank + edge).rjust(width)
    face = [top, *(row.center(width) for row in inner), bottom]
    return [styled((row, _card_style(which))) for row in face]


def card_back(rows: int = 3) -> Lines:
    width = CARD_WIDTHS[rows]
    signs = ["✦" if row == rows // 2 else "" for row in range(1, rows - 1)]
    inner = [f"│{sign:^{width - 2}}│" for sign in signs]
    back = [f"╭{'─' * (width - 2)}╮", *inner, f"╰{'─' * (width - 2)}╯"]
    return [styled((row, "card.back")) for row in back]


def chip(which: Card) -> Text:
    """A card in one line."""
    return styled((cards.sign(which), _card_style(which)))


def die(face: int) -> Lines:
    return [styled((f" {_pip_row(row, '●')} ", "card.black")) for row in _DIE_PIPS[face].split()]


def small_die(face: int) -> Text:
    return styled((f" {face} ", "card.black"))


def pips(count: int, limit: int, style: str = "red") -> Text:
    """`●●○○`, or figures where the limit is too high for pips."""
    if limit > 6:
        return styled((f"{count} of {limit}", style if count else "soft"))
    return styled(("●" * count, style), ("○" * (limit - count), "soft"))


def glyph(spell: Spell, rows: int, drawn: float = 1.0) -> Lines:
    """A glyph as text, `rows` high and twice as many columns wide.

    With `drawn` under 1, only that fraction is lit, clockwise from the top.
    """
    folder = journals.get(None)
    own = drawing_files.load(spell.drawing, folder) if folder else None
    lines = text_art.draw(spell, rows * 2, rows, drawing=own)
    if drawn >= 1:
        return [styled((line, "gold")) for line in lines]

    def reached(y: int, x: int) -> bool:
        return math.atan2(x + 0.5 - rows, rows - 2 * y - 1) % math.tau < drawn * math.tau

    def stretch(y: int, xs: list[int]) -> tuple[str, str]:
        return lines[y][xs[0] : xs[-1] + 1], "gold" if reached(y, xs[0]) else "faint"

    return [
        styled(*(stretch(y, list(xs)) for _, xs in groupby(range(rows * 2), partial(reached, y))))
        for y in range(rows)
    ]
