"""A rival's move. This is where a state becomes that rival's own view, and all else is left out."""

from companion.players import bluffers, duellists
from companion.rules.bluff import view as bluff
from companion.rules.bluff.state import BluffState
from companion.rules.duel import view as duel
from companion.rules.duel.state import DuelState
from companion.rules.protocol import Decision


def answer(state: BluffState | DuelState, decision: Decision) -> str:
    if state.kind == "bluff":
        return bluffers.move(bluff.view(state, state.turn), state.rival_chance())
    return duellists.move(duel.view(state, state.agenda[0].seat), decision.id, state.rival_chance())
