"""How the last working stands, or would if it were called: its spell, its prices and its odds."""

from dataclasses import dataclass
from fractions import Fraction

from companion.rules.engine import cards
from companion.rules.engine.cards import Card
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story.working import odds, prices
from companion.rules.grimoire.story.working.prices import WorkingPrice

DRAWS = 3


@dataclass(frozen=True)
class Outlook:
    face: Card
    spell: Spell | None  # None while the face has still to be bought
    draws: int  # still to come
    prices: tuple[WorkingPrice, ...]
    paid: tuple[str, ...]  # the names of what has been given
    chance: Fraction  # of winning, if whatever it takes is given

    @property
    def needs(self) -> int:
        return self.spell.needs if self.spell else cards.rank(self.face)


def outlook(state: State, treasure: str = "") -> Outlook | None:
    """None unless it is under way, or may be called. Before then, give the `treasure`'s id."""
    assert state.story is not None
    if working := state.story.working:
        return _for_face(state, working.face, working.treasure)
    if not state.may_call_working:
        return None
    outlooks = (_for_face(state, face, treasure) for face in state.winning_faces)
    return max(outlooks, key=lambda each: (each.spell is not None, each.chance))


def _for_face(state: State, face: Card, treasure: str) -> Outlook:
    assert state.story is not None
    working = state.story.working
    draws, paid = (working.draws, working.paid) if working else (DRAWS, ())
    pile = state.deck if working else state.deck + state.discard
    spell = next((s for s in (*state.spells, *state.completed) if s.face == face), None)
    offered = prices.on_offer(state, cards.suit(face), treasure, paid)
    left = offered if spell else [each for each in offered if each.kind != offered[0].kind]
    needs, reach = spell.needs if spell else cards.rank(face), prices.reach(left)
    chance = odds.chance(pile, needs, draws, reach)
    for worth in map(cards.rank, state.hand if working else ()):
        is_enough = abs(worth - needs) <= reach
        added = odds.chance(pile, needs - worth, draws, reach) if worth < needs else chance
        chance = Fraction(1) if is_enough else max(chance, added)
    names = tuple(prices.name_of(state, each) for each in paid)
    return Outlook(face, spell, draws, tuple(offered), names, chance if needs else Fraction(1))
