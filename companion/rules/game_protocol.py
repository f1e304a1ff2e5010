"""What each of the three games provides. Its `game` module is the implementation."""

from collections.abc import Mapping
from typing import Protocol, TypeVar

from companion.rules.engine.protocol import Decision, Event
from companion.rules.packs.pack import Pack

StateT = TypeVar("StateT")
ViewT = TypeVar("ViewT", covariant=True)


class Game(Protocol[StateT, ViewT]):
    """A state is immutable, and its `kind` names the game under which it is registered."""

    @property
    def SECRETS_SHOWN(self) -> Mapping[str, str]:
        """The types of event after which a move cannot be taken back, each with the reason."""

    def pending(self, state: StateT) -> Decision | None:
        """The decision that the game waits on, or None once it is over."""

    def apply(self, state: StateT, answer: str, pack: Pack) -> tuple[StateT, list[Event]]:
        """The state after an answer, and the events that explain it. Raises `Refusal`."""

    def view(self, state: StateT, alone: str = "") -> ViewT:
        """What the player sees. At a shared keyboard it holds no secret but those of `alone`."""

    def unknown_step(self, state: StateT) -> str:
        """The name of a step that a stored state plans and these rules lack, if there is one."""
