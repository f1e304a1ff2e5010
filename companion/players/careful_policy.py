"""The careful player counts cards and, where it may, buys faces until it sees a whole suit."""

from collections import Counter

from companion.players.policies import default, enabled, fitting, ripe, room
from companion.rules.engine.cards import JOKER, SUITS, Card, rank, suit
from companion.rules.engine.chance import Chance
from companion.rules.engine.protocol import Decision
from companion.rules.grimoire.prompts.default_choices import TOO_NEAR
from companion.rules.grimoire.spell import NATURES, Spell
from companion.rules.grimoire.story.working.prices import REACH
from companion.rules.grimoire.view import View

_SURE = 4  # a card in the discard pile is worth this many in the deck
_PURSE = 3  # the Coin of one Quest and one Discover
_BAD_ODDS = 0.3  # of having to refuse a card


def answer(view: View, decision: Decision, chance: Chance) -> str:
    if decision.id == "spell.nature":  # one that it lacks, so that more trials can be answered
        had = {spell.nature for spell in view.completed}
        return next(
            (id for id in (default(decision), *NATURES) if id not in had), default(decision)
        )
    if decision.id == "working.card":  # the first option is the cheapest that wins, if any does
        first = decision.options[0].id
        return first if first.partition(".")[0] in REACH else default(decision)
    if decision.id == "action":
        wanted = _action(view)
        return wanted if wanted in enabled(decision) else "perform"
    if decision.id == "research.place":
        return _place(view, view.card)
    if decision.id == "quest.spell":
        if view.last_turn:
            return default(decision)
        return min(_ripe(view), key=lambda spell: len(spell.cards)).face
    if decision.id == "perform.spell":
        return next(
            (s.face for s in _spare(view) if s.face in enabled(decision)), default(decision)
        )
    return default(decision)  # in a Quest, this leads to the exact fit


def _faces_seen(view: View) -> Counter[str]:
    """How many faces of each suit are open or in the goal set."""
    return Counter(map(suit, (*view.goal, *(spell.face for spell in view.spells))))


def _whole_suits(view: View) -> list[str]:
    return [s for s, count in _faces_seen(view).items() if count >= view.rules.faces_to_win]


def _spare(view: View) -> list[Spell]:
    """The spells not worth finishing: another suit is whole, or theirs has a face buried."""
    if whole := _whole_suits(view):
        return [spell for spell in view.spells if suit(spell.face) not in whole]
    buried = set(map(suit, view.under))
    hopeless = buried if len(buried) < len(SUITS) else ()
    return [spell for spell in view.spells if suit(spell.face) in hopeless]


def _wanted(view: View) -> list[Spell]:
    spare = _spare(view)
    return [spell for spell in view.spells if spell not in spare]


def _ranks(view: View) -> list[int]:
    return [rank(card) for card in view.unseen if card != JOKER]


def _outs(view: View, needs: int) -> int:
    """How readily a spell that needs this much can be finished."""
    in_discard_pile = any(rank(card) == needs for card in view.discard)
    return _ranks(view).count(needs) + (_SURE if in_discard_pile else 0)


def _unplaceable_share(view: View) -> float:
    """The share of the deck that no spell could take."""
    if _spare(view):
        return 0
    most, ranks = max((spell.needs for spell in view.spells), default=0), _ranks(view)
    return sum(points > most for points in ranks) / max(len(ranks), 1)


def _ripe(view: View) -> list[Spell]:
    return [spell for spell in _wanted(view) if ripe(view, spell)]


def _action(view: View) -> str:
    wounds, corruption = room(view)
    if view.last_turn:
        return "quest"
    if view.wounds and wounds <= TOO_NEAR:
        return "heal"
    if view.corruption and corruption <= 1:
        return "consort"
    if _ripe(view):
        return "quest"
    if not _whole_suits(view) and len(view.spells) < view.rules.open_spells:
        return "discover"
    if view.coin < _PURSE and not any(spell.cards for spell in view.spells):
        return "perform"  # while it can take no card
    if _unplaceable_share(view) > _BAD_ODDS:
        return "perform"  # it too may bring a finishing card to the pile, and for no Corruption
    return "research"


def _place(view: View, card: Card) -> str:
    spare, spells = _spare(view), fitting(view, card)

    def gain(spell: Spell) -> int:
        if spell in spare:
            return 0
        left = spell.needs - rank(card)
        return _outs(view, left) - _outs(view, spell.needs) if left else 100

    if spells:
        return max(spells, key=gain).face
    if spare:
        return spare[0].face
    if view.spells and room(view)[1] <= TOO_NEAR:
        seen = _faces_seen(view)  # better to fail the spell that matters least
        return min(view.spells, key=lambda spell: seen[suit(spell.face)]).face
    return "refuse"
