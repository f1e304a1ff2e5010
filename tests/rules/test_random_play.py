from dataclasses import replace

import pytest

from companion.content.packs.pack_loader import LoadedPack
from companion.content.packs.rulesets import BUNDLED, load_ruleset
from companion.rules.engine.cards import FACES, NUMBERS
from companion.rules.grimoire import game as grimoire
from companion.rules.grimoire.cast.slots import with_cast
from companion.rules.grimoire.cast.wizard_sheet import roll_sheet
from companion.rules.grimoire.state import State
from companion.rules.grimoire.table.deck import drawable
from tests.conformance import play_at_random, random_answer
from tests.support import mostly_heavy

PACK = LoadedPack()


def cards_are_conserved(before, events, state):
    in_spells = [card for spell in state.spells for card in spell.cards]
    numbers = (*state.deck, *state.hand, *state.discard, *state.removed, *in_spells)
    assert sorted(numbers) == sorted((*NUMBERS, "JOKER", "JOKER"))
    faces = (*state.faces, *state.under, *state.goal, *(spell.face for spell in state.spells))
    assert sorted(faces) == sorted(FACES)
    assert len(set(state.asked)) == len(state.asked)
    assert all(spell.needs >= 0 for spell in state.spells)
    for counter in ("coin", "wounds", "corruption"):
        explained = sum(event.data["change"] for event in events if event.type == counter)
        assert getattr(state, counter) == getattr(before, counter) + explained >= 0


def with_other_decks(state, luck):
    deck, faces = (tuple(luck.sample(pile, len(pile))) for pile in (state.deck, state.faces))
    return replace(state, deck=deck, faces=faces, seed=state.seed + 1)


def answer(state, decision, luck):
    if decision.kind == "card":
        return luck.choice(drawable(state, state.agenda[0].pile))
    # Wholly random players die young, so half of the answers are the sensible one.
    sensible = luck.random() < 0.5
    return decision.default if sensible else random_answer(state, decision, luck)


@pytest.mark.parametrize("rules", BUNDLED)
@pytest.mark.parametrize("seed", mostly_heavy(range(8)))
def test_random_play_keeps_the_protocols_promises(rules, seed):
    sheet = roll_sheet(PACK.quick_start, seed)
    blank = with_cast(
        State(load_ruleset(rules), sheet.wizard, seed, paper=seed % 4 == 3), sheet.slots
    )
    state, _ = grimoire.begin(blank, PACK)
    last = play_at_random(
        state, PACK, seed, check=cards_are_conserved, hide=with_other_decks, answer=answer
    )
    assert last.ending
