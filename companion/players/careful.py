"""The careful player counts cards and, where it may, buys faces until it sees a whole suit."""

from collections import Counter

from companion.players.habits import default, enabled, fitting, least_harm, ripe, room
from companion.rules.cards import JOKER, Card, rank, suit
from companion.rules.chance import Chance
from companion.rules.completion import FACES_TO_WIN
from companion.rules.protocol import Decision
from companion.rules.spell import Spell
from companion.rules.view import View


def answer(view: View, decision: Decision, chance: Chance) -> str:
    if decision.id == "action":
        return _action(view, enabled(decision))
    if decision.id == "research.place":
        return _place(view, view.card)
    if decision.id == "quest.spell":
        return min(_ripe(view), key=lambda spell: len(spell.cards)).face
    if decision.id == "perform.spell":
        wanted = {spell.face for spell in _wanted(view)}
        return next((face for face in enabled(decision) if face not in wanted), default(decision))
    if decision.id == "consequence":
        return least_harm(view, decision)
    return default(decision)  # in a Quest, this leads to the exact fit


def _whole_suits(view: View) -> list[str]:
    """The suits whose three faces are all open or in the goal set."""
    seen = Counter(map(suit, (*view.goal, *(spell.face for spell in view.spells))))
    return [s for s, count in seen.items() if count >= FACES_TO_WIN]


def _wanted(view: View) -> list[Spell]:
    """The spells worth finishing: those of a whole suit, or all of them until one shows."""
    whole = _whole_suits(view)
    return [spell for spell in view.spells if not whole or suit(spell.face) in whole]


def _ripe(view: View) -> list[Spell]:
    return [spell for spell in _wanted(view) if ripe(view, spell)]


def _action(view: View, legal: list[str]) -> str:
    wounds, corruption = room(view)
    if view.wounds and wounds <= 2:
        return "heal" if "heal" in legal else "perform"
    if view.corruption and corruption <= 1:
        return "consort"
    if _ripe(view):
        return "quest" if "quest" in legal else "perform"
    if not _whole_suits(view) and len(view.spells) < view.rules.open_spells:
        return "discover" if "discover" in legal else "perform"
    return "research"


def _outs(view: View, needs: int) -> int:
    """How readily a spell that needs this much is finished. A card in the pile is a sure thing."""
    in_deck = sum(card != JOKER and rank(card) == needs for card in view.unseen)
    return in_deck + 4 * any(rank(card) == needs for card in view.discard)


def _place(view: View, card: Card) -> str:
    wanted, spells = _wanted(view), fitting(view, card)

    def gain(spell: Spell) -> int:
        if spell not in wanted:
            return 0
        left = spell.needs - rank(card)
        return _outs(view, left) - _outs(view, spell.needs) if left else 100

    if spells:
        return max(spells, key=gain).face
    if spare := [spell for spell in view.spells if spell not in wanted]:
        return spare[0].face
    if view.spells and room(view)[1] <= 1:
        return min(view.spells, key=lambda spell: _outs(view, spell.needs)).face
    return "refuse"
