"""The exact odds of one pool of dice against another, to hold the duel's throws to."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from companion.rules.duel.throws import worth
from companion.rules.ruleset import Throw


def wins(pool: Sequence[int], other: Sequence[int], throw: Throw) -> Fraction:
    """The chance that a pool, given as the sides of its dice, wins. Ties are thrown again."""
    ours, theirs = _ways(pool, throw), _ways(other, throw)
    won = sum(m * n for a, m in ours.items() for b, n in theirs.items() if a > b)
    lost = sum(m * n for a, m in ours.items() for b, n in theirs.items() if a < b)
    return Fraction(won, won + lost)


def _ways(pool: Sequence[int], throw: Throw) -> Counter[int]:
    """For each worth that a pool can throw, in how many ways it can."""
    ways = Counter([0])
    for sides in pool:
        before, ways = ways, Counter()
        for so_far, count in before.items():
            for pips in range(1, sides + 1):
                ways[worth((so_far, pips), throw)] += count
    return ways
