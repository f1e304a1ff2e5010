"""The random and casual players of the simulator, and what all its players share."""

from collections.abc import Iterable

from companion.rules.engine.cards import Card, rank
from companion.rules.engine.chance import Chance
from companion.rules.engine.protocol import Decision
from companion.rules.grimoire.conditions import CONDITIONS
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.story.lore_edits import LoreChange
from companion.rules.grimoire.view import View

ACTIONS = ("discover", "research", "quest", "consort", "perform", "heal")
TURNS_PER_LOSS = 10

# The picks that bear on winning. Any other decision is given its default.
PICKS = frozenset(
    (
        *("action", "research.place", "perform.spell", "consequence", "trial.spell"),
        *("quest.spell", "quest.source", "quest.card", "quest.add"),
        *("spell.nature", "working.card"),
    )
)


def enabled(decision: Decision) -> list[str]:
    return [option.id for option in decision.options if option.enabled]


def default(decision: Decision) -> str:
    return decision.default or ""


def at_random(view: View, decision: Decision, chance: Chance) -> str:
    """Any legal answer, but for interludes and retiring."""
    legal = enabled(decision)
    return chance.choice([a for a in legal if a in ACTIONS] if decision.id == "action" else legal)


def casual(view: View, decision: Decision, chance: Chance) -> str:
    """Every default: see `rules.default_choices`. It pays no heed to suits, and counts no cards."""
    return default(decision)


def loss(known: Iterable[Entity], chance: Chance) -> LoreChange | None:
    """Now and then a writer kills someone, sends them away, or loses or gives away a thing."""
    whole = [each for each in known if not each.condition and each.kind in CONDITIONS]
    if not whole or chance.below(TURNS_PER_LOSS):
        return None
    lost = chance.choice(whole)
    return LoreChange("condition", lost.name, chance.choice(CONDITIONS[lost.kind][1:]))


def room(view: View) -> tuple[int, int]:
    """How far Wounds and Corruption stand from their limits."""
    return view.rules.wound_limit - view.wounds, view.rules.corruption_limit - view.corruption


def spent(view: View, card: Card) -> bool:
    """Whether a Quest would discard this card for want of a prompt."""
    return f"quest:{card}" in view.spent


def can_travel(view: View, spell: Spell) -> bool:
    """Whether a Quest for this spell would lose none of its cards."""
    return not any(spent(view, card) for card in (spell.face, *spell.cards))


def ripe(view: View, spell: Spell) -> bool:
    """Whether a Quest to the discard pile would finish this spell."""
    fresh = any(not spent(view, card) for card in view.finishers(spell))
    return fresh and can_travel(view, spell)


def fitting(view: View, card: Card) -> list[Spell]:
    """The open spells that can take this card without failing."""
    return [spell for spell in view.spells if spell.needs >= rank(card)]
