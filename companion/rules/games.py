"""The protocol over every game. Whatever plays, saves or tests a game comes through here."""

from collections.abc import Iterable
from dataclasses import replace

from companion.rules.bluff import game as bluff
from companion.rules.bluff import wording
from companion.rules.bluff.state import BluffState
from companion.rules.bluff.view import BluffView
from companion.rules.duel import game as duel
from companion.rules.duel.state import DuelState
from companion.rules.duel.view import DuelView
from companion.rules.engine.protocol import Decision, Event, Refusal
from companion.rules.grimoire import game as grimoire
from companion.rules.grimoire import view as views
from companion.rules.grimoire.state import State
from companion.rules.packs.pack import Pack

AnyState = State | BluffState | DuelState
AnyView = views.View | BluffView | DuelView

# The events after which a move must stand, and why.
_SECRETS_SHOWN = {
    "bluff.shown": "The dice have been shown",
    "bluff.rolled": "The hidden dice have been looked at",
    "duel.shown": "The secret spells have been shown",
    "duel.fixed": "The secret spells have been shown",
}


def pending(state: AnyState) -> Decision | None:
    """The decision that the game waits on, or None once it is over."""
    if state.kind == "bluff":
        return bluff.pending(state)
    if state.kind == "duel":
        return duel.pending(state)
    return grimoire.pending(state)


def apply(state: AnyState, answer: str, pack: Pack) -> tuple[AnyState, list[Event]]:
    """The state after an answer, and the events that explain it. Raises `Refusal`."""
    if state.kind == "bluff":
        return bluff.apply(state, answer, pack)
    if state.kind == "duel":
        return duel.apply(state, answer, pack)
    return grimoire.apply(state, answer, pack)


def interlude_of(state: AnyState) -> BluffState | DuelState | None:
    """The brunch or duel that is being played, inside a game or by itself."""
    return state.interlude if state.kind == "grimoire" else state


def prose_in(decision: Decision, answer: str) -> str:
    """The part of an answer that is the player's writing."""
    return answer if decision.prose else wording.own_words(answer) if decision.spoken else ""


def voiced(state: AnyState) -> AnyState:
    """The state with any interlude under way told in the player's own words from here on."""
    if state.kind != "grimoire":
        return replace(state, voiced=True)
    interlude = state.interlude
    return replace(state, interlude=replace(interlude, voiced=True)) if interlude else state


def view(state: AnyState, alone: str = "") -> AnyView:
    """What the player sees. At a shared keyboard it holds no secret but those of `alone`."""
    return views.view(state) if state.kind == "grimoire" else views.interlude_view(state, alone)


def unknown_step(state: AnyState) -> str:
    """The name of a step that a stored state plans and these rules do not have, if there is one."""
    if state.kind == "grimoire":
        inner = unknown_step(state.interlude) if state.interlude else ""
        return grimoire.unknown_step(state) or inner
    return duel.unknown_step(state) if state.kind == "duel" else ""


def undo_warning(state: AnyState, events: Iterable[str]) -> str:
    """What a player should know before taking back a move with these types of event.

    Raises `Refusal` if the move must stand.
    """
    types = set(events)
    for event, why in _SECRETS_SHOWN.items():
        if event in types:
            raise Refusal(f"{why}, so that move cannot be taken back. Play on from here.")
    if "amended" in types or "lore.edited" in types:
        return "That takes back your last correction. You can make it again afterwards."
    if "glyph.drawn" in types:
        return "That takes back your last change to a glyph. No drawing is deleted."
    if state.kind != "grimoire" or "drew" not in types:
        return ""
    if not state.rules.undo_draws:
        raise Refusal(
            f"The {state.rules.name} rules do not let you go back past a draw. Play on from here."
        )
    if state.paper:
        return "That takes back a card you named. Put it back on top of its deck."
    return "That goes back past a draw. You have seen the card, and it will come again."
