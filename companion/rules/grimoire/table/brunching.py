"""[House] Brunch inside a game: who sits down, and what is at stake."""

from companion.rules.bluff import game as bluff
from companion.rules.bluff import talk
from companion.rules.bluff.state import FULL, SHORT, BluffState, Boaster
from companion.rules.engine import cards
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.cards import SUITS
from companion.rules.engine.chance import Chance
from companion.rules.engine.protocol import Decision, Option
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.table.interludes import (
    BACK,
    next_seed,
    open_interlude,
    rival_in,
    spell_names,
)
from companion.rules.wizard import one_line

STAKE = 1


def _length_decision(state: State, step: Step) -> Decision:
    options = (
        Option("short", "The short game", note=f"{SHORT} dice each"),
        Option("full", "The full game", note=f"{FULL} dice each"),
        BACK,
    )
    prompt = "How long is brunch?"
    return Decision("bluff.length", "pick", prompt, "short", options, title=state.venue.title)


def _answer_length(move: Move, step: Step, length: str) -> None:
    if length == BACK.id:
        return
    move.then(Step("bluff.stake", length=length))
    if not move.state.school:
        schools = move.pack.stock.lines("bluff.schools")
        suggested = Chance(f"{move.state.seed}:school").choice(schools)
        move.then(Step("bluff.school", default=suggested))


def _school_decision(state: State, step: Step) -> Decision:
    prompt = f"Every wizard here is of some school. Which is {state.wizard.name}'s?"
    return Decision("bluff.school", "text", prompt, step.default, title=state.venue.title)


def _answer_school(move: Move, step: Step, answer: str) -> None:
    move.set(school=one_line(answer, "A school"))


def _stake_decision(state: State, step: Step) -> Decision:
    terms = f"+{STAKE} Coin if you are the last with dice; lost if not, or if you interrupt"
    stake = Option("yes", f"Stake {STAKE} Coin", note=terms)
    if state.coin < STAKE:
        stake = stake.barred("you have no Coin")
    options = (Option("no", "Play for reputation alone"), stake)
    return Decision("bluff.stake", "pick", "Do you bet?", "no", options, title=state.venue.title)


def _answer_stake(move: Move, step: Step, answer: str) -> None:
    brunch = set_table(move, step.length)
    open_interlude(move, bluff.begin(brunch, move.pack), Step("bluff.over", staked=answer == "yes"))


def set_table(move: Move, length: str) -> BluffState:
    """A brunch with the wizard's friends and foes."""
    state, dice = move.state, SHORT if length == "short" else FULL
    spells = spell_names(state) or tuple(
        f"the unfinished {cards.name(s.face)}" for s in state.spells
    )
    table = [Boaster(state.wizard.name, state.wizard.pronouns, None, spells, state.school, dice)]
    schools = Chance(f"{state.seed}:schools").shuffled(move.pack.stock.lines("bluff.schools"))
    guests = move.surely_present() or list(state.present)
    for at, suit in enumerate(SUITS):
        if suit in guests:
            person = state.present[suit]
            school = schools[(at + len(SUITS) * state.times_vacated(suit)) % len(schools)]
            rival = rival_in(state, suit, at_brunch=True)
            guest = person.sent("delegate")
            table.append(Boaster(guest.name, guest.pronouns, rival, (), school, dice))
    move.set(brunched=len(state.finished))
    return BluffState(
        seed=next_seed(move),
        inside=True,
        seats=tuple(table),
        venue=state.venue,
        paper=state.paper_dice,
    )


def brunch_over(move: Move, step: Step) -> None:
    brunch = move.state.interlude
    assert isinstance(brunch, BluffState)
    earned = brunch.seats[0].points
    reputation = (move.state.reputation + earned).net
    move.set(interlude=None, reputation=reputation)
    text = talk.reputation(reputation, move.state.venue, earned)
    move.note("reputation", text, **vars(reputation))
    if step.staked and brunch.broken_up and brunch.seats[0].dice:
        move.note("bluff.refunded", "All bets are off.")
    elif step.staked:
        won = brunch.winner == 0
        move.count("coin", STAKE if won else -STAKE, f"You {'win' if won else 'lose'} your bet")
    heading = move.heading(bluff.AFTER)
    closing = Step("prompt", table="brunch", when=brunch.outcome(0), heading=heading)
    move.then(closing, Step("interlude.limits"))


STEPS: Steps = {
    "bluff.length": DecisionStep(_length_decision, _answer_length),
    "bluff.school": DecisionStep(_school_decision, _answer_school),
    "bluff.stake": DecisionStep(_stake_decision, _answer_stake),
    "bluff.over": brunch_over,
}
