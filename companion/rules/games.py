"""The protocol over every game. Whatever plays, saves or tests a game comes through here."""

from collections.abc import Iterable

from companion.rules import grimoire
from companion.rules import view as grimoire_view
from companion.rules.pack import Pack
from companion.rules.protocol import Decision, Event, Refusal
from companion.rules.state import State

AnyState = State
AnyView = grimoire_view.View


def pending(state: AnyState) -> Decision | None:
    """The decision that the game waits on, or None once it is over."""
    return grimoire.pending(state)


def apply(state: AnyState, answer: str, pack: Pack) -> tuple[AnyState, list[Event]]:
    """The state after an answer, and the events that explain it. Raises `Refusal`."""
    return grimoire.apply(state, answer, pack)


def view(state: AnyState) -> AnyView:
    return grimoire_view.view(state)


def undo_warning(state: AnyState, events: Iterable[str]) -> str:
    """What a player should know before taking back a move with these types of event.

    Raises `Refusal` if the move must stand.
    """
    if "drew" not in events:
        return ""
    if not state.rules.undo_draws:
        raise Refusal(
            f"The {state.rules.name} rules do not let you go back past a draw. Play on from here."
        )
    if state.paper:
        return "That takes back a card you named. Put it back on top of its deck."
    return "That goes back past a draw. You have seen the card, and it will come again."
