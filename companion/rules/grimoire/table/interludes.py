"""[House] What brunch and a duel share inside a game: when they are on offer, and their moves."""

from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.cards import SUITS
from companion.rules.engine.chance import Chance
from companion.rules.engine.option_terms import Price, Remark
from companion.rules.engine.protocol import Decision, EntryHead, Event, Option
from companion.rules.grimoire.endings import check_limits
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.interlude.seats import STRENGTHS, TEMPERS, Rival
from companion.rules.interlude_games import INTERLUDES, InterludeState
from companion.rules.wizard import Person, role

FIRST_STEPS = {"bluff": Step("bluff.length"), "duel": Step("duel.foe")}
BACK = Option("back", "Not now")


def options(state: State) -> list[Option]:
    """The two interludes, as options of the `action` decision."""
    brunch = Option.with_terms("bluff", "Bluff", Price(0), Remark(f"brunch at {state.venue.name}"))
    if state.brunched == len(state.finished):
        brunch = brunch.barred("not until a spell is completed or fails")
    elif not state.present:
        brunch = brunch.barred("you have no friend or foe to sit with")
    fight = Option.with_terms("duel", "Duel", Price(0), Remark("call out a foe"))
    if not foes(state):
        fight = fight.barred("you have no foe")
    elif set(foes(state)) <= set(state.duelled):
        fight = fight.barred("you have called out each foe once")
    return [brunch, fight]


def foes(state: State) -> dict[str, Person]:
    return {s: person for s in SUITS if (person := state.present.get(s)) and role(s) == "foe"}


def whims(state: State, suit: str) -> str:
    """The seed that makes one of the cast the same rival each time that they are met."""
    return f"{state.seed}:{suit}:{state.times_vacated(suit)}"


def rival_in(state: State, suit: str, at_brunch: bool) -> Rival:
    """How a slot's person plays.

    At brunch foes are sharper than friends. In a duel all are ordinary.
    """
    chance = Chance(whims(state, suit))
    temper, strength = chance.choice(TEMPERS), chance.below(2)
    if role(suit) == "foe":
        strength += 1
    return Rival(STRENGTHS[strength] if at_brunch else "ordinary", temper)


def next_seed(move: Move) -> int:
    state = move.state
    move.set(interludes=state.interludes + 1)
    return Chance(f"{state.seed}:interlude", state.interludes).below(2**32)


def spell_names(state: State) -> tuple[str, ...]:
    return tuple(spell.name for spell in state.completed)


def open_interlude(move: Move, begun: tuple[InterludeState, list[Event]], after: Step) -> None:
    move.then(after)
    _take_interlude_move(move, *begun)


def _take_interlude_move(move: Move, interlude: InterludeState, events: list[Event]) -> None:
    """Keep an interlude's new state, pass on its events and entries, and plan its next decision."""
    move.set(interlude=interlude)
    for event in events:
        if event.entry is None:
            move.events.append(event)
            continue
        if move.state.notes:
            move.enter(EntryHead("record", move.heading()))
        move.set(notes=event.entry.notes)
        move.enter(event.entry)
    if INTERLUDES[interlude.kind].pending(interlude):
        move.then(Step("interlude"))


def _interlude_decision(state: State, step: Step) -> Decision:
    assert state.interlude is not None
    decision = INTERLUDES[state.interlude.kind].pending(state.interlude)
    assert decision is not None
    return decision


def _answer_interlude(move: Move, step: Step, answer: str) -> None:
    interlude = move.state.interlude
    assert interlude is not None
    if answer.strip() and _interlude_decision(move.state, step).prose:
        move.set(written=True)
    _take_interlude_move(move, *INTERLUDES[interlude.kind].apply(interlude, answer, move.pack))


def _limits(move: Move, step: Step) -> None:
    check_limits(move)


STEPS: Steps = {
    "interlude": DecisionStep(_interlude_decision, _answer_interlude),
    "interlude.limits": _limits,
}
