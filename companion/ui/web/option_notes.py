"""Spell out the notes of options, which the rules write in a shorthand that scripts rely on."""

import re
from fractions import Fraction

from companion.rules.engine.percent import percent
from companion.rules.engine.protocol import Option

_SHORTHAND = {
    "% to finish a spell": "% chance that it finishes a spell",
    "% to find an exact fit": "% chance that one finishes the spell",
    "% to meet a joker": "% risk of an omen",
    "% to lose a spell's card": "% risk that a spell loses a card",
    " leaves the game": " card is gone for good",
    " leave the game": " cards are gone for good",
    "no card at risk": "your spells are safe",
}
_JOKERS = re.compile(r"\Ajoker (\d+) in ([1-9]\d*)\Z")
_COST = re.compile(r"\A\d+ Coin\Z")
_TOTAL = re.compile(r"\A(\d+ of \d+)(?=:|\Z)")


def spelled_out(note: str) -> str:
    """One part of an option's note."""
    if note == "0% to meet a joker":
        return "no omen can come"
    for short, long in _SHORTHAND.items():
        note = note.replace(short, long)
    note = _JOKERS.sub(lambda m: f"{percent(Fraction(int(m[1]), int(m[2])))} risk of an omen", note)
    return _COST.sub(r"costs \g<0>", _TOTAL.sub(r"makes \1", with_stakes(note)))


def with_stakes(note: str) -> str:
    return note.replace("this reaches the limit", "this reaches the limit, and ends the game")


def outcome_lines(option: Option) -> list[str]:
    """For the little room under a card: the total that it makes, and what follows from that."""
    return option.note.split(": ")
