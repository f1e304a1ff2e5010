"""The casual player keeps two spells open, takes exact fits, and mends when two from a limit.

It pays no heed to suits, and counts no cards.
"""

from companion.players.habits import TOO_NEAR, default, enabled, fitting, least_harm, ripe, room
from companion.rules.cards import rank
from companion.rules.chance import Chance
from companion.rules.protocol import Decision
from companion.rules.view import View

SPELLS_KEPT = 2


def answer(view: View, decision: Decision, chance: Chance) -> str:
    if decision.id == "action":
        return _action(view, enabled(decision))
    if decision.id == "research.place":
        return _place(view, decision)
    if decision.id == "consequence":
        return least_harm(view, decision)
    return default(decision)  # in a Quest, this leads to the exact fit


def _action(view: View, legal: list[str]) -> str:
    wounds, corruption = room(view)
    if view.wounds and wounds <= TOO_NEAR:
        return "heal" if "heal" in legal else "perform"
    if view.corruption and corruption <= TOO_NEAR:
        return "consort"
    if any(ripe(view, spell) for spell in view.spells):
        return "quest" if "quest" in legal else "perform"
    if len(view.spells) < min(SPELLS_KEPT, view.rules.open_spells):
        return "discover" if "discover" in legal else "perform"
    return "research"


def _place(view: View, decision: Decision) -> str:
    """A spell that the card finishes, or else the one with most room."""
    spells = fitting(view, view.card)
    if not spells:
        return default(decision)
    return max(spells, key=lambda spell: (spell.needs == rank(view.card), spell.needs)).face
