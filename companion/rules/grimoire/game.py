"""Run the agenda of GRIMOIRE itself: `begin`, `pending` and `apply`.

A state holds an agenda of steps. An answer settles the first, and those after it then happen by
themselves until one needs the player again. Each module brings the steps of its own rules.
"""

from collections.abc import Collection

from companion.base.messages import remedy
from companion.rules.engine.agenda import AgendaRunner
from companion.rules.engine.cards import FACES, JOKER, NUMBERS
from companion.rules.engine.picks import picked
from companion.rules.engine.protocol import Decision, Event, Refusal
from companion.rules.grimoire import endings
from companion.rules.grimoire.cast import meetings_and_partings
from companion.rules.grimoire.cast.goal import with_goal_id
from companion.rules.grimoire.cast.meetings_and_partings import call_off_meeting
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.prompts import prompting
from companion.rules.grimoire.spells import open_spells, spell_completion
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story import lore_edits, redealing
from companion.rules.grimoire.story import steps as story
from companion.rules.grimoire.story.lore_edits import LoreChange
from companion.rules.grimoire.table import (
    actions,
    brunching,
    deck,
    duelling,
    interludes,
    quest,
    turn,
)
from companion.rules.grimoire.view import View, table_of
from companion.rules.interlude_games import INTERLUDES
from companion.rules.packs.pack import Pack

SECRETS_SHOWN = {
    event: why for game in INTERLUDES.values() for event, why in game.SECRETS_SHOWN.items()
}

_PARTS = (
    actions,
    meetings_and_partings,
    spell_completion,
    deck,
    endings,
    interludes,
    brunching,
    duelling,
    prompting,
    quest,
    open_spells,
    turn,
)
_STEPS: Steps = {do: step for part in _PARTS for do, step in part.STEPS.items()}
_CLASSIC = AgendaRunner(_STEPS, lambda step: step)
_LOCATED = AgendaRunner(_STEPS | story.STEPS, lambda step: step)
_PAPER_SETUP = (
    "Shuffle the twelve face cards into a face deck, and the rest, with both jokers, into the deck."
)


def begin(state: State, pack: Pack) -> tuple[State, list[Event]]:
    """Shuffle both decks for a state that holds only a wizard, and open the first spell."""
    move = Move(with_goal_id(state, pack), pack)
    move.set(coin=state.rules.coin, faces=move.shuffled(FACES))
    move.set(deck=move.shuffled((*NUMBERS, JOKER, JOKER)), agenda=(turn.ACTION,))
    if state.ancestor:
        move.then(Step("prompt", table="inheritance", heading="The inheritance"))
    if state.story:
        move.then(Step("story.opening"))
    move.then(Step("draw", pile="faces", instruction=_PAPER_SETUP))
    _runner(state).play_on(move)
    return move.state, move.events


def pending(state: State) -> Decision | None:
    return _runner(state).pending(state) if state.agenda else None


def apply(state: State, answer: str, pack: Pack) -> tuple[State, list[Event]]:
    decision = pending(state)
    if decision is None:
        raise Refusal("This game has ended.", remedy("game-over"))
    return settle(state, decision, answer, pack)


def settle(state: State, decision: Decision, answer: str, pack: Pack) -> tuple[State, list[Event]]:
    """As `apply`, for a caller that already holds `pending(state)`."""
    if decision.kind == "pick":
        answer = picked(decision, answer).id
    move = Move(state, pack)
    _runner(state).answer(move, answer)
    return move.state, move.events


def pass_prompt(state: State, pack: Pack) -> tuple[State, list[Event]]:
    """Swap the prompt being asked for a neutral one. Its consequence stands."""
    if state.asking is None or state.asking.neutral:
        raise Refusal("There is no prompt to pass just now. Answer the decision as it stands.")
    move = Move(state, pack)
    if state.story:
        redealing.pass_prompt(move)
    else:
        prompting.make_neutral(move)
    move.tell("passed", "You pass that prompt, and another takes its place.")
    return move.state, move.events


def edit_lore(state: State, change: LoreChange, pack: Pack) -> tuple[State, list[Event]]:
    """Make the player's own change to the lore, or say what has become of one of the cast."""
    move = Move(state, pack)
    lore_edits.edit(move, change)
    call_off_meeting(move)
    _runner(state).play_on(move)
    return move.state, move.events


def turn_page(state: State, pack: Pack) -> tuple[State, list[Event]]:
    """Open the book at another page, while words of power are being chosen."""
    if state.leaf is None:
        raise Refusal("The book is not open just now. Answer the decision as it stands.")
    move = Move(state, pack)
    open_spells.open_book(move, state.agenda[0].card)
    move.tell("page.turned", "You turn to another page.")
    return move.state, move.events


def view(state: State, alone: str = "") -> View:
    """Only the wizard is a person here, so nobody is ever `alone` at the keyboard."""
    return table_of(state)


def unknown_step(state: State) -> str:
    inner = state.interlude
    return _runner(state).unknown_step(state) or (
        INTERLUDES[inner.kind].unknown_step(inner) if inner else ""
    )


def undo_warning(state: State, events: Collection[str]) -> str:
    """As `games.undo_warning`, for a move that showed no secret."""
    if "amended" in events or "lore.edited" in events:
        return "That takes back your last correction. You can make it again afterwards."
    if "glyph.drawn" in events:
        return "That takes back your last change to a glyph. No drawing is deleted."
    if "drew" not in events:
        return ""
    if not state.rules.undo_draws:
        raise Refusal(
            f"The {state.rules.name} rules do not let you go back past a draw. Play on from here."
        )
    if state.paper:
        return "That takes back a card you named. Put it back on top of its deck."
    return "That goes back past a draw. You have seen the card, and it will come again."


def _runner(state: State) -> AgendaRunner[State, Move, Step]:
    """A located game has more steps, and takes some of the others in its own way."""
    return _LOCATED if state.story else _CLASSIC
