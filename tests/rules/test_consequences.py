import pytest

from companion.rules.grimoire import game as grimoire
from companion.rules.packs.consequence import Consequence, Prompt
from tests.rules.rigged import CAST, Rigged

PAY_OR_BLEED = (Consequence("Pay", coin=-1), Consequence("Bleed", wounds=1))


def consorting(*consequences, card="4C", stranger=False, **rigging):
    prompt = Prompt("p", "The prompt.", consequences, stranger=stranger)
    return Rigged(top=card, prompts={f"consort:{card}": [prompt]}, **rigging).answer("consort")


@pytest.mark.parametrize("prose", ["I bled.", ""])
def test_a_consequence_applies_when_its_prompt_is_answered_or_left_for_later(prose):
    game = consorting(Consequence(wounds=1))
    assert (game.decision.id, game.decision.note, game.state.wounds) == ("entry", "+1 Wound", 0)
    assert game.answer(prose).state.wounds == 1


def test_a_choice_is_made_before_writing():
    game = consorting(*PAY_OR_BLEED)
    assert game.decision.id == "consequence"
    assert [(o.label, o.note) for o in game.decision.options] == [
        ("Pay", "−1 Coin"),
        ("Bleed", "+1 Wound"),
    ]
    game.answer("1", "I paid.")
    assert (game.state.coin, game.state.wounds) == (1, 0)


def test_an_option_that_costs_coin_the_wizard_lacks_is_disabled():
    game = consorting(*PAY_OR_BLEED, coin=0)
    assert not game.option("1").enabled and game.decision.default == "2"


def test_counters_stop_at_zero():
    state = consorting(Consequence(coin=-5, wounds=-1, corruption=-1)).answer("").state
    assert (state.coin, state.wounds, state.corruption) == (0, 0, 0)


def test_a_lost_foe_empties_their_slot():
    state = consorting(Consequence(lose="foe")).answer("").state
    assert (state.slots, state.departed) == (CAST | {"C": None}, (CAST["C"],))


def test_a_stranger_fills_an_empty_slot_as_a_friend_in_red_or_a_foe_in_black():
    game = consorting(stranger=True, slots=CAST | {"H": None, "S": None}).answer("")
    assert [(o.id, o.label) for o in game.decision.options] == [("H", "A friend"), ("S", "A foe")]
    person = game.answer("S", "Mott", "he/him", "He took my seat.").state.slots["S"]
    assert (person.name, person.pronouns, person.fragment) == ("Mott", "he/him", "He took my seat.")


def test_with_no_slot_free_the_journal_asks_why_the_stranger_stayed_one():
    assert consorting(stranger=True).finish() == ["The prompt.", "stranger"]


def test_meeting_is_free_and_uses_no_turn():
    game = Rigged(slots=CAST | {"H": None}).answer("meet")
    game.finish()
    assert (game.state.slots["H"].name, game.state.turn, game.state.coin) == ("Fen", 1, 2)


def test_a_passed_prompt_is_neutral_and_its_consequence_stands_as_bare_costs():
    game = consorting(*PAY_OR_BLEED)
    game.state, _ = grimoire.pass_prompt(game.state, game.pack)
    assert (game.decision.prompt, game.decision.passable) == ("neutral", False)
    assert [option.label for option in game.decision.options] == ["−1 Coin", "+1 Wound"]
    assert game.answer("2", "").state.wounds == 1


def test_an_edit_to_the_pack_cannot_change_a_prompt_that_is_being_answered():
    game = consorting(Consequence(wounds=1))
    game.pack.own.clear()
    assert game.finish() == ["The prompt."]
    assert game.state.wounds == 1
