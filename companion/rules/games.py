"""Register the three games. Whatever plays, saves or tests one comes through here."""

from collections.abc import Collection, Mapping
from typing import Any

from companion.rules.bluff import wording
from companion.rules.engine.protocol import Decision, Event, Refusal
from companion.rules.game_protocol import Game
from companion.rules.grimoire import game as grimoire
from companion.rules.grimoire.state import State
from companion.rules.grimoire.view import View
from companion.rules.interlude_games import INTERLUDES, InterludeState, InterludeView
from companion.rules.packs.pack import Pack

AnyState = State | InterludeState
AnyView = View | InterludeView

GAMES: Mapping[str, Game[Any, AnyView]] = {"grimoire": grimoire, **INTERLUDES}


def pending(state: AnyState) -> Decision | None:
    return GAMES[state.kind].pending(state)


def apply(state: AnyState, answer: str, pack: Pack) -> tuple[AnyState, list[Event]]:
    return GAMES[state.kind].apply(state, answer, pack)


def view(state: AnyState, alone: str = "") -> AnyView:
    return GAMES[state.kind].view(state, alone)


def unknown_step(state: AnyState) -> str:
    return GAMES[state.kind].unknown_step(state)


def interlude_of(state: AnyState) -> InterludeState | None:
    """The brunch or duel that is being played, inside a game or by itself."""
    return state.interlude if isinstance(state, State) else state


def prose_in(decision: Decision, answer: str) -> str:
    """The part of an answer that is the player's writing."""
    if decision.prose:
        return answer
    return wording.own_words(answer) if decision.spoken else ""


def undo_warning(state: AnyState, events: Collection[str]) -> str:
    """What a player should know before taking back a move with these types of event.

    Raises `Refusal` if the move must stand.
    """
    for event, why in GAMES[state.kind].SECRETS_SHOWN.items():
        if event in events:
            raise Refusal(f"{why}, so that move cannot be taken back. Play on from here.")
    return grimoire.undo_warning(state, events) if isinstance(state, State) else ""
