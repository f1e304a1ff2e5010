"""Choose a rival's move, from that rival's own view and nothing else."""

from companion.players import bluff_rival, duel_rival
from companion.rules.bluff import view as bluff
from companion.rules.bluff.state import BluffState
from companion.rules.duel import view as duel
from companion.rules.duel.state import DuelState
from companion.rules.engine.protocol import Decision


def answer(state: BluffState | DuelState, decision: Decision) -> str:
    if state.kind == "bluff":
        return bluff_rival.move(bluff.seen_by(state, state.turn), state.rival_chance())
    return duel_rival.move(
        duel.seen_by(state, state.agenda[0].seat), decision.id, state.rival_chance()
    )
