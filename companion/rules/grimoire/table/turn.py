"""The choice that opens a turn: each action with its cost and risk, or why it cannot be taken."""

from dataclasses import replace

from companion.rules.engine import cards
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.english import listed
from companion.rules.engine.option_terms import Cost, Jokers, Odds, Price, Remark, Room, Term
from companion.rules.engine.protocol import Decision, Option
from companion.rules.grimoire.cast.slots import empty_slots
from companion.rules.grimoire.endings import end_game
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.prompts import default_choices
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.table import interludes, odds
from companion.rules.grimoire.table.deck import DRAW, DRAW_FACE
from companion.rules.grimoire.table.quest import ripe

ACTION = Step("action")
_HIGHEST_CARD = max(map(cards.rank, cards.NUMBERS))
_WORKING = Option("working", "The last working", note="stake everything on three cards")

# The six actions that take a turn, and the steps that follow once each is paid for.
ACTION_STEPS: dict[str, tuple[Step, ...]] = {
    "discover": (DRAW_FACE, Step("discover")),
    "research": (DRAW, Step("research")),
    "quest": (Step("quest.spell"),),
    "consort": (DRAW, Step("consort")),
    "perform": (DRAW, Step("perform")),
    "heal": (Step("heal"),),
}


def _option(state: State, action: str, *terms: Term, barred: str = "") -> Option:
    cost = state.cost(action)
    if not barred and state.coin < cost:
        barred = f"costs {cost} Coin, and you have {state.coin}"
    if barred:
        return Option(action, action.title(), False, barred)
    price = [Price(cost)] if cost else []
    return Option.with_terms(action, action.title(), *price, *terms)


def _discover_option(state: State) -> Option:
    barred = ""
    if not state.faces and not state.under:
        barred = "the face deck is empty"
    elif len(state.spells) >= state.rules.open_spells:
        barred = f"these rules allow {state.rules.open_spells} open spells"
    in_full = "open a new spell: its suit is left to chance"
    if len(state.spells) + 1 == state.rules.open_spells:
        in_full += f". Only {state.rules.open_spells} can be open at once"
    return _option(state, "discover", Remark("open a new spell", in_full), barred=barred)


def _research_option(state: State, jokers: Jokers) -> Option:
    if not state.spells:
        last = state.corruption + 1 >= state.rules.corruption_limit
        refused = Cost(("no spell is open, so the card must be refused: +1 Corruption",), last)
        option = _option(state, "research", refused, jokers)
        return replace(option, warning=option.enabled)
    finishes, most = odds.research_finishes(state), max(spell.needs for spell in state.spells)
    draw = Odds("finish", finishes) if finishes else Remark("draw a card for a spell")
    room = [Room(most)] if most < _HIGHEST_CARD else []
    return _option(state, "research", draw, *room, jokers)


def _quest_option(state: State) -> Option:
    note = "pick a card, and travel for it"
    if spell := next((spell for spell in state.spells if ripe(state, spell)), None):
        card = next(c for c in spell.finishers(state.discard) if not state.is_spent("quest", c))
        note = f"the discarded {cards.sign(card)} would finish the {cards.sign(spell.face)}"
    return _option(state, "quest", Remark(note), barred="" if state.spells else "no spell is open")


def _consort_option(state: State, jokers: Jokers) -> Option:
    if not state.present:
        option = _option(state, "consort", Remark("nobody is left, so the turn is lost"), jokers)
        return replace(option, warning=option.enabled)
    eases = " (−1 Corruption)" if state.story and state.corruption else ""
    empty = [cards.SUIT_NAMES[suit] for suit in empty_slots(state)]
    in_vain = f"; a card of {listed(empty, 'or')} finds nobody" if empty else ""
    whom = f"a friend{eases} or a foe"
    onward = ", for the next scene of their story" if state.story else ", and write the scene"
    note = Remark(f"meet {whom}{in_vain if state.story else ''}", f"visit {whom}{onward}{in_vain}")
    return _option(state, "consort", note, jokers)


def _perform_option(state: State, jokers: Jokers) -> Option:
    owed = ", towards your debt" if state.story and state.story.debt else ""
    risk = Odds("loss", odds.perform_takes(state))
    return _option(state, "perform", Remark(f"+1 Coin{owed}"), risk, jokers)


def _heal_option(state: State) -> Option:
    barred = "" if state.wounds else "you have no Wound"
    return _option(state, "heal", Remark("−1 Wound"), barred=barred)


def _meet_option(state: State) -> Option:
    meet = Option.with_terms("meet", "Meet", Price(0), Remark("give someone an empty slot"))
    return meet if empty_slots(state) else meet.barred("no slot is empty")


def _warning(state: State) -> str:
    if state.is_last_turn:
        return "This is your last turn. A Quest is free."
    if state.omens + 1 < state.rules.last_omen:
        return ""
    then = "leaves you one last turn" if state.story else "ends the game"
    return f"The next joker is the last omen, and {then}."


def _action_decision(state: State, step: Step) -> Decision:
    jokers = Jokers(0 if state.calm else odds.JOKERS, len(state.deck))
    options = (
        _discover_option(state),
        _research_option(state, jokers),
        _quest_option(state),
        _consort_option(state, jokers),
        _perform_option(state, jokers),
        _heal_option(state),
        *interludes.options(state),
        _meet_option(state),
        *([_WORKING] if state.may_call_working else []),
        Option("retire", "Retire", note="ends the game", warning=True),
    )
    legal = {option.id for option in options if option.enabled}
    return Decision(
        "action",
        "pick",
        "What do you do?",
        default_choices.action(state, legal, any(ripe(state, spell) for spell in state.spells)),
        options,
        title=f"Turn {state.turn}",
        note=_warning(state),
    )


def _answer_action(move: Move, step: Step, action: str) -> None:
    move.tell("action", action=action)
    if action == "retire":
        end_game(move, "retired")
    elif action == "working":
        move.then(Step("working.offer"), ACTION)
    elif action == "meet":
        move.then(Step("slot.choose"), ACTION)
    elif action in interludes.FIRST_STEPS:
        move.then(interludes.FIRST_STEPS[action], ACTION)
    else:
        move.count("coin", -move.state.cost(action), action.title())
        move.then(*ACTION_STEPS[action], Step("turn.end", action=action), ACTION)


STEPS: Steps = {"action": DecisionStep(_action_decision, _answer_action)}
