"""The duel, on the protocol. Like GRIMOIRE itself, it works through an agenda."""

from companion.base.messages import remedy
from companion.rules import seats
from companion.rules.duel import casting, exchange, setup
from companion.rules.duel.move import Beats, DecisionBeat, DuelMove
from companion.rules.duel.state import Beat, DuelState
from companion.rules.interlude_move import closing_decision
from companion.rules.pack import Pack
from companion.rules.picks import picked
from companion.rules.protocol import Decision, Event, Refusal

AFTER = "After the duel"

_BEATS: Beats = setup.BEATS | casting.BEATS | exchange.BEATS


def begin(state: DuelState, pack: Pack, whims: str = "") -> tuple[DuelState, list[Event]]:
    """Open a duel between two seats. A foe met again is given the same `whims`, and so keeps
    its favourite schools."""
    field = DuelMove(state, pack)
    field.tell("duel.began", seats=[seat.name for seat in state.seats])
    setup.arm(field, whims or str(state.seed))
    opening = (Beat("death", 0), Beat("death", 1), Beat("meet"), Beat("agree"), Beat("round"))
    field.set(agenda=field.state.agenda + opening)
    return _play_on(field)


def pending(state: DuelState) -> Decision | None:
    if not state.agenda:
        return closing_decision(state, AFTER)
    return _question(state).put(state, state.agenda[0].seat)


def apply(state: DuelState, answer: str, pack: Pack) -> tuple[DuelState, list[Event]]:
    decision, field = pending(state), DuelMove(state, pack)
    if decision is None:
        raise Refusal("This duel is over.", remedy("interlude-over", kind="duel"))
    if not state.agenda:
        field.take_closing("duel", AFTER)
        return field.state, field.events
    if decision.kind == "pick":
        answer = picked(decision, answer).id
    field.set(agenda=state.agenda[1:], moves=state.moves + decision.rival)
    _question(state).take(field, state.agenda[0].seat, answer)
    return _play_on(field)


def round_ahead(state: DuelState) -> int | None:
    """The person who has this round's writing still to do, and need not hide any of it."""
    beat = state.agenda[0] if state.voiced and state.agenda else None
    if beat is None or f"roleplay:{beat.seat}" not in state.questions:
        return None
    in_the_open = beat.do == "school" and not seats.alone(state.seats, beat.seat)
    return beat.seat if in_the_open or beat.do in ("spell", "name") else None


def unknown_step(state: DuelState) -> str:
    """The first beat of an agenda that these rules cannot take where it stands, if any."""
    if state.agenda and not isinstance(_BEATS.get(state.agenda[0].do), DecisionBeat):
        return state.agenda[0].do
    return next((beat.do for beat in state.agenda if beat.do not in _BEATS), "")


def _question(state: DuelState) -> DecisionBeat:
    question = _BEATS[state.agenda[0].do]
    assert isinstance(question, DecisionBeat)
    return question


def _play_on(field: DuelMove) -> tuple[DuelState, list[Event]]:
    while field.state.agenda:
        beat = field.state.agenda[0]
        happen = _BEATS[beat.do]
        if isinstance(happen, DecisionBeat):
            break
        field.set(agenda=field.state.agenda[1:])
        happen(field, beat.seat)
    return field.state, field.events
