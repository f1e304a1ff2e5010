"""Test a value: keep it at a price, or name the one that takes its place."""

from collections import Counter
from dataclasses import replace

from companion.rules.engine import cards
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.protocol import Decision
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story.dealing import Occasion, ask
from companion.rules.wizard import VALUES, read_value

AS_LENS = 2
AT_CORRUPTION = 2


def to_be_tested(move: Move) -> str:
    """The suit of a value whose test has just come due, if there is one."""
    state, tested = move.state, move.story.tested
    lenses = Counter(cards.suit(s.cards[-1]) for s in state.completed)
    untested = [suit for suit in cards.SUITS if suit not in tested]
    if twice := [suit for suit in untested if lenses[suit] >= AS_LENS]:
        move.set_story(tested=(*tested, twice[0]))
        return twice[0]
    if untested and state.corruption >= AT_CORRUPTION and "corruption" not in tested:
        suit = move.choose(untested)
        move.set_story(tested=(*tested, suit, "corruption"))
        return suit
    return ""


def test(move: Move, suit: str) -> bool:
    """Ask a prompt that tests the value of a suit, and say whether one applied."""
    heading = move.heading("A value tested", move.state.wizard.values[suit])
    return ask(move, Occasion(Step("prompt", suit=suit, table="value", heading=heading)))


def give_up(move: Move, suit: str) -> None:
    held = (*move.state.wizard.values.values(), *move.story.first_values.values())
    suggested = move.choose([value for value in VALUES if value not in held])
    move.then(Step("value.name", suit=suit, default=suggested))


def _name_decision(state: State, step: Step) -> Decision:
    prompt = f"It was {state.wizard.values[step.suit]}. What word do you live by now?"
    held = state.wizard.values.values()
    default = next(value for value in (step.default, *VALUES) if value not in held)
    return Decision("value.name", "text", prompt, default, title="A value changed")


def _answer_name(move: Move, step: Step, answer: str) -> None:
    wizard = move.state.wizard
    was = wizard.values[step.suit]
    value = read_value(answer, [v for suit, v in wizard.values.items() if suit != step.suit])
    move.set(wizard=replace(wizard, values={**wizard.values, step.suit: value}))
    text = f"You lived by {was}. Now you live by {value}."
    move.note("value.changed", text, suit=step.suit, was=was, value=value)


STEPS: Steps = {"value.name": DecisionStep(_name_decision, _answer_name)}
