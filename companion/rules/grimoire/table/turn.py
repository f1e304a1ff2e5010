"""The choice that opens a turn: each action with its cost and risk, or why it cannot be taken."""

from dataclasses import replace

from companion.rules.engine import cards
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.percent import percent
from companion.rules.engine.protocol import Decision, Option
from companion.rules.grimoire.cast.friends_and_foes import empty_slots
from companion.rules.grimoire.endings import end_game
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.prompts import default_choices
from companion.rules.grimoire.state import State, Step
from companion.rules.grimoire.table import interludes, odds
from companion.rules.grimoire.table.deck import DRAW, DRAW_FACE
from companion.rules.grimoire.table.quest import ripe

ACTION = Step("action")

# The six actions that take a turn, and the steps that follow once each is paid for.
ACTION_STEPS: dict[str, tuple[Step, ...]] = {
    "discover": (DRAW_FACE, Step("discover")),
    "research": (DRAW, Step("research")),
    "quest": (Step("quest.spell"),),
    "consort": (DRAW, Step("consort")),
    "perform": (DRAW, Step("perform")),
    "heal": (Step("heal"),),
}


def _option(state: State, action: str, note: str, barred: str = "") -> Option:
    cost = state.cost(action)
    if not barred and state.coin < cost:
        barred = f"costs {cost} Coin, and you have {state.coin}"
    if barred:
        return Option(action, action.title(), False, barred)
    return Option(action, action.title(), note=f"{cost} Coin · {note}" if cost else note)


def _discover(state: State) -> Option:
    barred = ""
    if not state.faces and not state.under:
        barred = "the face deck is empty"
    elif len(state.spells) >= state.rules.open_spells:
        barred = f"these rules allow {state.rules.open_spells} open spells"
    return _option(state, "discover", "open a new spell", barred)


def _research(state: State, joker: str) -> Option:
    if not state.spells:
        note = f"no spell is open, so the card must be refused: +1 Corruption · {joker}"
        option = _option(state, "research", note)
        return replace(option, warning=option.enabled)
    note = "draw a card for a spell"
    if finishes := odds.research_finishes(state):
        note = f"draw a card: {percent(finishes)} to finish a spell"
    return _option(state, "research", f"{note} · {joker}")


def _quest(state: State) -> Option:
    note = "pick a card, and travel for it"
    if spell := next((spell for spell in state.spells if ripe(state, spell)), None):
        card = next(c for c in spell.finishers(state.discard) if not state.is_spent("quest", c))
        note = f"the discarded {cards.sign(card)} would finish the {cards.sign(spell.face)}"
    return _option(state, "quest", note, "" if state.spells else "no spell is open")


def _perform(state: State, joker: str) -> Option:
    owed = ", towards your debt" if state.story and state.story.debt else ""
    takes = odds.perform_takes(state)
    risk = f"{percent(takes)} to lose a spell's card" if takes else "no card at risk"
    return _option(state, "perform", f"+1 Coin{owed} · {risk} · {joker}")


def _warning(state: State) -> str:
    if state.is_last_turn:
        return "This is your last turn. A Quest is free."
    if state.omens + 1 < state.rules.last_omen:
        return ""
    then = "leaves you one last turn" if state.story else "ends the game"
    return f"The next joker is the last omen, and {then}."


def _put_action(state: State, step: Step) -> Decision:
    joker = "no omen can come" if state.calm else f"joker {odds.JOKERS} in {len(state.deck)}"
    eases = " (−1 Corruption)" if state.story and state.corruption else ""
    options = [
        _discover(state),
        _research(state, joker),
        _quest(state),
        _option(state, "consort", f"meet a friend{eases} or a foe · {joker}"),
        _perform(state, joker),
        _option(state, "heal", "−1 Wound", "" if state.wounds else "you have no Wound"),
        *interludes.options(state),
    ]
    if empty_slots(state):
        options.append(Option("meet", "Meet", note="free · give someone an empty slot"))
    else:
        options.append(Option("meet", "Meet", False, "no slot is empty"))
    options.append(Option("retire", "Retire", note="ends the game", warning=True))
    legal = {option.id for option in options if option.enabled}
    return Decision(
        "action",
        "pick",
        "What do you do?",
        default_choices.action(state, legal, any(ripe(state, spell) for spell in state.spells)),
        tuple(options),
        title=f"Turn {state.turn}",
        note=_warning(state),
    )


def _take_action(move: Move, step: Step, action: str) -> None:
    move.tell("action", action=action)
    if action == "retire":
        end_game(move, "retired")
    elif action == "meet":
        move.then(Step("slot.choose"), ACTION)
    elif action in interludes.FIRST_STEPS:
        move.then(interludes.FIRST_STEPS[action], ACTION)
    else:
        move.count("coin", -move.state.cost(action), action.title())
        move.then(*ACTION_STEPS[action], Step("turn.end", text=action.title()), ACTION)


STEPS: Steps = {"action": DecisionStep(_put_action, _take_action)}
