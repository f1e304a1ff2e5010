"""Play many games by the real rules and pack, to measure their balance. Nothing is saved."""

import multiprocessing
import os
import signal
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from math import sqrt
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, get_args

from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.content.packs.pack_loader import LoadedPack
from companion.players import careful_policy, policies
from companion.rules import games
from companion.rules.engine.chance import Chance
from companion.rules.engine.protocol import Decision, Refusal
from companion.rules.grimoire import game as grimoire
from companion.rules.grimoire.cast.entities import LORE_LIMIT
from companion.rules.grimoire.cast.slots import with_cast
from companion.rules.grimoire.cast.wizard_sheet import roll_sheet
from companion.rules.grimoire.state import Ending, State
from companion.rules.grimoire.story.setup import located
from companion.rules.grimoire.story_state import Setting
from companion.rules.grimoire.view import View
from companion.rules.packs.pack import Facts, OpenPage, Pack
from companion.rules.ruleset import Ruleset
from companion.tools.story_measures import GameWatch, StoryTally, percentile

PLAYERS: Mapping[str, Callable[[View, Decision, Chance], str]] = {
    "random": policies.at_random,
    "casual": policies.casual,
    "careful": careful_policy.answer,
}
EARLY = 15  # a game that ends before this turn has ended early

_BATCH = 20
_WORTH_A_WORKER = 60  # games; fewer are played sooner than a process starts
_MOST_WORKERS = 61  # Windows allows no more
_Z = 1.959964  # for 95%


class UnreadPack(LoadedPack):
    """A pack whose prompts are not filled in and whose book stays shut. Neither changes a game."""

    def render(self, text: str, facts: Facts) -> str:
        return text

    def open_book(self, lot: int, count: int) -> OpenPage:
        return OpenPage("", "", 0, ("word",) * count)


@dataclass
class Tally:
    """Counts only, so that it does not grow with the games or depend on their order."""

    endings: Counter[str] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)  # games, by their last turn
    spells: Counter[str] = field(default_factory=Counter)  # by their fate
    actions: Counter[str] = field(default_factory=Counter)
    story: StoryTally = field(default_factory=StoryTally)  # empty for the classic game

    def add(self, other: "Tally") -> None:
        for name in ("endings", "lengths", "spells", "actions"):
            getattr(self, name).update(getattr(other, name))
        self.story.add(other.story)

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
            "turn_percentiles": {str(p): percentile(self.lengths, p) for p in (10, 50, 90)},
            "early_rate": early / played,
            "mean_spells": self.spells["complete"] / played,
            "mean_failed_spells": self.spells["failed"] / played,
            "endings": {ending: self.endings[ending] for ending in get_args(Ending)},
            "mean_actions": {action: self.actions[action] / played for action in policies.ACTIONS},
            "grind_rate": (self.actions["perform"] + self.actions["heal"])
            / max(self.actions.total(), 1),
            "story": self.story.figures() if self.story.prompts else None,
        }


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
    setting: Setting | None = None

    def game(self, number: int, watch: GameWatch | None = None) -> tuple[State, Counter[str]]:
        """One game, and how often each action was taken. A classic one stops at its ending."""
        chance, player = Chance(f"{self.seed}:game:{number}"), PLAYERS[self.player]
        seed, actions = chance.below(2**48), Counter[str]()
        sheet = roll_sheet(self.pack.quick_start, seed)
        state = with_cast(State(self.rules, sheet.wizard, seed), sheet.slots)
        watch = watch or GameWatch()
        state, events = grimoire.begin(
            located(state, self.setting) if self.setting else state, self.pack
        )
        watch.see(state, None, events)
        losses, told = Chance(f"{seed}:losses"), 0
        while (self.setting or state.ending is None) and (decision := games.pending(state)):
            if self.setting and decision.id == "action" and state.turn > told:
                told = state.turn
                if loss := policies.loss(state.entities.values(), losses):
                    with suppress(Refusal):  # two of the cast may have had one name
                        state = grimoire.edit_lore(state, loss, self.pack)[0]
                    continue
            if decision.id in policies.PICKS:
                answer = player(grimoire.view(state), decision, chance)
            elif decision.id == "lore.name":
                answer = f"Name {len(state.lore)}" if len(state.lore) < LORE_LIMIT else ""
            else:
                prose = "Words." if decision.prose and self.setting else ""
                answer = policies.default(decision) or prose
            if decision.id == "action":
                actions[answer] += 1
            state, events = grimoire.settle(state, decision, answer, self.pack)
            if self.setting:
                watch.see(state, decision, events)
        return state, actions

    def batch(self, numbers: range) -> Tally:
        tally = Tally()
        for number in numbers:
            state, actions = self.game(number, watch := GameWatch())
            if self.setting:
                tally.story.add_game(watch, state)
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
    location: Setting | None = None,
    workers: int | None = None,
    progress: Callable[[int], None] = lambda played: None,
) -> dict[str, Any]:
    """The figures for `count` games. A seed gives the same ones with any number of workers."""
    simulation = Simulation(rules, UnreadPack(pack, setting=location), player, seed, location)
    total = Tally()
    batches = (range(at, min(at + _BATCH, count)) for at in range(0, count, _BATCH))
    workers = min(workers or min(_cores(), count // _WORTH_A_WORKER), _MOST_WORKERS)
    shared = workers > 1
    for tally in (
        _play_in_workers(simulation, batches, workers) if shared else map(simulation.batch, batches)
    ):
        total.add(tally)
        progress(total.endings.total())
    about: dict[str, Any] = {
        "rules": rules.name,
        "pack": pack and str(pack),
        "player": player,
        "seed": seed,
    }
    about["location"] = location and location.id
    return about | total.figures()


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def _play_in_workers(
    simulation: Simulation, batches: Iterator[range], workers: int
) -> Iterator[Tally]:
    """Play the batches in other processes, handing out one at a time.

    The standard pools would make Ctrl-C wait for the games under way, or hang if a worker died.
    """
    context, processes = multiprocessing.get_context("spawn"), []
    busy: list[Any] = []  # the pipes to the workers
    try:
        for batch in islice(batches, workers):
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(simulation, theirs), daemon=True)
            with _uninterrupted():
                process.start()
                processes.append(process)
            theirs.close()
            ours.send(batch)
            busy.append(ours)
        while busy:
            ready: list[Any] = wait(busy)
            for pipe in ready:
                yield pipe.recv()
                if following := next(batches, None):
                    pipe.send(following)
                else:
                    busy.remove(pipe)
    except (EOFError, OSError) as error:
        raise UserError(
            "A process that plays the games stopped, or could not start.", remedy("one-worker")
        ) from error
    finally:
        for process in processes:
            process.terminate()
            process.join()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C is for the parent to answer. A process started in here ignores it from birth."""
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _work(simulation: Simulation, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not hand this down
    with suppress(EOFError, ConnectionError):  # until the parent has gone
        while True:
            pipe.send(simulation.batch(pipe.recv()))
