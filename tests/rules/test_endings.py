import pytest

from companion.rules.packs.consequence import Consequence, Prompt
from tests.rules.rigged import CAST, Rigged

FAREWELLS = ["farewell friend"] * 2 + ["farewell foe"] * 2


def costing(card, **cost):
    return [Prompt(card, card, (Consequence(**cost),))]


def test_a_joker_asks_an_omen_is_shuffled_back_with_the_pile_and_is_replaced():
    game = Rigged(top="JOKER", discard="AS 2S").answer("research")
    assert (game.state.omens, game.decision.prompt) == (1, "omen")
    state = game.answer("").state
    assert (len(state.hand), len(state.deck), state.discard) == (1, 41, ())
    assert state.deck.count("JOKER") == 2


def test_a_joker_in_the_middle_of_a_quest_leaves_the_hand_out_of_the_shuffle():
    game = Rigged(top="AS JOKER").answer("quest", "QD", "draw")
    assert (game.state.hand, game.decision.prompt) == (("AS",), "omen")
    game.finish(until="quest.card")
    assert len(game.state.hand) == 3 and "AS" not in game.state.deck


def test_the_last_omen_ends_the_game_at_once():
    game = Rigged(top="AS JOKER", omens=3)
    assert "last omen" in game.decision.note
    assert game.answer("quest", "QD", "draw").state.ending == "omens"
    assert game.finish() == ["ending omens", *FAREWELLS]
    assert game.decision is None


@pytest.mark.parametrize("counter", ["wounds", "corruption"])
def test_the_limit_of_wounds_or_corruption_ends_the_game(counter):
    game = Rigged(top="4C", prompts={"consort:4C": costing("4C", **{counter: 1})}, **{counter: 3})
    assert game.answer("consort", "").state.ending == counter
    assert game.decision.prompt == f"ending {counter}"


def test_limits_are_checked_after_the_turn_and_not_during_it():
    prompts = {"quest:QD": costing("QD", wounds=1), "quest:3H": costing("3H", wounds=-1)}
    game = Rigged(["QD 3H"], discard="AS", wounds=3, prompts=prompts)
    game.answer("quest", "QD", "discard", "AS", "add").finish()
    assert (game.state.ending, game.state.wounds, game.state.turn) == (None, 3, 2)


def test_three_faces_of_one_suit_win():
    game = Rigged(["QD 10S"], top="2C", goal="JD KD").answer("research", "QD")
    assert game.finish()[-6:] == ["progress", "ending win", *FAREWELLS]
    assert game.state.ending == "win"


def test_three_faces_of_mixed_suits_do_not():
    game = Rigged(["QD 10S"], top="2C", goal="JD KH").answer("research", "QD")
    game.finish()
    assert game.state.ending is None


def test_a_win_counts_before_a_limit_reached_on_the_same_turn():
    prompts = {"research:2C": costing("2C", wounds=1)}
    game = Rigged(["QD 10S"], top="2C", goal="JD KD", wounds=3, prompts=prompts)
    game.answer("research", "QD").finish()
    assert (game.state.ending, game.state.wounds) == ("win", 4)


def test_retiring_ends_the_game_with_farewells_to_those_left_and_the_first_entry():
    game = Rigged(slots=CAST | {"H": None, "C": None}, written=True)
    assert game.option("retire").warning
    closing = ["ending retired", "farewell friend", "farewell foe", "first-words"]
    assert game.answer("retire").finish() == closing
