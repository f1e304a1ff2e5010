"""A throw: what a pool of dice is worth, and how it is written."""

from collections import Counter
from collections.abc import Iterable, Sequence

from companion.rules.ruleset import Throw


def worth(dice: Iterable[int], throw: Throw) -> int:
    """[House] The highest single die counts, unless the ruleset chooses the sum."""
    return max(dice) if throw == "highest" else sum(dice)


def written(pool: Sequence[int]) -> str:
    """`2d6 + 1d4`"""
    return " + ".join(f"{n}d{sides}" for sides, n in sorted(Counter(pool).items(), reverse=True))
