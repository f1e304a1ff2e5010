from companion.rules import games
from companion.rules.grimoire.prompts.prompting import LAST_STOP
from companion.rules.packs.consequence import Consequence, Prompt
from tests.rules.rigged import Rigged


def spending(card):
    return {"asked": (f"quest:{card}:1", f"quest:{card}:2"), "spent": (f"quest:{card}",)}


def changing(card, change, others=()):
    return {f"quest:{card}": [Prompt(change, change, (Consequence(quest=change),)), *others]}


def test_a_quest_to_the_discard_pile_takes_one_card_and_the_rest_leave_the_game():
    game = Rigged(["QD 3H"], discard="AS 4C 9D").answer("quest", "QD", "discard", "4C", "add")
    assert (game.state.coin, game.state.discard, game.state.removed) == (1, (), ("AS", "9D"))
    assert game.state.spells[0].cards == ("3H", "4C")


def test_a_quest_cannot_take_from_an_empty_pile():
    assert not Rigged().answer("quest", "QD").option("discard").enabled


def test_a_quest_that_draws_three_keeps_one_and_discards_two():
    game = Rigged(["QD 3H"], top="AS 4C 9D", discard="5S").answer("quest", "QD", "draw")
    assert game.state.hand == ("AS", "4C", "9D")
    game.answer("four of clubs", "add")
    assert (game.state.discard, game.state.removed) == (("5S", "AS", "9D"), ())


def test_a_quest_asks_for_every_card_the_face_first_and_the_new_card_last():
    game = Rigged(["QD 3H"], discard="4C").answer("quest", "QD", "discard", "4C", "add")
    prompts = []
    while game.decision.id == "entry":
        prompts.append(game.decision.prompt)
        game.answer("")
    assert prompts == ["quest QD", "quest 3H", f"quest 4C\n\n{LAST_STOP}"]


def test_a_discarded_quest_card_lands_after_the_burning_and_the_old_cards_are_asked():
    game = Rigged(["QD 3H"], discard="AS 4C").answer("quest", "QD", "discard", "4C", "discard")
    assert game.finish() == ["quest QD", "quest 3H"]
    assert (game.state.discard, game.state.removed) == (("4C",), ("AS",))


def test_a_quest_that_overshoots_asks_only_of_the_failure():
    game = Rigged(["QD 10H"], discard="4C").answer("quest", "QD", "discard", "4C")
    assert game.option("add").warning and game.decision.default == "discard"
    assert game.answer("add").finish() == ["failure"]


def test_a_quest_completes_its_spell_only_after_its_prompts():
    game = Rigged(["QD 10H"], discard="2C").answer("quest", "QD", "discard", "2C", "add")
    assert game.finish()[:4] == ["quest QD", "quest 10H", "quest 2C", "spell.words"]


def test_a_card_with_no_prompt_left_is_discarded_after_a_warning_and_undoes_an_exact_total():
    game = Rigged(["QD 10H"], discard="2C", **spending("10H")).answer("quest")
    assert game.option("QD").warning and "10♥" in game.option("QD").note
    assert game.answer("QD", "discard", "2C", "add").finish() == ["quest QD", "quest 2C"]
    assert (game.state.spells[0].cards, game.state.discard) == (("2C",), ("10H",))
    assert game.state.spells[0].words == ("old", "words")


def test_a_new_card_with_no_prompt_left_is_warned_of():
    game = Rigged(["QD 10H"], discard="2C", **spending("2C")).answer("quest", "QD", "discard", "2C")
    assert game.option("add").warning
    game.answer("add").finish()
    assert (game.state.spells[0].cards, game.state.goal) == (("10H",), ())


def test_a_face_with_no_prompt_left_takes_its_whole_spell_as_a_failure():
    game = Rigged(["QD 10H"], discard="2C", **spending("QD")).answer("quest")
    assert "would fail" in game.option("QD").note
    assert game.answer("QD", "discard", "2C", "add").finish() == ["failure"]
    assert (game.state.under, game.state.goal, game.state.discard) == (("QD",), (), ("10H", "2C"))


def test_a_game_asks_each_prompt_of_a_card_once_and_then_the_card_is_spent():
    game = Rigged(discard="2C", coin=9)
    for _ in range(2):
        assert not game.state.is_spent("quest", "QD")
        game.answer("quest", "QD", "discard", "2C", "discard").finish()
    assert game.state.asked == ("quest:QD:1", "quest:QD:2")
    assert game.state.is_spent("quest", "QD")


def test_a_longer_quest_asks_one_more_prompt_of_the_face_next():
    game = Rigged(["QD 3H"], discard="4C", prompts=changing("3H", "longer"))
    game.answer("quest", "QD", "discard", "4C", "add")
    assert game.finish() == ["quest QD", "longer", "quest QD", "quest 4C"]


def test_the_marker_of_stops_goes_forward_when_a_quest_grows_longer():
    game = Rigged(["QD 3H"], discard="4C", prompts=changing("3H", "longer"))
    game.answer("quest", "QD", "discard", "4C", "add")
    seen = []
    while (view := games.view(game.state)).table != "quest" or view.card != "4C":
        if view.stops:
            seen.append((" ".join(view.stops), view.present_stop))
        game.answer(game.decision.default)
    assert seen == [("QD 3H 4C", 0), ("QD 3H 4C", 1), ("QD 3H QD 4C", 2)]
    assert view.present_stop == len(view.stops) - 1


def test_a_quest_is_no_longer_and_does_not_fail_if_the_face_has_no_prompt_left():
    game = Rigged(["QD 3H"], discard="4C", prompts=changing("3H", "longer"), asked=("quest:QD:1",))
    game.answer("quest", "QD", "discard", "4C", "add")
    assert game.finish() == ["quest QD", "longer", "quest 4C"]
    assert game.state.spells


def test_a_shorter_quest_skips_the_next_cards_prompt_which_stays_unspent():
    game = Rigged(["QD 3H"], discard="4C", prompts=changing("QD", "shorter"))
    game.answer("quest", "QD", "discard", "4C", "add")
    assert game.finish() == ["shorter", "quest 4C"]
    assert not any("3H" in asked for asked in game.state.asked)


def test_the_stop_before_a_skipped_last_card_is_the_last_stop():
    game = Rigged(["QD 3H"], discard="4C", prompts=changing("3H", "shorter"))
    assert LAST_STOP in game.answer("quest", "QD", "discard", "4C", "add", "").decision.prompt
