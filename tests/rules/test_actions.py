import pytest

from companion.rules.engine.cards import FACES
from companion.rules.engine.protocol import Refusal
from companion.rules.packs.consequence import Prompt
from companion.rules.ruleset import Ruleset
from tests.rules.rigged import CAST, Rigged


def test_discover_costs_two_coin_and_opens_the_top_face():
    game = Rigged()
    top = game.state.faces[0]
    assert game.answer("discover").decision.optional
    assert game.finish() == ["discover"]
    assert (game.state.coin, game.state.turn) == (0, 2)
    assert [spell.face for spell in game.state.spells] == ["QD", top]


@pytest.mark.parametrize(
    ("action", "rigging", "reason"),
    [
        ("discover", {"coin": 1}, "costs 2 Coin, and you have 1"),
        ("discover", {"spells": FACES}, "the face deck is empty"),
        ("discover", {"rules": Ruleset("x", open_spells=1)}, "allow 1 open"),
        ("quest", {"coin": 0}, "costs 1 Coin, and you have 0"),
        ("quest", {"spells": ()}, "no spell is open"),
        ("heal", {}, "no Wound"),
        ("heal", {"wounds": 1, "coin": 0}, "costs 1 Coin"),
        ("meet", {}, "no slot is empty"),
    ],
)
def test_an_action_unpaid_for_or_without_a_target_is_disabled_with_the_reason(
    action, rigging, reason
):
    game = Rigged(**rigging)
    assert not game.option(action).enabled
    with pytest.raises(Refusal, match=reason):
        game.answer(action)


def test_research_adds_the_card_and_asks_its_prompt():
    game = Rigged(["QD 3H"], top="7H").answer("research")
    assert game.state.hand == ("7H",)
    assert game.option("QD").note == "10 of 12"
    assert game.answer("QD").finish() == ["research 7H"]
    assert game.state.spells[0].cards == ("3H", "7H")
    assert (game.state.coin, game.state.corruption) == (2, 0)


def test_research_refused_costs_a_corruption_and_still_asks_its_prompt():
    game = Rigged(top="7H").answer("research", "refuse")
    assert game.finish() == ["research 7H"]
    assert (game.state.corruption, game.state.discard) == (1, ("7H",))


def test_research_with_no_open_spell_is_legal_with_a_warning():
    game = Rigged(spells=())
    assert game.option("research").enabled and game.option("research").warning
    assert [option.id for option in game.answer("research").decision.options] == ["refuse"]


def test_a_spent_research_card_is_discarded_before_the_choice_and_costs_nothing():
    game = Rigged(top="7H", asked=("research:7H:1", "research:7H:2")).answer("research")
    assert game.decision.id == "action"
    assert (game.state.corruption, game.state.discard, game.state.turn) == (0, ("7H",), 2)


def test_consort_discards_the_card_and_meets_whoever_holds_its_suit():
    game = Rigged(top="4C").answer("consort")
    assert "Corvin" in game.decision.title
    assert game.finish() == ["consort 4C"]
    assert game.state.discard == ("4C",)


def test_consort_with_an_empty_slot_just_ends():
    game = Rigged(top="4C", slots=CAST | {"C": None}).answer("consort")
    assert (game.decision.id, game.state.discard, game.state.asked) == ("action", ("4C",), ())


def test_consort_with_a_spent_card_asks_nothing():
    game = Rigged(top="4C", prompts={"consort:4C": [Prompt("only", "x")]}, asked=("only",))
    assert game.answer("consort").decision.id == "action"
    assert game.state.discard == ("4C",)


def test_perform_gains_a_coin_and_spares_a_card_that_is_not_the_newest():
    game = Rigged(["QD 3H 4S"], top="9H").answer("perform")
    assert game.finish() == ["perform"]
    assert (game.state.coin, game.state.discard) == (3, ("9H",))
    assert game.state.spells[0].cards == ("3H", "4S")


def test_perform_takes_the_newest_card_of_a_matching_suit_and_leaves_a_scar():
    game = Rigged(["QD 3H 4S"], top="9S").answer("perform")
    assert (game.state.spells[0].cards, game.state.spells[0].scars) == (("3H",), ("4S",))
    assert (game.state.coin, game.state.discard) == (3, ("9S", "4S"))


def test_perform_never_takes_a_face():
    assert Rigged(["QD"], top="9D").answer("perform").state.spells[0].face == "QD"


def test_where_several_spells_match_a_perform_the_player_chooses_the_loser():
    game = Rigged(["QD 3S", "KH 4S", "JC 2H"], top="9S").answer("perform")
    assert game.decision.id == "perform.spell"
    assert [option.id for option in game.decision.options] == ["QD", "KH"]
    assert [s.cards for s in game.answer("KH").state.spells] == [("3S",), (), ("2H",)]


def test_heal_costs_a_coin_and_removes_a_wound():
    game = Rigged(wounds=2).answer("heal")
    assert game.finish() == ["heal"]
    assert (game.state.coin, game.state.wounds) == (1, 1)
