"""The head of a journal entry in a game of GRIMOIRE, which may be about a card or a spell."""

from dataclasses import dataclass

from companion.rules.engine.cards import Card
from companion.rules.engine.protocol import EntryHead
from companion.rules.grimoire.spell import Spell


@dataclass(frozen=True)
class GrimoireEntry(EntryHead):
    card: Card = ""
    spell: int = 0  # the number of the spell it concerns
    sketch: Spell | None = None  # a glyph that has changed since the last entry
