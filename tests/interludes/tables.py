"""Brunches and duels laid out for a test."""

from dataclasses import replace

from companion.content.packs.pack_loader import LoadedPack
from companion.players.rival_moves import play_rivals
from companion.rules import games
from companion.rules.bluff import game as bluff
from companion.rules.bluff.state import BluffState, Boaster
from companion.rules.duel import game as duel
from companion.rules.duel import setup
from companion.rules.duel.state import Duellist, DuelState

PACK = LoadedPack()
NAMES = ("Ash", "Bram", "Cato", "Dov", "Eda", "Fen")


class Table:
    def __init__(self, state, pack=PACK):
        self.state, self.pack, self.events = state, pack, []

    @property
    def decision(self):
        return games.pending(self.state)

    def option(self, id):
        return next(option for option in self.decision.options if option.id == id)

    def answer(self, *answers):
        for answer in answers:
            state, events = games.apply(self.state, answer, self.pack)
            self.state, replies = play_rivals(state, self.pack)
            self.events += events + replies
        return self

    def finish(self, until=None, answers=None):
        """Take defaults, but for the `answers` by decision, up to a decision or the end."""
        while (decision := self.decision) and decision.id != until:
            self.answer((answers or {}).get(decision.id, decision.default))
        return self

    def told(self, kind):
        return [event for event in self.events if event.type == kind]

    @property
    def entries(self):
        return [event.entry for event in self.told("entry")]


def new_brunch(rivals=(None, None), seed=1, dice=5):
    seats = tuple(Boaster(NAMES[at], rival=rival, dice=dice) for at, rival in enumerate(rivals))
    return bluff.begin(BluffState(seed=seed, seats=seats), PACK)[0]


def brunch(*hands):
    """People holding these dice, written as `11356`, with the first to open."""
    table = Table(new_brunch([None] * len(hands))).answer("1")
    seats = tuple(replace(s, dice=len(h)) for s, h in zip(table.state.seats, hands, strict=True))
    table.state = replace(table.state, seats=seats, hands=tuple(tuple(map(int, h)) for h in hands))
    return table


def new_duel(ours="", theirs="", foe=None, seed=1, spells=(), throw="highest"):
    seats = (
        Duellist("Ash", spells=spells, variants=setup.variants(PACK.stock, ours.split())),
        Duellist("Bram", rival=foe, variants=setup.variants(PACK.stock, theirs.split())),
    )
    return duel.begin(DuelState(seed=seed, seats=seats, throw=throw), PACK)[0]
