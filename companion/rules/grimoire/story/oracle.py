"""The oracle's yes or no."""

from companion.rules.engine.chance import Chance
from companion.rules.engine.protocol import Refusal

# The chance of a yes, in twelfths.
ODDS = {"remote": 1, "unlikely": 3, "even": 6, "likely": 9, "near-certain": 11}
_SIDES = 12


def yes_or_no(chance: Chance, odds: str) -> tuple[bool, str]:
    """The answer, and its twist: `and` or `but` one time in six each, or else nothing."""
    if odds not in ODDS:
        raise Refusal(f"“{odds[:40]}” are no odds. Choose from: {', '.join(ODDS)}.")
    return chance.die(_SIDES) <= ODDS[odds], {1: "but", 6: "and"}.get(chance.die(), "")
