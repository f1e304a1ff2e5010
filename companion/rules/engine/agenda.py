"""Run an agenda: the steps still to happen, of which the first always waits for an answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from companion.rules.engine.protocol import Decision


class Planned(Protocol):
    """A step on an agenda. `do` is its name."""

    @property
    def do(self) -> str: ...


class HasAgenda(Protocol):
    @property
    def agenda(self) -> Sequence[Planned]: ...


class Moving(Protocol):
    """A move that is being worked out: its state so far, and a way to change that."""

    @property
    def state(self) -> HasAgenda: ...

    def set(self, **changes: Any) -> None: ...


S = TypeVar("S", bound=HasAgenda)
M = TypeVar("M", bound=Moving)
A = TypeVar("A")


@dataclass(frozen=True)
class DecisionStep(Generic[S, M, A]):
    """A step that waits for the player.

    `decision` builds the question from a state, and `answer` applies the reply to a move. By
    convention they are called `_x_decision` and `_answer_x`.
    """

    decision: Callable[[S, A], Decision]
    answer: Callable[[M, A, str], None]


@dataclass(frozen=True)
class AgendaRunner(Generic[S, M, A]):
    """One game's steps by name. `argument` is what each is given of its place on the agenda."""

    steps: Mapping[str, DecisionStep[S, M, A] | Callable[[M, A], None]]
    argument: Callable[[Any], A]

    def pending(self, state: S) -> Decision:
        first = state.agenda[0]
        return self._decision_step(first).decision(state, self.argument(first))

    def answer(self, move: M, answer: str) -> None:
        """Settle the first step, and play on."""
        first = move.state.agenda[0]
        move.set(agenda=move.state.agenda[1:])
        self._decision_step(first).answer(move, self.argument(first), answer)
        self.play_on(move)

    def play_on(self, move: M) -> None:
        """Let steps happen until one needs the player."""
        while agenda := move.state.agenda:
            happen = self.steps[agenda[0].do]
            if isinstance(happen, DecisionStep):
                break
            move.set(agenda=agenda[1:])
            happen(move, self.argument(agenda[0]))

    def unknown_step(self, state: S) -> str:
        """The first step that cannot be taken where it stands, if any."""
        if state.agenda and not isinstance(self.steps.get(state.agenda[0].do), DecisionStep):
            return state.agenda[0].do
        return next((step.do for step in state.agenda if step.do not in self.steps), "")

    def _decision_step(self, planned: Planned) -> DecisionStep[S, M, A]:
        step = self.steps[planned.do]
        assert isinstance(step, DecisionStep)
        return step
