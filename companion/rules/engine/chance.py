"""Chance that travels with the state: a seed and a counter, hashed.

A game therefore does not depend on Python's generator, and undo cannot roll again.
"""

import hashlib
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Chance:
    """A stream of rolls. Store `seed` and `count` in a state to take the stream up again."""

    def __init__(self, seed: int | str, count: int = 0) -> None:
        self.seed = seed
        self.count = count

    def below(self, limit: int) -> int:
        """A whole number from 0 up to, but not including, `limit`."""
        digest = hashlib.blake2b(f"{self.seed}:{self.count}".encode(), digest_size=16).digest()
        self.count += 1
        return int.from_bytes(digest, "big") % limit

    def die(self, sides: int = 6) -> int:
        return self.below(sides) + 1

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> tuple[T, ...]:
        pile = list(items)
        for top in range(len(pile) - 1, 0, -1):
            other = self.below(top + 1)
            pile[top], pile[other] = pile[other], pile[top]
        return tuple(pile)
