"""A rival at brunch. It is given its own view, and so sees no dice but its own.

Each strength scores the moves that it considers by its chance of keeping its die. A temper and
a whim then lean on the scores, and the best is played.
"""

from collections.abc import Callable, Iterator

from companion.players import bluff_inference
from companion.rules.bluff import boasts
from companion.rules.bluff.boasts import CHALLENGE, Boast
from companion.rules.bluff.view import BluffView
from companion.rules.engine.chance import Chance

# A move is a raise, or None for a challenge.
Scores = Iterator[tuple[Boast | None, float]]

# What a temper adds to a challenge, to a raise that it has no dice for, and to each step skipped.
_TEMPERS = {
    "timid": (-0.06, -0.03, -0.005),
    "brazen": (0.0, 0.05, 0.006),
    "suspicious": (0.08, 0.0, 0.0),
}
# In this share of its moves, in percent, a master goes out of its way to bluff.
_MASTER_BLUFFS, _MASTER_NERVE = 25, 0.1


def move(view: BluffView, chance: Chance) -> str:
    assert view.me is not None
    rival = view.seats[view.me].rival
    assert rival is not None
    score, whim = _STRENGTHS[rival.strength]
    doubt, nerve, leap = _TEMPERS[rival.temper]
    if rival.strength == "master" and chance.below(100) < _MASTER_BLUFFS:
        nerve += _MASTER_NERVE
    steps = {boast: at for at, boast in enumerate(boasts.raises(view.standing, view.in_play))}

    def appeal(scored: tuple[Boast | None, float]) -> float:
        boast, worth = scored
        worth += whim * chance.below(1000) / 1000
        if boast is None:
            return worth + doubt
        if boast.face not in view.dice:
            worth += nerve
        return worth + leap * min(steps[boast], 12)

    return str(max(score(view), key=appeal)[0] or CHALLENGE)


def _raises_to_consider(view: BluffView) -> list[Boast]:
    """The raises worth a thought: the next few, and any up to what the table probably holds."""
    likely = view.in_play // 6 + 1
    higher = boasts.raises(view.standing, view.in_play)
    return [
        b for at, b in enumerate(higher) if at < 6 or b.count <= likely + view.dice.count(b.face)
    ]


def _novice(view: BluffView) -> Scores:
    """Goes by feel: the further a boast is beyond its own dice, the less it likes it."""

    def feel(boast: Boast) -> float:
        beyond = boast.count - view.dice.count(boast.face) - (view.in_play - len(view.dice)) / 6
        return min(1, max(0, 0.7 - 0.25 * beyond))

    if view.standing:
        yield None, 1 - feel(view.standing)
    for boast in boasts.raises(view.standing, view.in_play)[:6]:
        yield boast, feel(boast)


def _ordinary(view: BluffView) -> Scores:
    """Knows the odds on unseen dice, and takes it that a boaster has one of what they boast of."""
    unseen = view.in_play - len(view.dice)

    def true(boast: Boast) -> float:
        needed = boast.count - view.dice.count(boast.face)
        backers = {said.seat for said in view.boasts if said.boast.face == boast.face} - {view.me}
        plain = boasts.at_least(needed, unseen)
        return float(plain + boasts.at_least(needed - len(backers), unseen - len(backers))) / 2

    if view.standing:
        yield None, 1 - true(view.standing)
    for boast in _raises_to_consider(view):
        yield boast, true(boast)


def _master(view: BluffView) -> Scores:
    """Reads the others' hands from their boasts, and bluffs where it expects to be believed."""
    table = bluff_inference.HandBeliefs(view)
    if view.standing:
        yield None, 1 - table.true(view.standing)
    for boast in _raises_to_consider(view):
        yield boast, table.survives(boast)


# How each strength scores, and the most that a whim adds to a score.
_STRENGTHS: dict[str, tuple[Callable[[BluffView], Scores], float]] = {
    "novice": (_novice, 0.5),
    "ordinary": (_ordinary, 0.15),
    "master": (_master, 0.03),
}
