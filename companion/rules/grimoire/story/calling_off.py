"""[House] Call off a brunch or a duel, at no cost, when one who is in it is not here."""

from companion.rules.bluff.state import BluffState
from companion.rules.duel.state import DuelState
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.wizard import role


def call_off_interlude(move: Move) -> None:
    """After a change of fact. What was written in the interlude stays on its page."""
    gone = [suit for suit in move.before.present if suit not in move.state.present]
    if not gone:
        return
    steps = move.state.agenda
    if _is_brunch_spoilt(move.state, gone):
        _drop(move, [step for step in steps if step.do in ("interlude", "bluff.over")])
        move.set(brunched=len(move.state.finished) - 1)
        move.note("interlude.called_off", "Brunch is called off, and so is any bet.")
    elif duel := _spoilt_duel(move.state, gone):
        _drop(move, [step for step in steps if step.do == "interlude" or _is_of_duel(step, duel)])
        move.set(duelled=tuple(suit for suit in move.state.duelled if suit != duel.suit))
        move.note("interlude.called_off", "The duel is called off.")
    elif _has_nobody_to_ask(move.state):
        _drop(move, [steps[0]])


def _is_brunch_spoilt(state: State, gone: list[str]) -> bool:
    if not isinstance(state.interlude, BluffState):
        return False
    guests = {who.sent("delegate").name for suit in gone if (who := state.slots[suit])}
    return any(seat.name in guests for seat in state.interlude.seats[1:])


def _spoilt_duel(state: State, gone: list[str]) -> Step | None:
    """The step that names the foe, if the foe is gone, or the wizard's second is."""
    step = next((each for each in state.agenda[:2] if each.do.startswith("duel.")), None)
    if step is None or step.do == "duel.offered":
        return None
    has_second = isinstance(state.interlude, DuelState) and state.interlude.seats[0].second
    second = state.story.seconds[-1] if has_second and state.story else ""
    lost_second = any(each.suit in gone and each.person == second for each in state.cast)
    return step if step.suit in gone or lost_second else None


def _is_of_duel(step: Step, duel: Step) -> bool:
    return step.suit == duel.suit and (step.do.startswith("duel.") or step.table == "duel")


def _has_nobody_to_ask(state: State) -> bool:
    """Whether the player is choosing a brunch or a foe, and none is left to choose."""
    foes = [suit for suit in state.present if role(suit) == "foe" and suit not in state.duelled]
    choosing = state.agenda[0].do if state.agenda else ""
    return (choosing == "bluff.length" and not state.present) or (
        choosing == "duel.foe" and not foes
    )


def _drop(move: Move, steps: list[Step]) -> None:
    move.set(interlude=None, agenda=tuple(each for each in move.state.agenda if each not in steps))
