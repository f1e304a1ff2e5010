"""Choose the default answers. Taken one after another, they play a fair, casual game."""

from collections.abc import Collection

from companion.rules.engine.cards import RED, Card, rank
from companion.rules.grimoire.state import State
from companion.rules.packs.consequence import Consequence

TOO_NEAR = 2  # to the limit of Wounds or Corruption
SPELLS_KEPT = 2
VISIT_EVERY = 8  # turns, in a located game
_HARMS = {"dead": 3, **dict.fromkeys(("here", "had", "open", "kept"), -1.5)}  # of a condition


def action(state: State, legal: Collection[str], ripe: bool) -> str:
    """Mend, finish a spell, keep two open, or else Research; and Perform for want of the Coin."""
    rules = state.rules
    if "working" in legal:
        wanted = "working"
    elif state.is_last_turn:
        wanted = "quest"
    elif state.wounds and rules.wound_limit - state.wounds <= TOO_NEAR:
        wanted = "heal"
    elif _needs_company(state):
        wanted = "consort"
    elif ripe:
        wanted = "quest"
    elif state.turn == 1:
        wanted = "research"  # a first night should have words of power in it
    elif len(state.spells) < min(SPELLS_KEPT, rules.open_spells):
        wanted = "discover"
    elif state.story and state.turn - state.story.consort_turn > VISIT_EVERY and not rules.brief:
        wanted = "consort"
    else:
        wanted = "research"
    if wanted == "consort" and state.story and not any(state.slots[suit] for suit in RED):
        return "meet"
    return wanted if wanted in legal else "perform"


def _needs_company(state: State) -> bool:
    """Whether Corruption is near enough to its limit to Consort.

    In a located game that is not done turn after turn, unless the limit is next.
    """
    room = state.rules.corruption_limit - state.corruption
    lately = state.story is not None and state.turn - state.story.consort_turn <= 2
    return bool(state.corruption) and room <= (TOO_NEAR - 1 if lately else TOO_NEAR)


def place(state: State, card: Card) -> str:
    """A spell that the card finishes, or else the one with most room.

    A card that fits nowhere is refused, unless that would end the game.
    """
    points = rank(card)
    if fitting := [spell for spell in state.spells if spell.needs >= points]:
        return max(fitting, key=lambda spell: (spell.needs == points, spell.needs)).face
    last = state.corruption + 1 >= state.rules.corruption_limit
    return state.spells[0].face if last and state.spells else "refuse"


def harm(state: State, consequence: Consequence) -> float:
    """How much a consequence hurts. A Wound or Corruption weighs more the nearer its limit."""
    return (
        _weight(consequence.wounds, state.wounds, state.rules.wound_limit)
        + _weight(consequence.corruption, state.corruption, state.rules.corruption_limit)
        - consequence.coin
        + {"": 0, "friend": 3, "foe": -1}[consequence.lose]
        + {"": 0, "longer": 0.5, "shorter": -0.5}[consequence.quest]
        + {"": 0, "treasure": 3}.get(consequence.takes, 1.5)
        + sum(_HARMS.get(spec.partition(":")[2], 1.5) for spec in _changes_to_own(consequence))
        - (1.5 if consequence.restores else 0)
        + (2 if consequence.raises else 0)
        + (1.5 if consequence.new_value else 0)
    )


def _changes_to_own(consequence: Consequence) -> list[str]:
    """What becomes of all but a foe. At an arc's close only a death counts: they go either way."""
    own = (spec for spec in consequence.becomes if not spec.startswith("foe:"))
    return [spec for spec in own if not consequence.closes or spec.endswith(":dead")]


def _weight(change: int, now: int, limit: int) -> float:
    if now + change >= limit:
        return 100
    return max(change, -now) * (1 + 3 / max(limit - now - max(change, 0), 1))
