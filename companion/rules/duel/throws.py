"""A throw: what a pool of dice is worth, and the exact odds of one pool against another."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from companion.rules.ruleset import Throw


def worth(dice: Iterable[int], throw: Throw) -> int:
    """[House] The highest single die counts, unless the ruleset chooses the sum."""
    return max(dice) if throw == "highest" else sum(dice)


def wins(pool: Sequence[int], other: Sequence[int], throw: Throw) -> Fraction:
    """The chance that a pool, given as the sides of its dice, wins. Ties are thrown again."""
    ours, theirs = _ways(pool, throw), _ways(other, throw)
    won = sum(m * n for a, m in ours.items() for b, n in theirs.items() if a > b)
    lost = sum(m * n for a, m in ours.items() for b, n in theirs.items() if a < b)
    return Fraction(won, won + lost)


def written(pool: Sequence[int]) -> str:
    """`2d6 + 1d4`"""
    return " + ".join(f"{n}d{sides}" for sides, n in sorted(Counter(pool).items(), reverse=True))


def _ways(pool: Sequence[int], throw: Throw) -> Counter[int]:
    """For each worth that a pool can throw, in how many ways it can."""
    ways = Counter([0])
    for sides in pool:
        before, ways = ways, Counter()
        for so_far, count in before.items():
            for pips in range(1, sides + 1):
                ways[worth((so_far, pips), throw)] += count
    return ways
