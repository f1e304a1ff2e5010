"""Dealing a complete spell with no game: a face, and number cards that make its exact total."""

from collections.abc import Mapping

from companion.rules.engine import cards
from companion.rules.engine.chance import Chance
from companion.rules.grimoire.spell import ORNAMENTS, Ornament, Spell


def deal(chance: Chance, values: Mapping[str, str]) -> Spell:
    """A complete spell that lacks only its words. `values` gives each suit's value.

    Cards are turned from a shuffled deck, and one that would go over the total is passed by.
    """
    face = chance.choice(cards.FACES)
    spell = Spell(face)
    while spell.needs:  # a deal is left short only if every card that fits has gone by
        spell = Spell(face)
        for card in chance.shuffled(cards.NUMBERS):
            if cards.rank(card) <= spell.needs:
                spell = Spell(face, cards=(*spell.cards, card))
    ornaments = map(Ornament, spell.cards[2:], chance.shuffled(ORNAMENTS))
    lens = values[cards.suit(spell.cards[-1])]
    return Spell(face, cards=spell.cards, ornaments=tuple(ornaments), lens=lens, fate="complete")
