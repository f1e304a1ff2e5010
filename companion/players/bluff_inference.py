"""Estimate what the others hold at brunch from their boasts, for a master rival.

It weighs every hand that a wizard could have by how well that hand explains their boasts, on the
view that people mostly say what their dice make likely, and sometimes bluff. Floats meet only
exactly rounded operations (no powers, and `fsum` for `sum`), so every machine makes the same move.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from math import factorial, fsum, prod
from operator import mul

from companion.rules.bluff import boasts
from companion.rules.bluff.boasts import VICTIMS, Boast
from companion.rules.bluff.view import BluffView

Counts = Sequence[float]  # the chance that no die shows some face, that one does, and so on
Turn = tuple[Boast | None, int]  # the boast that stood, and the face with which it was raised

_BLUFFS = 0.15  # the share of boasts that say nothing of the boaster's dice
_MEMORY = 4  # how many of each wizard's latest boasts are weighed
_PASSED_ON = 0.9  # the chance of keeping a die once a boast is past the next wizard, of several


class HandBeliefs:
    """What one rival believes of the others' dice, and so of any boast."""

    def __init__(self, view: BluffView) -> None:
        assert view.me is not None
        count = len(view.seats)
        around = [at % count for at in range(view.me + 1, view.me + count)]
        following, *others = (at for at in around if view.seats[at].dice)
        self._view, self._head_to_head = view, not others
        self._their_dice = view.seats[following].dice
        self._theirs = _likely_counts(view, following)
        self._rest: dict[int, Counts] = {f: [0.0] * view.dice.count(f) + [1.0] for f in VICTIMS}
        for other in others:
            counts = _likely_counts(view, other)
            self._rest = {face: _summed(self._rest[face], counts[face]) for face in VICTIMS}
        self._reply = cache(self._weigh_reply)

    def true(self, boast: Boast) -> float:
        """The chance that a boast is true."""
        return self._true(boast, self._theirs[boast.face])

    def survives(self, boast: Boast) -> float:
        """The chance of keeping our die if we make this boast."""
        least = _least_raises(boast, self._view.in_play)
        doubted = self._theirs[boast.face]
        if least:
            doubted = list(map(mul, doubted, _doubts(boast, self._their_dice, self._view.in_play)))
        later = _PASSED_ON
        if least and self._head_to_head:
            likings, kept = zip(*map(self._reply, least), strict=True)
            later = fsum(map(mul, likings, kept)) / fsum(likings)
        return self._true(boast, doubted) + (1 - fsum(doubted)) * later

    def _true(self, boast: Boast, theirs: Counts) -> float:
        rest = self._rest[boast.face]
        return fsum(p * fsum(rest[max(0, boast.count - held) :]) for held, p in enumerate(theirs))

    def _weigh_reply(self, reply: Boast) -> tuple[float, float]:
        """How well the next wizard would like a reply, and our chance of outliving it."""
        view = self._view
        likings = _likings(reply, self._their_dice, view.in_play)
        counts = list(map(mul, self._theirs[reply.face], likings))
        liking = fsum(counts)
        by_challenge = 1 - self._true(reply, counts) / liking
        needs = [b.count - view.dice.count(b.face) for b in _least_raises(reply, view.in_play)]
        by_raise = 0.2 + 0.55 * _at_least(min(needs), self._their_dice) if needs else 0.0
        return liking, max(by_challenge, by_raise)


def _likely_counts(view: BluffView, seat: int) -> dict[int, Counts]:
    """What one wizard is likely to hold of each face."""
    before = [None, *(said.boast for said in view.boasts)]
    turns = [(before[at], s.boast.face) for at, s in enumerate(view.boasts) if s.seat == seat]
    return _counts_given_boasts(tuple(turns[-_MEMORY:]), view.seats[seat].dice, view.in_play)


@lru_cache(maxsize=8192)
def _counts_given_boasts(turns: tuple[Turn, ...], dice: int, in_play: int) -> dict[int, Counts]:
    hands, weights = _hands(dice)
    for standing, face in turns:
        weights = list(map(mul, weights, _explains(standing, face, dice, in_play)))
    total = fsum(weights)
    counts = {face: [0.0] * (dice + 1) for face in VICTIMS}
    for hand, weight in zip(hands, weights, strict=True):
        for face, held in hand.items():
            counts[face][held] += weight / total
    return dict(counts)


@lru_cache(maxsize=4096)
def _explains(standing: Boast | None, face: int, dice: int, in_play: int) -> list[float]:
    """For each hand, the chance that its holder raises this boast with this face."""
    likings = {
        boast.face: _likings(boast, dice, in_play) for boast in _least_raises(standing, in_play)
    }
    chances = []
    for hand in _hands(dice)[0]:
        share = likings[face][hand[face]] / fsum([likings[f][hand[f]] for f in likings])
        if standing:
            share *= 1 - _doubts(standing, dice, in_play)[hand[standing.face]]
        chances.append((1 - _BLUFFS) * share + _BLUFFS / len(VICTIMS))
    return chances


def _seeming(boast: Boast, dice: int, in_play: int) -> list[float]:
    """How likely a boast seems to one who holds none of its face, one, and so on."""
    return [_at_least(boast.count - held, in_play - dice) for held in range(dice + 1)]


@cache
def _likings(boast: Boast, dice: int, in_play: int) -> list[float]:
    """How willingly a boast is made by one who holds none of its face, one, and so on."""
    return [p * p * p * p + 1e-9 for p in _seeming(boast, dice, in_play)]


@cache
def _doubts(boast: Boast, dice: int, in_play: int) -> list[float]:
    """The chance of a challenge, which is even when the boast seems a little under even odds."""
    cubes = [((1 - p) * (1 - p) * (1 - p), p * p * p) for p in _seeming(boast, dice, in_play)]
    return [false / (false + 2 * true) for false, true in cubes]


@cache
def _least_raises(standing: Boast | None, in_play: int) -> list[Boast]:
    """The least raise with each face."""
    return boasts.raises(standing, in_play)[: len(VICTIMS)]


@cache
def _at_least(count: int, unseen: int) -> float:
    return float(boasts.at_least(count, unseen))


@cache
def _hands(dice: int) -> tuple[list[dict[int, int]], list[float]]:
    """Every hand of so many dice, as a count of each face, and the ways to roll each."""
    rolls = combinations_with_replacement(VICTIMS, dice)
    hands = [{face: roll.count(face) for face in VICTIMS} for roll in rolls]
    return hands, [factorial(dice) / prod(map(factorial, hand.values())) for hand in hands]


def _summed(first: Counts, second: Counts) -> Counts:
    """The distribution of the sum of two counts."""
    counts = [0.0] * (len(first) + len(second) - 1)
    for a, chance in enumerate(first):
        for b, other in enumerate(second):
            counts[a + b] += chance * other
    return counts
