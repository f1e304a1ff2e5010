"""Make the rivals' moves in a brunch or a duel, until a person must decide."""

from companion.rules import games
from companion.rules.engine.protocol import Event
from companion.rules.games import AnyState
from companion.rules.packs.pack import Pack


def play_rivals(state: AnyState, pack: Pack) -> tuple[AnyState, list[Event]]:
    """Make every rival's move that is due. The same state always gives the same moves."""
    events: list[Event] = []
    while interlude := games.interlude_of(state):
        decision = games.pending(interlude)
        if decision is None or not decision.rival:
            break
        from companion.players import rivals

        state, told = games.apply(state, rivals.answer(interlude, decision), pack)
        events += told
    return state, events
