"""The exact chance that the last working succeeds, if every card is played for the best."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache

from companion.rules.engine.cards import JOKER, Card, rank

_RANKS = range(1, 11)


def chance(pile: tuple[Card, ...], needs: int, draws: int, reach: int) -> Fraction:
    """Of making exactly `needs` in so many draws, where the last card may be moved by `reach`."""
    counts = Counter(rank(card) for card in pile if card != JOKER)
    return _chance(tuple(counts[worth] for worth in _RANKS), needs, draws, reach)


@lru_cache(maxsize=8192)
def _chance(counts: tuple[int, ...], needs: int, draws: int, reach: int) -> Fraction:
    if not draws or not sum(counts):
        return Fraction(0)
    ways = Fraction(0)
    for worth, count in zip(_RANKS, counts, strict=True):
        if abs(worth - needs) <= reach:
            ways += count
        elif count and draws > 1:
            rest = (*counts[: worth - 1], count - 1, *counts[worth:])
            lefts = (needs, needs - worth) if worth < needs else (needs,)
            ways += count * max(_chance(rest, left, draws - 1, reach) for left in lefts)
    return ways / sum(counts)
