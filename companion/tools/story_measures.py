"""Measure how well a located game remembers: the figures that `simulate` adds for a location."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from companion.rules.engine.protocol import Decision, Event
from companion.rules.grimoire.state import State

SETTLED = 8  # turns, after which prompts should hold what the player has made
TIME_FOR_A_TRIAL = 6  # turns


def median(counts: Counter[int]) -> int:
    """The median of some numbers, given how often each came."""
    left = counts.total()
    return next((n for n in sorted(counts) if (left := left - 2 * counts[n]) <= 0), 0)


@dataclass
class GameWatch:
    """Follows one game, decision by decision."""

    counts: Counter[str] = field(default_factory=Counter)
    plot_turns: list[int] = field(default_factory=lambda: [0])
    finished_on: dict[str, int] = field(default_factory=dict)
    offered: set[str] = field(default_factory=set)

    def see(self, state: State, decision: Decision | None, events: Iterable[Event]) -> None:
        """Count one move: `decision` was answered, and the events led to the state."""
        if decision and decision.prose:
            self.counts["prompts"] += 1
        if decision and decision.id == "lore.name":
            self.counts["namings"] += 1
        for event in events:
            self._count(state.turn, event)
        if decision and decision.prose and state.turn > SETTLED:
            self.counts["late"] += 1

    def _count(self, turn: int, event: Event) -> None:
        data = event.data
        if event.type == "dealt":
            source = data["prompt"].partition(":")[0]
            self.counts["dealt"] += 1
            if ":" in data["prompt"] and source not in ("story", "pack"):
                self.counts["local"] += 1
            if data["own"] and turn > SETTLED:
                self.counts["remembering"] += 1
            if data["plot"]:
                self.plot_turns.append(turn)
        elif event.type == "spell.completed":
            self.finished_on[data["spell"]] = turn
        elif event.type == "trial":
            self.offered.update(data["spells"])
        elif event.type in ("arc.closed", "slot.filled", "value.changed", "lore.lost"):
            self.counts[event.type] += 1


@dataclass
class StoryTally:
    """Counts only, as the simulator's own are."""

    totals: Counter[str] = field(default_factory=Counter)
    prompts: Counter[int] = field(default_factory=Counter)  # games, by how many they had
    silences: Counter[int] = field(default_factory=Counter)
    arcs: Counter[int] = field(default_factory=Counter)

    def add_game(self, watch: GameWatch, state: State) -> None:
        counts = watch.counts
        in_time = [
            f for f, turn in watch.finished_on.items() if state.turn - turn >= TIME_FOR_A_TRIAL
        ]
        self.totals.update(counts)
        self.totals.update(spells=len(in_time), offered=len(watch.offered & {*in_time}))
        self.totals.update(refilled=1 if counts["slot.filled"] else 0, lore=len(state.lore))
        self.prompts[counts["prompts"]] += 1
        self.arcs[counts["arc.closed"]] += 1
        turns = [*watch.plot_turns, state.turn + 1]
        self.silences[max(max(b - a - 1 for a, b in pairwise(turns)), 0)] += 1

    def add(self, other: "StoryTally") -> None:
        for name, counter in vars(self).items():
            counter.update(getattr(other, name))

    def figures(self) -> dict[str, Any]:
        totals, games = self.totals, self.prompts.total()
        return {
            "remembering_rate": totals["remembering"] / max(totals["late"], 1),
            "median_longest_silence": median(self.silences),
            "trial_rate": totals["offered"] / max(totals["spells"], 1),
            "median_arcs_closed": median(self.arcs),
            "median_prompts": median(self.prompts),
            "naming_rate": totals["namings"] / max(totals["prompts"], 1),
            "local_rate": totals["local"] / max(totals["prompts"], 1),
            "refill_rate": totals["refilled"] / games,
            "mean_lore": totals["lore"] / games,
        }
