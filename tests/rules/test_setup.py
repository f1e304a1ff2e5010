from dataclasses import replace

import pytest

from companion.content.packs.pack_loader import LoadedPack
from companion.content.packs.rulesets import load_ruleset
from companion.rules.engine import cards
from companion.rules.engine.chance import Chance
from companion.rules.engine.protocol import Refusal
from companion.rules.grimoire import game as grimoire
from companion.rules.grimoire.cast.slots import with_cast
from companion.rules.grimoire.cast.wizard_sheet import roll_sheet
from companion.rules.grimoire.state import State
from companion.rules.wizard import VALUES, d66, read_value, roll_values
from tests.rules.rigged import Rigged


def test_the_top_face_opens_the_first_spell_and_the_rest_make_two_decks():
    pack = LoadedPack()
    sheet = roll_sheet(pack.quick_start, 5)
    state, _ = grimoire.begin(
        with_cast(State(load_ruleset("standard"), sheet.wizard, 5), sheet.slots), pack
    )
    assert sorted((*state.faces, state.spells[0].face)) == sorted(cards.FACES)
    assert sorted(state.deck) == sorted((*cards.NUMBERS, "JOKER", "JOKER"))
    assert (len(state.deck), state.coin, state.turn) == (42, 2, 1)
    assert {replace(state.slots[suit], id="") for suit in "HD"} < set(pack.quick_start.friends)
    assert {replace(state.slots[suit], id="") for suit in "CS"} < set(pack.quick_start.foes)


def test_the_published_example_of_values():
    assert [d66(2, 1), d66(3, 3), d66(4, 1), d66(6, 4)] == [
        "Beauty",
        "Curiosity",
        "Fame",
        "Security",
    ]
    assert len(set(VALUES)) == 36


def test_a_duplicate_value_is_rolled_again():
    assert all(len(set(roll_values(Chance(seed)).values())) == 4 for seed in range(200))


def test_a_value_is_typed_as_a_word_or_a_roll_and_differs_from_the_others():
    assert (read_value(" Spite ", []), read_value("64", [])) == ("Spite", "Security")
    for typed, why in (("70", "not a d66"), ("21", "already has Beauty"), ("", "empty")):
        with pytest.raises(Refusal, match=why):
            read_value(typed, ["beauty"])


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("standard", (2, 4, 4, 4, 12, True)),
        ("gentle", (4, 6, 6, 6, 12, True)),
        ("long-study", (2, 4, 4, 5, 2, True)),
        ("harsh", (2, 3, 3, 3, 2, False)),
    ],
)
def test_the_four_rulesets(name, numbers):
    r = load_ruleset(name)
    limits = (r.wound_limit, r.corruption_limit, r.last_omen, r.open_spells)
    assert (r.coin, *limits, r.undo_draws) == numbers


@pytest.mark.parametrize("typed", ["7h", "7H", "7♥", "7♥️", "seven of hearts", " The 7 of Hearts "])
def test_a_card_has_many_spellings(typed):
    assert cards.parse(typed) == "7H"


def test_every_card_is_read_back_from_its_sign_and_its_name():
    for card in (*cards.NUMBERS, *cards.FACES, "JOKER"):
        assert cards.parse(cards.sign(card)) == cards.parse(cards.name(card)) == card
    assert [cards.parse(typed) for typed in ("11h", "7", "7x", "")] == [None] * 4


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("3h", "in an open spell"),
        ("as", "in the discard pile"),
        ("kd", "belongs in the face deck"),
        ("eleven of cups", "not a card"),
    ],
)
def test_paper_play_refuses_a_card_that_cannot_be_in_the_deck(typed, why):
    game = Rigged(["QD 3H"], discard="AS", paper=True).answer("research")
    assert (game.decision.kind, game.decision.default) == ("card", None)
    with pytest.raises(Refusal, match=why):
        game.answer(typed)
    assert game.answer("nine of clubs").state.hand == ("9C",)


def test_paper_play_knows_that_a_failed_face_lies_under_the_others():
    game = Rigged(spells=(), faces=("KS",), under=("QD",), paper=True).answer("discover")
    with pytest.raises(Refusal, match="under the face deck"):
        game.answer("qd")


def test_paper_play_says_when_to_shuffle():
    game = Rigged(discard="AS", paper=True).answer("research")
    assert "Shuffle" not in game.decision.prompt
    assert "Shuffle the joker and the discard pile" in game.answer("joker", "").decision.prompt
    assert game.answer("as").state.hand == ("AS",)
