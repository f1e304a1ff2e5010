"""Each player does what the manual says of it."""

from dataclasses import replace

import pytest

from companion.content.packs.rulesets import load_ruleset
from companion.players import careful_policy, policies
from companion.rules.engine.cards import FACES, JOKER, NUMBERS
from companion.rules.engine.chance import Chance
from companion.rules.grimoire import game as grimoire
from companion.rules.grimoire.cast.slots import with_cast
from companion.rules.grimoire.cast.wizard_sheet import roll_sheet
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.state import Asking, State
from companion.rules.grimoire.step import Step
from companion.rules.packs.consequence import Consequence
from companion.tools.simulator import UnreadPack

SHEET = roll_sheet(UnreadPack().quick_start, 1)
TWO = "JH 2H, QS 3S"


def table(spells, step=None, **changes):
    """`spells` is like `JH 2H, QS`: each face, with its cards."""
    held = [part.split() for part in spells.split(",")]
    state = with_cast(
        State(load_ruleset("standard"), SHEET.wizard, 1, coin=2, faces=FACES), SHEET.slots
    )
    return replace(
        state,
        spells=tuple(Spell(face, n, tuple(cards)) for n, (face, *cards) in enumerate(held, 1)),
        deck=(*NUMBERS, JOKER, JOKER),
        agenda=(step or Step("action"),),
        **changes,
    )


def move(player, state, luck=0):
    return player(grimoire.view(state), grimoire.pending(state), Chance(luck))


def drew(card):
    return Step("research.place", card)


@pytest.mark.parametrize(
    ("state", "answer"),
    [
        (table("JH"), "research"),
        (table("JH", turn=2), "discover"),
        (table("JH", turn=2, coin=1), "perform"),
        (table(TWO, coin=9), "research"),
        (table(TWO, discard=("9C",)), "quest"),
        (table(TWO, wounds=1, corruption=1), "research"),
        (table(TWO, wounds=2), "heal"),
        (table(TWO, wounds=2, coin=0), "perform"),
        (table(TWO, corruption=2), "consort"),
        (table("JH 8H, QS", drew("3C")), "JH"),
        (table("JH 8H, QS", drew("2C")), "QS"),
        (table(TWO, drew("10C")), "refuse"),
    ],
)
def test_casual(state, answer):
    assert move(policies.casual, state) == answer


@pytest.mark.parametrize(
    ("state", "answer"),
    [
        (table("JH, QH, KS, JC"), "discover"),
        (table("JH, QH, KH, JC", coin=9), "research"),
        (table("JH, QH, KH", coin=2), "perform"),
        (table("JH 2H, QH, KH, JC 3C", discard=("9C",)), "quest"),
        (table("JH 2H, QH, KH, JC 3C", discard=("8C",)), "research"),
        (table("JH 9H, QH 9C, KH 10H"), "perform"),
        (table("JH, QH, KH", drew("4C"), discard=("8D",)), "QH"),
        (table("JH 9H, QH 9C, KH 10H, JC 9S", drew("8C")), "JC"),
    ],
)
def test_careful(state, answer):
    assert move(careful_policy.answer, state) == answer


def test_random_takes_every_legal_action_and_no_other():
    taken = {move(policies.at_random, table(TWO), luck) for luck in range(60)}
    assert taken == set(policies.ACTIONS) - {"heal"}


@pytest.mark.parametrize(("counters", "answer"), [({"wounds": 3}, "2"), ({"corruption": 3}, "1")])
def test_no_one_chooses_to_reach_a_limit(counters, answer):
    asking = Asking(
        "", "quest", "", "", consequences=(Consequence(wounds=1), Consequence(corruption=1))
    )
    state = table(TWO, Step("consequence"), asking=asking, **counters)
    assert move(policies.casual, state) == move(careful_policy.answer, state) == answer
