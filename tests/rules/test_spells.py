import pytest

from companion.rules.engine.protocol import Refusal
from companion.rules.grimoire import game as grimoire
from tests.rules.rigged import Rigged

CEREMONY = ["spell.words", "spell.effect", "spell.name", "glyph.centre"]


@pytest.mark.parametrize(("face", "card"), [("JD", "AH"), ("QD", "2H"), ("KD", "3H")])
def test_a_jack_needs_eleven_a_queen_twelve_and_a_king_thirteen(face, card):
    game = Rigged([f"{face} 10S"], top=card).answer("research", face)
    game.finish()
    assert (game.state.goal, game.state.spells) == ((face,), ())
    assert game.state.discard == ("10S", card)


def test_going_over_fails_the_spell_after_a_warning_and_its_face_goes_under_the_deck():
    game = Rigged(["QD 10S"], top="3H").answer("research")
    assert game.option("QD").warning and game.decision.default == "refuse"
    game.answer("QD")
    assert (game.state.spells, game.state.discard) == ((), ("10S", "3H"))
    assert (game.state.under, game.state.finished[0].fate) == (("QD",), "failed")


def test_a_research_that_overshoots_asks_its_prompt_and_then_that_of_the_failure():
    game = Rigged(["QD 10S"], top="3H").answer("research", "QD")
    assert game.finish() == ["research 3H", "failure"]


def test_a_failed_face_comes_again_after_the_rest():
    game = Rigged(spells=(), faces=("KS",), under=("QD", "JH"), coin=6)
    for _ in range(3):
        game.answer("discover").finish()
    assert [spell.face for spell in game.state.spells] == ["KS", "QD", "JH"]


def test_the_first_card_gives_as_many_words_as_its_rank_before_the_prompt():
    game = Rigged(top="3H").answer("research", "QD")
    assert (game.decision.id, game.decision.default) == ("words", "one two three")
    with pytest.raises(Refusal, match="gives 3 words, and that is 2 words"):
        game.answer("two three")
    spell = game.answer("two three four").state.spells[0]
    assert (spell.words, spell.book) == (("two", "three", "four"), "The Book")
    assert game.finish() == ["research 3H"]


def test_words_from_a_paper_book_are_not_credited_to_ours():
    spell = Rigged(top="2H").answer("research", "QD", "salt moon").state.spells[0]
    assert (spell.words, spell.book, spell.page) == (("salt", "moon"), "", 0)


def test_turning_the_page_changes_the_page_and_no_card():
    game = Rigged(top="2H").answer("research", "QD")
    turned, _ = grimoire.turn_page(game.state, game.pack)
    assert turned.leaf.page != game.state.leaf.page
    assert (turned.deck, turned.shuffles) == (game.state.deck, game.state.shuffles)


def test_the_words_stay_while_any_number_card_does():
    game = Rigged(["QD 3H 4S"], top="9S 9H 2C")
    game.answer("perform").finish()
    assert game.state.spells[0].words == ("old", "words")
    game.answer("perform").finish()
    assert game.state.spells[0].words == ()
    assert game.answer("research", "QD").decision.id == "words"


def test_the_lens_is_the_value_of_the_last_cards_suit_and_is_shown_beforehand():
    game = Rigged(["QD 10S"], top="2C").answer("research")
    assert game.option("QD").note == "12 of 12: complete, through Fame"
    game.answer("QD").finish()
    assert game.state.finished[0].lens == "Fame"


def test_the_words_may_be_reordered_or_dropped_but_not_invented():
    game = Rigged(["QD 10S"], top="2C").answer("research", "QD", "")
    for wrong in ("old new", "old old"):
        with pytest.raises(Refusal, match="not among the words"):
            game.answer(wrong)
    game.answer("Words", "It mends.", "Rite of Words", "key").finish()
    spell = game.state.finished[0]
    assert (spell.words, spell.kept) == (("old", "words"), ("words",))
    assert (spell.name, spell.centre) == ("Rite of Words", "key")


@pytest.mark.parametrize(("goal", "progress"), [("", True), ("JD", True), ("JS KS", False)])
def test_progress_is_made_by_the_first_face_or_one_that_shares_a_suit(goal, progress):
    game = Rigged(["QD 10S"], top="2C", goal=goal).answer("research", "QD")
    assert game.finish() == ["research 2C", *CEREMONY, *["progress"] * progress]


def test_from_the_third_card_on_the_player_adds_an_ornament_or_describes_one():
    game = Rigged(["KD AH"], top="2H 3H 4H").answer("research", "KD")
    assert game.finish() == ["research 2H"]
    game.answer("research", "KD", "thorns").finish()
    game.answer("research", "KD", "own", "a sleeping cat").finish()
    ornaments = [(o.card, o.kind, o.description) for o in game.state.spells[0].ornaments]
    assert ornaments == [("3H", "thorns", ""), ("4H", "own", "a sleeping cat")]


def test_the_name_offered_takes_a_word_that_can_stand_alone():
    game = Rigged(top="3H 9C").answer("research", "QD", "usurper's cursed head", "")
    game.answer("research", "QD").finish(until="spell.name")
    assert game.decision.default == "Rite of Cursed"
