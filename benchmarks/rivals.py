"""How well the rivals play, and how fast. Run as `python -m benchmarks.rivals`."""

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from functools import cache, partial
from typing import Any

from companion.content.packs.interlude_stock import LoadedStock
from companion.content.packs.pack_loader import LoadedPack
from companion.players import rivals
from companion.rules import games
from companion.rules.bluff import boasts
from companion.rules.bluff import game as bluff
from companion.rules.bluff.state import BluffState, Boaster
from companion.rules.duel import game as duel
from companion.rules.duel.state import Duellist, DuelState
from companion.rules.engine.protocol import Decision
from companion.rules.interlude.seats import TEMPERS, Rival, Strength
from companion.rules.ruleset import Throw

GAMES = 2000


class _Mute(LoadedStock):
    """Filling in the talk would take most of the time, and changes no move."""

    def fill(self, line: str, names: Mapping[str, object]) -> str:
        return ""


@cache
def _pack() -> LoadedPack:
    pack = LoadedPack()
    pack.stock = _Mute()
    return pack


def plain_odds(state: BluffState, decision: Decision, ties: int = 1) -> str:
    """Challenge a boast that is under even odds, or else make the likeliest raise.

    Of equally likely raises it makes the lowest, or with `ties=-1` the highest.
    """
    if state.turn is None:
        return decision.default or ""

    def odds(boast: boasts.Boast) -> Fraction:
        return boasts.odds(boast, state.hands[state.turn], state.in_play)

    higher = boasts.raises(state.standing, state.in_play)
    if state.standing and (not higher or odds(state.standing) < 0.5):
        return boasts.CHALLENGE
    return str(max(higher[::ties], key=odds))


def _play(
    state: BluffState | DuelState,
    person: Callable[[Any, Decision], str] = plain_odds,
    times: list[float] | None = None,
) -> int | None:
    """The seat that wins."""
    game = bluff if state.kind == "bluff" else duel
    state = game.begin(state, _pack())[0]
    while decision := games.pending(state):
        began = time.process_time()
        answer = rivals.answer(state, decision) if decision.rival else person(state, decision)
        if times is not None:
            times.append(time.process_time() - began)
        state = game.apply(state, answer, _pack())[0]
    return state.winner


def _brunch(seed: int, strengths: Sequence[Strength | None], tempers: int = 0) -> BluffState:
    seats = tuple(
        Boaster(f"Wizard {at}", rival=strength and Rival(strength, TEMPERS[tempers // 3**at % 3]))
        for at, strength in enumerate(strengths)
    )
    return BluffState(seed=seed, inside=True, seats=seats)


def bluff_won(first: Strength, second: Strength | None, game: int, ties: int = 1) -> bool:
    """Each deal is played twice, with the seats swapped. None follows the plain odds."""
    deal, swapped = divmod(game, 2)
    strengths = (second, first) if swapped else (first, second)
    return _play(_brunch(deal, strengths, deal), partial(plain_odds, ties=ties)) == swapped


def duel_won(foe: Strength, writes: bool, school: str, game: int, throw: Throw = "highest") -> bool:
    """The sum is played as in a located game."""

    def person(state: DuelState, decision: Decision) -> str:
        if writes and (decision.prose or decision.id == "duel.name"):
            return f"Words of round {len(state.exchanges)}"
        return (school if decision.id == "duel.school" else "") or decision.default or ""

    seats = Duellist("Player"), Duellist("Foe", rival=Rival(foe, TEMPERS[game % 3]))
    return (
        _play(
            DuelState(seed=game, inside=True, seats=seats, throw=throw),
            person,
        )
        == 0
    )


def slowest_move() -> float:
    """In seconds of processor time, at the fullest table and at the emptiest, from cold caches."""
    times: list[float] = []
    for seed in range(5):
        for seats in (6, 2):
            _play(_brunch(seed, ["master"] * seats, seed), times=times)
    return max(times)


def main() -> None:
    print(f"{'A master’s slowest move':<58}{slowest_move():.3f} s   target: under 0.1 s")
    matches = [
        ("Bluff: master beats the plain odds", partial(bluff_won, "master", None), "60% or more"),
        (
            "Bluff: the same, where ties go to the highest raise",
            partial(bluff_won, "master", None, ties=-1),
            "60% or more",
        ),
        ("Bluff: master beats ordinary", partial(bluff_won, "master", "ordinary"), "over 50%"),
        ("Bluff: ordinary beats novice", partial(bluff_won, "ordinary", "novice"), "over 50%"),
        ("Duel: a writer beats a novice", partial(duel_won, "novice", True, ""), ""),
        ("Duel: a writer beats an ordinary foe", partial(duel_won, "ordinary", True, ""), "55–75%"),
        ("Duel: a writer beats a master", partial(duel_won, "master", True, ""), ""),
        (
            "Duel: a writer who always casts Fire, against ordinary",
            partial(duel_won, "ordinary", True, "fire"),
            "",
        ),
        (
            "Duel: one who never writes, against ordinary",
            partial(duel_won, "ordinary", False, ""),
            "",
        ),
    ]
    by_sum = partial(duel_won, throw="sum")
    matches += [
        ("By the sum: a writer beats a novice", partial(by_sum, "novice", True, ""), ""),
        ("By the sum: a writer beats ordinary", partial(by_sum, "ordinary", True, ""), "55–75%"),
        ("By the sum: a writer beats a master", partial(by_sum, "master", True, ""), ""),
        ("By the sum: one who never writes", partial(by_sum, "ordinary", False, ""), ""),
    ]
    with ProcessPoolExecutor() as pool:
        for name, won, target in matches:
            rate = sum(pool.map(won, range(GAMES), chunksize=100)) / GAMES
            print(
                f"{name:<58}{rate:<10.1%}{'target: ' * bool(target)}{target}".rstrip(), flush=True
            )
    print(f"Each rate is of {GAMES:,} games, and so is good to about 2 points either way.")


if __name__ == "__main__":
    main()
