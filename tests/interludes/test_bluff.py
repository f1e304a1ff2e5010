from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.rules import games
from companion.rules.bluff import boasts
from companion.rules.bluff.boasts import Boast
from companion.rules.bluff.state import Reputation
from companion.rules.engine.protocol import Refusal
from companion.rules.interlude.move import InterludeMove
from companion.rules.interlude.seats import STRENGTHS, TEMPERS, Rival
from tests.conformance import play_at_random, random_answer
from tests.interludes.tables import PACK, Table, brunch, new_brunch

ODDS = {
    (1, 5): "4651/7776",
    (2, 5): "763/3888",
    (2, 10): "10389767/20155392",
    (3, 10): "566299/2519424",
    (7, 10): "337/1259712",
}


@pytest.mark.parametrize(("asked", "exact"), ODDS.items())
def test_the_odds_are_exact(asked, exact):
    assert boasts.at_least(*asked) == Fraction(exact)


def test_the_dice_that_the_game_rolls_agree_with_the_odds():
    state = new_brunch()
    rolls = [games.apply(replace(state, seed=n), "1", PACK)[0].hands for n in range(3000)]
    for (count, unseen), exact in ODDS.items():
        for face in (1, 6):
            hits = sum((a + b)[:unseen].count(face) >= count for a, b in rolls)
            assert hits / len(rolls) == pytest.approx(float(Fraction(exact)), abs=0.03)


@pytest.mark.parametrize(
    ("typed", "count", "face"),
    [
        *((typed, 2, 1) for typed in ("2 goblins", "2goblins", "Two Goblin", "２ goblins", "2 1s")),
        *((typed, 3, 5) for typed in ("3x5", "3 X 5", "3×5", "3*5", "3 5", "three fives", "3 5's")),
        ("two trolls", 2, 4),
        ("3x giants", 3, 5),
        ("a dragon", 1, 6),
        ("an orc.", 1, 3),
        ("four sixes", 4, 6),
        ("twenty-one humans", 21, 2),
        ("a pair of trolls", 2, 4),
        ("half a dozen orcs", 6, 3),
        ("I once bewitched seven enormous goblins before 9!", 7, 1),
    ],
)
def test_boasts_are_read_as_people_say_them(typed, count, face):
    assert boasts.read(typed, None, 30) == Boast(count, face)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("two orcs", "too low: two orcs stands. The least raise is two trolls"),
        ("one dragon", "too low"),
        ("2 goblins", "too low"),
        ("11 orcs", "too high: only 10 dice"),
        ("a hundred orcs", "too high"),
        ("9" * 500 + " orcs", "too high"),
        ("0 dragons", "at least one"),
        ("-3 dragons", "at least one"),
        ("3 elves", "“elves” is not a victim"),
        ("3x7", "“7” is not a victim"),
        ("2.5 dragons", "whole number"),
        ("dragons", "whole number"),
        ("For nine long years I have been the terror of dragons", "do not say how many"),
        ("3 orcs and 2 trolls", "one kind of victim"),
        ("", "cannot be empty"),
        ("x" * 100_000, "Trim it"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_boast_says_why(typed, why):
    with pytest.raises(Refusal, match=why):
        brunch("11356", "22344").answer("2 orcs", typed)


@given(st.text(max_size=30) | st.text("0123456789x -.,²٣orcs", max_size=12))
def test_any_text_is_a_legal_boast_or_a_refusal(text):
    try:
        boast = boasts.read(text, Boast(2, 3), 10)
    except Refusal:
        return
    assert boast in boasts.raises(Boast(2, 3), 10)


def test_a_raise_is_a_higher_count_of_any_victim_or_a_mightier_victim():
    assert boasts.raises(Boast(2, 5), 3) == [Boast(2, 6), *(Boast(3, f) for f in range(1, 7))]
    table = brunch("1", "2").answer("2 dragons")
    assert table.decision.default == "challenge"
    with pytest.raises(Refusal, match="only challenge"):
        table.answer("2 dragons")


@pytest.mark.parametrize("word", ["challenge", "odds"])
def test_there_is_nothing_to_doubt_before_the_first_boast(word):
    with pytest.raises(Refusal, match="Nobody has boasted"):
        brunch("1", "2").answer(word)


def test_a_true_boast_costs_the_challenger_who_then_opens():
    state = brunch("11356", "12344").answer("3 goblins", "challenge").state
    assert [seat.points for seat in state.seats] == [Reputation(adept=1), Reputation(mundane=1)]
    assert [len(hand) for hand in state.hands] == [5, 4]
    assert (state.turn, state.standing) == (1, None)


def test_a_false_boast_costs_the_boaster_and_no_face_is_wild():
    state = brunch("11356", "12344").answer("2 dragons", "Challenge!").state
    assert [seat.points for seat in state.seats] == [Reputation(charlatan=1), Reputation(arcane=1)]
    assert ([seat.dice for seat in state.seats], state.turn) == ([4, 5], 0)


def test_a_challenge_shows_every_hand():
    (shown,) = brunch("113", "26").answer("2 dragons", "c").told("bluff.shown")
    assert "Ash has two goblins and one orc." in shown.text
    assert "Bram has one human and one dragon." in shown.text


def test_a_wizard_who_is_out_is_passed_over():
    table = brunch("11", "2", "33").answer("2 goblins", "challenge")
    assert table.state.turn == 2
    assert table.answer("1 goblin", "1 human").state.turn == 2


def test_the_youngest_starts():
    assert Table(new_brunch([None] * 3)).answer("Cato").state.turn == 2


def test_the_last_with_dice_wins():
    table = brunch("11", "2").answer("2 goblins", "challenge")
    assert (table.state.ending, table.state.winner) == ("won", 0)
    assert table.answer("").decision is None


def test_an_interrupted_game_is_scored_as_it_stands():
    table = brunch("11356", "12344").answer("3 goblins", "challenge", "interrupt")
    assert (table.state.ending, table.state.winner) == ("interrupted", None)
    assert "Ash is rather Adept; Bram is a little Mundane" in table.entries[0].notes[-1]
    assert [str(seat.points) for seat in table.state.seats] == ["Adept 1", "Mundane 1"]


def test_opposite_points_cancel():
    points = Reputation(adept=3, charlatan=1, arcane=1, mundane=2)
    assert (points.net, str(points)) == (Reputation(adept=2, mundane=1), "Adept 2, Mundane 1")


def test_the_odds_come_on_request_and_cost_no_turn():
    table = brunch("11356", "12344").answer("3 goblins")
    assert "odds of" not in table.decision.note
    assert "20%, or exactly 763/3888" in table.answer("odds").decision.note
    assert "odds of" not in table.answer("3 trolls").decision.note


def test_a_shared_keyboard_keeps_dice_out_of_the_view():
    table = brunch("11356", "12344").answer("3 goblins")
    assert table.decision.alone == "Bram"
    assert games.view(table.state).dice == ()
    assert games.view(table.state, "Bram").dice == (1, 2, 3, 4, 4)


def test_a_long_brunch_leaves_a_short_scene():
    table = Table(new_brunch([None, *[Rival()] * 5])).finish()
    assert len(table.state.reckonings) >= 25
    company, result = table.entries[0].notes
    assert "sit down with" in company and len(result) < 300


def test_no_line_comes_again_until_its_topic_is_spent():
    telling, lines = InterludeMove(new_brunch(), PACK), PACK.stock.lines("bluff.setting")
    assert sorted(telling.say("bluff.setting") for _ in lines) == sorted(lines)


def with_other_dice(state, luck):
    """Everyone's dice rolled again, but those of the one to move and of the lone person."""
    seen = (state.turn, games.view(state).me)
    hands = tuple(
        hand if at in seen else tuple(sorted(luck.choices(range(1, 7), k=len(hand))))
        for at, hand in enumerate(state.hands)
    )
    return replace(state, hands=hands)


def any_move(state, decision, luck):
    if decision.id != "bluff.move":
        return random_answer(state, decision, luck)
    legal = [str(boast) for boast in boasts.raises(state.standing, state.in_play)[:8]]
    return luck.choice(legal + ["challenge"] * 8 * bool(state.standing))


def every_lost_die_gives_two_points(before, events, after):
    points = sum(sum(vars(seat.points).values()) for seat in after.seats)
    assert points == 2 * len(after.reckonings)
    assert before.in_play - after.in_play == sum(event.type == "bluff.shown" for event in events)


@pytest.mark.parametrize("count", range(2, 7))
def test_random_play_keeps_the_protocols_promises(count):
    rivals = [None, *(Rival(STRENGTHS[at % 3], TEMPERS[at % 3]) for at in range(count - 1))]
    state = new_brunch(rivals if count != 3 else [None] * 3, count, 3)
    last = play_at_random(
        state,
        PACK,
        count,
        check=every_lost_die_gives_two_points,
        hide=with_other_dice,
        answer=any_move,
    )
    assert [bool(seat.dice) for seat in last.seats].count(True) == 1
