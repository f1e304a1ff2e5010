"""Draws the manual's tables of sigils, joins and ornaments: python docs/pictures/glyph_tables.py"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from companion.glyph import colours, geometry, lettering, strokes, svg
from companion.glyph.joins import JOINS
from companion.glyph.sigils import SIGILS, SUIT_SHAPES, sigil
from companion.glyph.strokes import HAIR, Mark, circle, place
from companion.rules.engine import cards
from companion.rules.grimoire.spell import EMBLEMS, ORNAMENTS, OWN, Ornament, Spell

Picture = tuple[str, str]  # its name, and its SVG


def label(text: str, at: complex, size: float) -> list[Mark]:
    return place(lettering.caption(text, size), at)


def sheet(title: str, marks: list[Mark], width: int, height: int, inset: str = "") -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img">'
        f'<title>{title}</title><rect width="{width}" height="{height}" rx="30" '
        f'fill="{colours.PAPER}"/>\n{svg.elements(marks)}{inset}</svg>\n'
    )


def sigils() -> str:
    marks = []
    for number, card in enumerate(cards.NUMBERS):
        row, column = divmod(number, 10)
        at = complex(280 + column * 240, 290 + row * 220)
        marks += [
            circle(at, geometry.CORNER_RADIUS),
            circle(at, geometry.CORNER_RADIUS - 9, HAIR * 0.8),
        ]
        marks += strokes.coloured(place(sigil(card), at, 1.46), geometry.is_red(card))
        if not column:
            marks += strokes.coloured(
                place([SUIT_SHAPES[card[-1]]], at - 185, 0.6), geometry.is_red(card)
            )
        if not row:
            marks += label(card[:-1], at - 195j, 60)
            marks += label(SIGILS[column].noun, at - 130j, 48)
    return sheet("The sigils, by rank and suit", marks, 2600, 1100)


def joins() -> str:
    marks = []
    for number, card in enumerate(cards.NUMBERS):
        column, row = divmod(number, 10)
        at = complex(690 + column * 520, 170 + row * 175)
        join = strokes.within(geometry.join(card, 180, 50), lambda point: abs(point.real) <= 181)
        marks += strokes.coloured(place(join, at), geometry.is_red(card))
        marks += [circle(at + end, 22) for end in (-202, 202)]
        marks += strokes.coloured(
            [m for e in (-202, 202) for m in place([SUIT_SHAPES[card[-1]]], at + e, 0.26)],
            geometry.is_red(card),
        )
        if not column:
            marks += label(card[:-1], at - 600 + 16j, 60)
            marks += label(JOINS[row].noun, at - 410 + 16j, 48)
    return sheet("The joins, by rank and suit", marks, 2560, 1870)


def gallery(title: str, spells: dict[str, Spell], across: int) -> str:
    marks, insets = [], ""
    for number, (name, spell) in enumerate(spells.items()):
        row, column = divmod(number, across)
        x, y = 30 + column * 350, 30 + row * 400
        insets += f'<g transform="translate({x} {y})">{svg.draw(spell, paper=False)}</g>\n'
        marks += label(name, complex(x + 160, y + 358), 28)
    return sheet(title, marks, 30 + across * 350, 30 + -(-len(spells) // across) * 400, insets)


def pictures() -> Iterator[Picture]:
    yield "sigils", sigils()
    yield "joins", joins()
    base = Spell("QS", cards=("7S", "2C", "3H"))
    ornaments = {
        name: replace(base, ornaments=(Ornament("3H", kind),))
        for kind, name in (ORNAMENTS | {OWN: "Your own"}).items()
    }
    yield "ornaments", gallery("The ornaments", ornaments, 5)
    emblems = {name: Spell("KS", cards=("8D", "5S"), centre=e) for e, name in EMBLEMS.items()}
    yield "emblems", gallery("The emblems", emblems, 6)
    first = Spell("JH", cards=("3H",), words=("darkness", "visible", "served"))
    second = replace(first, cards=("3H", "6S"))
    third = replace(first, cards=("3H", "6S", "AD"), ornaments=(Ornament("AD", "rays"),))
    both = (*third.ornaments, Ornament("AC", "stars"))
    growth = {
        "The face": Spell("JH"),
        "A first card": first,
        "A second": second,
        "A third": third,
        "A fourth": replace(third, cards=(*third.cards, "AC"), ornaments=both),
        "A card lost": replace(second, scars=("AD",)),
        "Failed": replace(third, fate="failed"),
        "Complete": replace(
            third,
            cards=(*third.cards, "AC"),
            ornaments=both,
            name="The Unlit Stair",
            centre="eye",
            fate="complete",
        ),
    }
    yield "growth", gallery("A glyph as it grows", growth, 4)


if __name__ == "__main__":
    for name, picture in pictures():
        Path(__file__).with_name(f"glyph-{name}.svg").write_bytes(picture.encode())
