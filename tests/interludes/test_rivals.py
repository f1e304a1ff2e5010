import random
from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.rivals import bluff_won, duel_won
from companion.players import bluff_inference, rivals
from companion.rules import games
from companion.rules.bluff import boasts, view
from companion.rules.bluff.boasts import Boast
from companion.rules.duel.state import Cast
from companion.rules.interlude.seats import STRENGTHS, TEMPERS, Rival
from tests.interludes.tables import PACK, Table, brunch, new_brunch, new_duel


def rivals_moves(state):
    """Each state in which a rival is to move, and its move. People take the defaults."""
    while decision := games.pending(state):
        answer = rivals.answer(state, decision) if decision.rival else decision.default
        if decision.rival:
            yield state, answer
        state = games.apply(state, answer, PACK)[0]


def move(state):
    return rivals.answer(state, games.pending(state))


@pytest.mark.parametrize("strength", STRENGTHS)
@pytest.mark.parametrize("count", [2, 4])
def test_the_dice_hidden_from_a_rival_do_not_change_its_move(strength, count):
    luck = random.Random(count)
    table = [None, *(Rival(strength, temper) for temper in TEMPERS)][:count]
    moves = list(rivals_moves(new_brunch(table)))
    assert len(moves) > 4
    for state, answer in moves:
        hands = [tuple(luck.choices(range(1, 7), k=len(hand))) for hand in state.hands]
        hands[state.turn] = state.hands[state.turn]
        assert move(replace(state, hands=tuple(hands))) == answer


@pytest.mark.parametrize("strength", STRENGTHS)
def test_the_spell_hidden_from_a_foe_does_not_change_its_move(strength):
    moves = list(rivals_moves(new_duel(foe=Rival(strength))))
    assert len(moves) > 4
    for state, answer in moves:
        for school in state.seats[0].schools:
            assert move(state.with_cast(0, Cast(school, "Secret", True, True))) == answer


def test_a_master_reasons_from_the_boasts_so_far():
    def belief(*said):
        state = brunch("12345", "12345").answer(*said).state
        return bluff_inference.HandBeliefs(view.seen_by(state, 1)).true(Boast(2, 6))

    insistent, silent = belief("1 dragon", "2 goblins", "2 dragons"), belief("1x1", "1x2", "2x1")
    assert insistent > 0.5 > float(boasts.at_least(2, 5)) > silent


def habits(rival):
    """The shares of a rival's moves that are challenges, and boasts of dice that it lacks."""
    counts = Counter()
    for seed in range(12):
        for state, answer in rivals_moves(new_brunch([rival] * 3, seed, 3)):
            counts["moves"] += 1
            if answer == "challenge":
                counts["challenges"] += 1
            else:
                counts["bluffs"] += boasts.read(answer, None, 9).face not in state.hands[state.turn]
    return counts["challenges"] / counts["moves"], counts["bluffs"] / counts["moves"]


def test_tempers_show_and_a_master_bluffs():
    timid, brazen, suspicious = (habits(Rival("ordinary", temper)) for temper in TEMPERS)
    assert suspicious[0] > timid[0]
    assert brazen[1] > timid[1]
    assert habits(Rival("master", "suspicious"))[1] > 0.05


@pytest.mark.parametrize(
    ("better", "worse", "least"),
    [("master", None, 0.6), ("master", "ordinary", 0.5), ("ordinary", "novice", 0.5)],
)
@pytest.mark.heavy
def test_each_strength_beats_the_one_below(better, worse, least):
    assert sum(bluff_won(better, worse, game) for game in range(100)) / 100 > least


@pytest.mark.heavy
def test_a_writer_is_no_bully_and_one_who_does_not_write_is_in_danger():
    writer, silent = (
        sum(duel_won("ordinary", w, "", n) for n in range(200)) for w in (True, False)
    )
    assert 0.55 <= writer / 200 <= 0.75
    assert silent / 200 < 0.3


def first_casts(habits):
    for seed in range(100):
        table = Table(new_duel(foe=Rival(), seed=seed).with_seat(0, habits=habits)).answer("no")
        yield table.state.casts[1].school, table.state.favourites[1]


def test_a_foe_has_favourite_schools():
    assert sum(school in favourites for school, favourites in first_casts(())) > 50  # not 2 in 7


def test_a_foe_learns_the_players_habits():
    answers = sum(school in ("earth", "wind", "ice") for school, _ in first_casts(("fire",) * 4))
    assert answers > 65  # not 3 in 7
