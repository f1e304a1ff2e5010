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
from companion.ui.screen.paint.text import Lines, ink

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
_COURT = {"J": "♞", "Q": "♛", "K": "♚", "Joker": "☾"}
_DIE = {
    1: "... .x. ...",
    2: "..x ... x..",
    3: "..x .x. x..",
    4: "x.x ... x.x",
    5: "x.x .x. x.x",
    6: "x.x x.x x.x",
}


def _stock(card: Card) -> str:
    return "card.red" if cards.suit(card) in cards.RED else "card.black"


def _spots(row: str, sign: str) -> str:
    return " ".join(sign if place == "x" else " " for place in row)


def card(which: Card, rows: int = 3) -> Lines:
    """A card face up, 3, 5 or 7 rows high."""
    width = CARD_WIDTHS[rows]
    rank, sign = ("Joker", "✶") if which == JOKER else (which[:-1], cards.sign(which)[-1])
    inner = [""] * (rows - 2)
    inner[len(inner) // 2] = sign
    if rows == 5 and rank in _COURT:
        inner = ["╭───╮", f"│ {sign} │", "╰───╯"]
    elif rows == 7 and rank in _COURT:
        figure = f"│  {_COURT[rank]}  │"
        inner = ["╭─────╮", figure, f"│ {sign} {sign} │", figure, "╰─────╯"]
    elif rows == 7:
        inner = [_spots(row, sign) for row in _PIPS[cards.rank(which)].split()]
    edge = " " * (rows == 7)
    top, bottom = (edge + rank).ljust(width), (rank + edge).rjust(width)
    face = [top, *(row.center(width) for row in inner), bottom]
    return [ink((row, _stock(which))) for row in face]


def card_back(rows: int = 3) -> Lines:
    width = CARD_WIDTHS[rows]
    inner = [f"│{'✦' * (row == rows // 2):^{width - 2}}│" for row in range(1, rows - 1)]
    back = [f"╭{'─' * (width - 2)}╮", *inner, f"╰{'─' * (width - 2)}╯"]
    return [ink((row, "card.back")) for row in back]


def chip(which: Card) -> Text:
    """A card in one line."""
    return ink((cards.sign(which), _stock(which)))


def die(face: int) -> Lines:
    return [ink((f" {_spots(row, '●')} ", "card.black")) for row in _DIE[face].split()]


def small_die(face: int) -> Text:
    return ink((f" {face} ", "card.black"))


def pips(count: int, limit: int, style: str = "red") -> Text:
    """`●●○○`, or figures where the limit is too high for pips."""
    if limit > 6:
        return ink((f"{count} of {limit}", style if count else "soft"))
    return ink(("●" * count, style), ("○" * (limit - count), "soft"))


def glyph(spell: Spell, rows: int, drawn: float = 1.0) -> Lines:
    """A glyph, twice as many columns wide. With `drawn` under 1, the pen is still going round."""
    folder = journals.get(None)
    own = drawing_files.load(spell.drawing, folder) if folder else None
    lines = text_art.draw(spell, rows * 2, rows, drawing=own)
    if drawn >= 1:
        return [ink((line, "gold")) for line in lines]

    def reached(y: int, x: int) -> bool:
        return math.atan2(x + 0.5 - rows, rows - 2 * y - 1) % math.tau < drawn * math.tau

    def stretch(y: int, xs: list[int]) -> tuple[str, str]:
        return lines[y][xs[0] : xs[-1] + 1], "gold" if reached(y, xs[0]) else "faint"

    return [
        ink(*(stretch(y, list(xs)) for _, xs in groupby(range(rows * 2), partial(reached, y))))
        for y in range(rows)
    ]
