"""Measure how well a located game remembers: the figures that `simulate` adds for a location."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from companion.rules.engine.protocol import Decision, Event
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story_state import LAST_ACT
from companion.rules.grimoire.table.bookkeeping import (
    ASKED_TOGETHER,
    is_bookkeeping,
    obvious_answer,
)

SETTLED = 8  # turns, after which prompts should hold what the player has made
TIME_FOR_A_TRIAL = 6  # turns


def percentile(counts: Counter[int], percent: int = 50) -> int:
    """The least number that so many in a hundred do not pass, given how often each came."""
    left = counts.total() * percent
    return next((n for n in sorted(counts) if (left := left - 100 * counts[n]) <= 0), 0)


def _longest_gap(turns: list[int], last: int) -> int:
    return max(0, *(b - a - 1 for a, b in pairwise([*turns, last + 1])))


@dataclass
class GameWatch:
    """Follows one game, decision by decision."""

    counts: Counter[str] = field(default_factory=Counter)
    plot_turns: list[int] = field(default_factory=lambda: [0])
    part_turns: list[int] = field(default_factory=lambda: [1])  # the opening names them
    last_act_from: int = 0
    on_screen: tuple[str, ...] = ()  # the decisions that the last screen asked as well
    finished_on: dict[str, int] = field(default_factory=dict)
    offered: set[str] = field(default_factory=set)

    def see(self, state: State, decision: Decision | None, events: Iterable[Event]) -> None:
        """Count one move: `decision` was answered, and the events led to the state."""
        is_prompt = decision and decision.prose and decision.id != "spell.limit"
        if is_prompt:
            self.counts["prompts"] += 1
        if decision and decision.id not in self.on_screen:
            self.on_screen = ASKED_TOGETHER.get(decision.id, ())
            self.counts["bookkeeping"] += is_bookkeeping(decision) and not obvious_answer(decision)
        if decision and decision.id == "lore.name":
            self.counts["namings"] += 1
        for event in events:
            self._count(state.turn, event)
        if is_prompt and state.turn > SETTLED:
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
            if data["part"]:
                self.part_turns.append(turn)
        elif event.type == "act" and data["act"] == LAST_ACT:
            self.last_act_from = turn
        elif event.type == "spell.completed":
            self.finished_on[data["spell"]] = turn
        elif event.type == "trial":
            self.offered.update(data["spells"])
            self.counts["trials"] += 1
            self.counts["telling"] += 0 < len(data["fitting"]) < len(data["spells"])
        elif event.type in (
            "arc.closed",
            "slot.filled",
            "value.changed",
            "lore.lost",
            "working.called",
        ):
            self.counts[event.type] += 1


@dataclass
class StoryTally:
    """Counts only, as the simulator's own are."""

    totals: Counter[str] = field(default_factory=Counter)
    prompts: Counter[int] = field(default_factory=Counter)  # games, by how many they had
    silences: Counter[int] = field(default_factory=Counter)
    part_silences: Counter[int] = field(default_factory=Counter)
    last_acts: Counter[int] = field(default_factory=Counter)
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
        self.totals.update(turns=state.turn, failed=state.ending == "working")
        self.silences[_longest_gap(watch.plot_turns, state.turn)] += 1
        self.part_silences[_longest_gap(watch.part_turns, state.turn)] += 1
        if watch.last_act_from:
            self.last_acts[state.turn - watch.last_act_from + 1] += 1

    def add(self, other: "StoryTally") -> None:
        for name, counter in vars(self).items():
            counter.update(getattr(other, name))

    def figures(self) -> dict[str, Any]:
        totals, games = self.totals, self.prompts.total()
        return {
            "remembering_rate": totals["remembering"] / max(totals["late"], 1),
            "median_longest_silence": percentile(self.silences),
            "median_longest_part_silence": percentile(self.part_silences),
            "median_last_act": percentile(self.last_acts),
            "longest_usual_last_act": percentile(self.last_acts, 90),
            "working_rate": totals["working.called"] / games,
            "working_failure_rate": totals["failed"] / max(totals["working.called"], 1),
            "telling_trial_rate": totals["telling"] / max(totals["trials"], 1),
            "bookkeeping_rate": totals["bookkeeping"] / totals["turns"],
            "trial_rate": totals["offered"] / max(totals["spells"], 1),
            "median_arcs_closed": percentile(self.arcs),
            "median_prompts": percentile(self.prompts),
            "naming_rate": totals["namings"] / max(totals["prompts"], 1),
            "local_rate": totals["local"] / max(totals["prompts"], 1),
            "refill_rate": totals["refilled"] / games,
            "mean_lore": totals["lore"] / games,
        }
