"""A foe in a duel: it has favourite schools, learns the other's habits, and earns its own dice."""

from collections import Counter

from companion.rules.duel.view import DuelView
from companion.rules.engine.chance import Chance

# Each is a chance in percent.
_FLOURISHES = {"novice": 35, "ordinary": 68, "master": 90}  # to earn each bonus die
_FOR_THE_SUM = {"novice": 60, "ordinary": 82, "master": 95}  # where each die counts for more
_COUNTERS = {"novice": 25, "ordinary": 60, "master": 85}  # to answer the other's habits
_DEADLY = {"timid": 30, "suspicious": 60, "brazen": 90}  # to agree to a duel to the death

_FAVOUR = 4  # how much likelier a favourite school is than another
_MEMORY = 0.75  # what a cast still counts for, after each later one


def move(view: DuelView, decision: str, chance: Chance) -> str:
    assert view.me is not None
    me = view.seats[view.me]
    assert me.rival is not None
    if decision == "duel.death":
        return "yes" if chance.below(100) < _DEADLY[me.rival.temper] else "no"
    if decision == "duel.flourish":
        keenness = _FOR_THE_SUM if view.throw == "sum" else _FLOURISHES
        spell, roleplay = (chance.below(100) < keenness[me.rival.strength] for _ in range(2))
        if spell and me.schools:
            return "both" if roleplay else "spell"
        return "roleplay" if roleplay else "none"
    schools = me.schools
    if chance.below(100) < _COUNTERS[me.rival.strength]:
        schools = _best_counters(view, view.me)
    liked = (*view.favourites, me.speciality, me.speciality)
    return chance.choice([s for s in schools for _ in range(1 + (_FAVOUR - 1) * liked.count(s))])


def _expected(view: DuelView, seat: int) -> dict[str, float]:
    """How much each school is to be feared from a duellist, by their habits."""
    other = view.seats[seat]
    weights: Counter[str] = Counter()
    casts = (*other.habits, *(exchange.casts[seat].school for exchange in view.exchanges))
    for age, school in enumerate(reversed(casts)):
        weights[school] += round(100 * _MEMORY**age)
    weights[other.speciality] += 100
    return {school: 10 + weights[school] for school in other.schools}


def _best_counters(view: DuelView, me: int) -> tuple[str, ...]:
    """The schools that do best against what the other is likely to cast."""
    seat, expected = view.seats[me], _expected(view, 1 - me)

    def dice_gained(school: str, theirs: str) -> int:
        dice = 1 if school == seat.speciality else 0
        if theirs in view.school(school).beats:
            dice += 1
        if school in view.school(theirs).beats:
            dice -= 1
        return dice

    def edge(school: str) -> float:
        return sum(weight * dice_gained(school, theirs) for theirs, weight in expected.items())

    best = max(map(edge, seat.schools))
    return tuple(school for school in seat.schools if edge(school) == best)
