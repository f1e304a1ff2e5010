"""The duel, on the protocol. Like GRIMOIRE itself, it works through an agenda."""

from companion.base.messages import remedy
from companion.rules.duel import casting, exchange, setup
from companion.rules.duel.move import DuelMove
from companion.rules.duel.state import Beat, DuelState
from companion.rules.duel.view import DuelView, seen_by
from companion.rules.engine.agenda import AgendaRunner
from companion.rules.engine.picks import picked
from companion.rules.engine.protocol import Decision, Event, Refusal
from companion.rules.interlude import seats
from companion.rules.interlude.move import closing_decision
from companion.rules.packs.pack import Pack

AFTER = "After the duel"
SECRETS_SHOWN = dict.fromkeys(("duel.shown", "duel.fixed"), "The secret spells have been shown")

_RUNNER = AgendaRunner(setup.BEATS | casting.BEATS | exchange.BEATS, lambda beat: beat.seat)


def begin(state: DuelState, pack: Pack, whims: str = "") -> tuple[DuelState, list[Event]]:
    """Open a duel between two seats. A foe met again is given the same `whims`, and so keeps
    its favourite schools."""
    move = DuelMove(state, pack)
    move.tell("duel.began", seats=[seat.name for seat in state.seats])
    setup.assign_schools(move, whims or str(state.seed))
    opening = (Beat("death", 0), Beat("death", 1), Beat("meet"), Beat("agree"), Beat("round"))
    move.set(agenda=move.state.agenda + opening)
    _RUNNER.play_on(move)
    return move.state, move.events


def pending(state: DuelState) -> Decision | None:
    if not state.agenda:
        return closing_decision(state, AFTER)
    return _RUNNER.pending(state)


def apply(state: DuelState, answer: str, pack: Pack) -> tuple[DuelState, list[Event]]:
    decision, move = pending(state), DuelMove(state, pack)
    if decision is None:
        raise Refusal("This duel is over.", remedy("interlude-over", kind="duel"))
    if not state.agenda:
        move.answer_closing("duel", AFTER)
        return move.state, move.events
    if decision.kind == "pick":
        answer = picked(decision, answer).id
    if decision.rival:
        move.set(moves=state.moves + 1)
    _RUNNER.answer(move, answer)
    return move.state, move.events


def view(state: DuelState, alone: str = "") -> DuelView:
    return seen_by(state, seats.onlooker(state.seats, alone))


def round_ahead(state: DuelState) -> int | None:
    """The seat of the person who has this round's writing still to do, and none of it secret."""
    beat = state.agenda[0] if state.agenda else None
    if beat is None or f"roleplay:{beat.seat}" not in state.questions:
        return None
    in_the_open = beat.do == "school" and not seats.alone(state.seats, beat.seat)
    return beat.seat if in_the_open or beat.do in ("spell", "name") else None


def unknown_step(state: DuelState) -> str:
    """The first beat of an agenda that these rules cannot take where it stands, if any."""
    return _RUNNER.unknown_step(state)
