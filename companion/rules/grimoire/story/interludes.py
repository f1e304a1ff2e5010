"""[House] What a located game adds to brunch and duels: mishaps, boasts to prove, and seconds."""

from dataclasses import replace

from companion.rules.bluff import game as bluff
from companion.rules.bluff.state import FULL, SHORT, BluffState
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.chance import Chance
from companion.rules.engine.grammar import opening_name
from companion.rules.engine.option_terms import Remark
from companion.rules.engine.protocol import Decision, Option
from companion.rules.grimoire import conditions
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story import arcs, fates
from companion.rules.grimoire.story_state import DueBeat, Recall
from companion.rules.grimoire.table import brunching, duelling, interludes
from companion.rules.grimoire.table.brunching import STAKE
from companion.rules.wizard import Person, role

MISHAP = 3  # one brunch in so many is broken up, if it lasts
MISHAP_AFTER = range(3, 8)  # challenges
FEW_ROUNDS = 4  # challenges, in the brunch that is sure to be broken up
_ALONE = "none"


def _brunch_decision(state: State, step: Step) -> Decision:
    stake = Option.with_terms(
        "stake",
        f"The short game, for {STAKE} Coin",
        Remark(f"{SHORT} dice each"),
        Remark(f"+{STAKE} Coin if you are the last with dice; lost if not"),
    )
    if state.coin < STAKE:
        stake = stake.barred("you have no Coin")
    few = Option("few", "A few rounds", note=f"something breaks it up after {FEW_ROUNDS} rounds")
    options = (
        *([few] if state.rules.brief else []),
        Option("short", "The short game", note=f"{SHORT} dice each"),
        stake,
        Option("full", "The full game", note=f"{FULL} dice each"),
        Option("back", "Not now"),
    )
    prompt = f"What is said here is heard at {state.venue.tower}. What do you play?"
    return Decision("bluff.length", "pick", prompt, options[0].id, options, title=state.venue.title)


def _answer_brunch(move: Move, step: Step, answer: str) -> None:
    """Begin the brunch that was chosen. The school and the youngest are rolled, and not asked."""
    if answer == "back":
        return
    brunch = brunching.set_table(move, "full" if answer == "full" else "short")
    chance = Chance(f"{brunch.seed}:mishap")
    breaks_at = 0 if chance.below(MISHAP) else chance.choice(MISHAP_AFTER)
    breaks_at = FEW_ROUNDS if answer == "few" else breaks_at
    brunch, began = bluff.begin(replace(brunch, breaks_at=breaks_at), move.pack)
    brunch, seated = bluff.apply(brunch, str(chance.die(len(brunch.seats))), move.pack)
    over = Step("bluff.over", staked=answer == "stake")
    interludes.open_interlude(move, (brunch, began + seated), over)


def _brunch_over(move: Move, step: Step) -> None:
    brunch = move.state.interlude
    assert isinstance(brunch, BluffState)
    for said in brunch.boldest:
        move.set_story(boast=Recall("boast", said.key, str(said.boast)))
    points = brunch.seats[0].points
    happened = {"caught": points.charlatan, "doubted": points.mundane, "mishap": brunch.broken_up}
    move.set_story(brunch=tuple(what for what, did in happened.items() if did))
    brunching.brunch_over(move, step)


def _friends(state: State) -> dict[str, Person]:
    return {suit: who for suit, who in state.present.items() if role(suit) == "friend"}


def _has_stood(state: State, suit: str) -> bool:
    return state.story is not None and _friends(state)[suit].id in state.story.seconds


def _fight(move: Move, step: Step) -> None:
    if all(_has_stood(move.state, suit) for suit in _friends(move.state)):
        duelling.begin_duel(move, step)
    else:
        move.then(replace(step, do="duel.second"))


def _second_decision(state: State, step: Step) -> Decision:
    terms = (
        Remark("an extra die until you win a round"),
        Remark("each friend once", "a friend will be your second only once"),
    )
    options = [
        Option(suit, opening_name(friend.addressed), False, "has stood for you once already")
        if _has_stood(state, suit)
        else Option.with_terms(suit, opening_name(friend.addressed), *terms)
        for suit, friend in _friends(state).items()
    ]
    options.append(Option(_ALONE, "Nobody", note="go alone"))
    prompt = "Who stands as your second?"
    return Decision("duel.second", "pick", prompt, _ALONE, tuple(options), title="A duel")


def _answer_second(move: Move, step: Step, suit: str) -> None:
    """Begin the duel with this second. Standing for the wizard moves that friend's arc on."""
    state, story, second = move.state, move.story, ""
    if suit != _ALONE:
        second = _friends(state)[suit].sent("envoy").name
        move.set_story(
            seconds=(*story.seconds, _friends(state)[suit].id),
            due=(*story.due, DueBeat("friend", state.turn + 1, suit)),
        )
    duelling.begin_duel(move, step, second)


def _be_rid_of(move: Move, step: Step) -> None:
    """Empty a beaten foe's slot, and remember what became of them."""
    foe = move.state.entities[move.state.present[step.suit].id]
    move.state = fates.with_condition(move.state, foe, conditions.stored(step.when))
    outcome = "fell to you in a duel" if step.when == "dead" else "lost a duel to you, and fled"
    arcs.cut_short(move, step.suit, outcome)


STEPS: Steps = {
    "duel.rid": _be_rid_of,
    "bluff.length": DecisionStep(_brunch_decision, _answer_brunch),
    "bluff.over": _brunch_over,
    "duel.fight": _fight,
    "duel.second": DecisionStep(_second_decision, _answer_second),
}
