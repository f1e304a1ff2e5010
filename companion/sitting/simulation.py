"""Many games played by the real rules and pack, to measure their balance. Nothing is saved."""

import multiprocessing
import os
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from math import sqrt
from pathlib import Path
from typing import Any, get_args

from companion.base.errors import Trouble
from companion.content.pack import OpenPack
from companion.players import careful, casual, habits
from companion.rules import games, grimoire
from companion.rules.chance import Chance
from companion.rules.character import roll_sheet
from companion.rules.pack import Facts, Leaf, Pack
from companion.rules.protocol import Decision
from companion.rules.ruleset import Ruleset
from companion.rules.state import Ending, State
from companion.rules.view import View, view

PLAYERS: Mapping[str, Callable[[View, Decision, Chance], str]] = {
    "random": habits.at_random,
    "casual": casual.answer,
    "careful": careful.answer,
}
EARLY = 15  # a game that ends before this turn has ended early

_BATCH = 20
_WORTH_A_WORKER = 60  # games; fewer are played sooner than a process starts
_MOST_WORKERS = 61  # Windows allows no more
_Z = 1.959964  # for 95%


class UnreadPack(OpenPack):
    """A pack whose prompts are not filled in and whose book stays shut. Neither changes a game."""

    def render(self, text: str, facts: Facts) -> str:
        return text

    def open_book(self, lot: int, count: int) -> Leaf:
        return Leaf("", "", 0, ("word",) * count)


@dataclass
class Tally:
    """Counts only, so that it does not grow with the games or depend on their order."""

    endings: Counter[str] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)  # games, by their last turn
    spells: Counter[str] = field(default_factory=Counter)  # by their fate
    actions: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        for name, counter in vars(self).items():
            counter.update(getattr(other, name))

    def figures(self) -> dict[str, Any]:
        played, wins = self.endings.total(), self.endings["win"]
        turns = sum(turn * count for turn, count in self.lengths.items())
        early = sum(count for turn, count in self.lengths.items() if turn < EARLY)
        return {
            "games": played,
            "wins": wins,
            "win_rate": wins / played,
            "win_interval": list(wilson(wins, played)),
            "mean_turns": turns / played,
            "turn_percentiles": {str(p): self._percentile(p) for p in (10, 50, 90)},
            "early_rate": early / played,
            "mean_spells": self.spells["complete"] / played,
            "mean_failed_spells": self.spells["failed"] / played,
            "endings": {ending: self.endings[ending] for ending in get_args(Ending)},
            "mean_actions": {action: self.actions[action] / played for action in habits.ACTIONS},
        }

    def _percentile(self, percent: int) -> int:
        to_pass = self.lengths.total() * percent
        for turn in sorted(self.lengths):
            to_pass -= 100 * self.lengths[turn]
            if to_pass <= 0:
                break
        return turn


def wilson(wins: int, played: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate. It holds at 0% and 100% too."""
    middle = (wins + _Z**2 / 2) / (played + _Z**2)
    half = _Z * sqrt(wins * (played - wins) / played + _Z**2 / 4) / (played + _Z**2)
    return (middle - half if wins else 0.0), (middle + half if wins < played else 1.0)


@dataclass(frozen=True)
class Simulation:
    rules: Ruleset
    pack: Pack
    player: str
    seed: int

    def game(self, number: int) -> tuple[State, Counter[str]]:
        """One game up to its ending, and how often each action was taken."""
        chance, player = Chance(f"{self.seed}:game:{number}"), PLAYERS[self.player]
        seed, actions = chance.below(2**48), Counter[str]()
        sheet = roll_sheet(self.pack.quick_start, seed)
        state, _ = grimoire.begin(State(self.rules, sheet.wizard, sheet.slots, seed), self.pack)
        while state.ending is None and (decision := games.pending(state)):
            if decision.id in habits.PICKS:
                answer = player(view(state), decision, chance)
            else:
                answer = habits.default(decision)
            if decision.id == "action":
                actions[answer] += 1
            state, _ = grimoire.settle(state, decision, answer, self.pack)
        return state, actions

    def batch(self, numbers: range) -> Tally:
        tally = Tally()
        for state, actions in map(self.game, numbers):
            tally.endings[str(state.ending)] += 1
            tally.lengths[state.turn] += 1
            tally.spells.update(spell.fate for spell in state.finished)
            tally.actions.update(actions)
        return tally


def simulate(
    rules: Ruleset,
    pack: Path | None,
    player: str,
    count: int,
    seed: int,
    *,
    workers: int | None = None,
    progress: Callable[[int], None] = lambda played: None,
) -> dict[str, Any]:
    """The figures for `count` games. A seed gives the same ones with any number of workers."""
    simulation, total = Simulation(rules, UnreadPack(pack), player, seed), Tally()
    batches = (range(at, min(at + _BATCH, count)) for at in range(0, count, _BATCH))
    workers = min(workers or min(_cores(), count // _WORTH_A_WORKER), _MOST_WORKERS)
    shared = workers > 1
    for tally in _share(simulation, batches, workers) if shared else map(simulation.batch, batches):
        total.add(tally)
        progress(total.endings.total())
    about = {"rules": rules.name, "pack": pack and str(pack), "player": player, "seed": seed}
    return about | total.figures()


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def _share(simulation: Simulation, batches: Iterator[range], workers: int) -> Iterator[Tally]:
    """Play the batches in other processes, with only a few waiting at a time."""
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (simulation,))
    waiting: set[Future[Tally]] = set()
    try:
        for batch in batches:
            waiting.add(pool.submit(_work, batch))
            if len(waiting) >= 2 * workers:
                done, waiting = wait(waiting, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        yield from (future.result() for future in waiting)
    except BrokenProcessPool as error:
        raise Trouble(
            "A process that was playing games was stopped. Try again with `--workers 1`."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


_simulation: Simulation  # in a worker, the one that it plays


def _start(simulation: Simulation) -> None:
    global _simulation
    _simulation = simulation
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    """A worker whose parent was killed would otherwise wait for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(numbers: range) -> Tally:
    return _simulation.batch(numbers)
