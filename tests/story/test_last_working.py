"""The last working: calling it, its prices, its odds and its two endings."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest

from companion.rules import games
from companion.rules.engine.cards import JOKER, NUMBERS
from companion.rules.grimoire import game as rules
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.story.working import odds
from tests.story.telling import BUNDLED, begin, moves, until
from tests.support import mostly_heavy


def one_short(*spells):
    """At the choice of an action in the last act, with J♥ and Q♥ made, and a spare J♣."""
    state, pack = begin()
    state = until(state, pack, lambda each: games.pending(each).id == "action")
    made = tuple(
        Spell(face, 90 + at, name=f"Rite of {face}", fate="complete", nature="wards")
        for at, face in enumerate(("JH", "QH", "JC"))
    )
    taken = {spell.face for spell in (*made, *spells)}
    faces = tuple(face for face in (*state.faces, state.spells[0].face) if face not in taken)
    story = replace(state.story, act=3)
    return state.changed(finished=made, spells=spells, faces=faces, story=story, turn=20), pack


def play(state, pack, *answers, deck=()):
    """Give these answers to the working's decisions, and defaults to all else."""
    answers, told = list(answers), []
    while decision := games.pending(state):
        is_ours = decision.id.startswith("working.") or decision.id == "action"
        if is_ours and not answers:
            break
        answer = answers.pop(0) if is_ours else "Words." if decision.prose else decision.default
        if deck and state.story.working and state.story.working.draws == 3:
            state = state.changed(deck=(*deck, *(c for c in state.deck if c not in deck)))
        state, events = games.apply(state, answer, pack)
        told += [event.text for event in events if event.text]
    return state, " ".join(told)


KING = Spell("KH", 99, cards=("8S",), words=("a",))


def test_an_exact_card_wins_at_no_price():
    state, told = play(*one_short(KING), "working", "call", "add", deck=("5D",))
    assert state.ending == "win" and "gave up" not in told


@pytest.mark.parametrize(
    ("card", "kinds"),
    [
        ("6D", {"spell", "value", "treasure", "friend", "discard"}),
        ("3D", {"treasure", "friend", "add", "discard"}),
        ("8D", {"friend", "discard"}),
        ("9D", {"discard"}),
    ],
)
def test_a_dearer_price_moves_a_card_further(card, kinds):
    decision = games.pending(play(*one_short(KING), "working", "call", deck=(card,))[0])
    assert {each.id.partition(".")[0] for each in decision.options} == kinds
    assert not decision.default.startswith("friend")


def test_each_price_changes_a_fact_and_is_read_back():
    start, pack = one_short(KING)
    friend, value = start.slots["H"], start.wizard.values["S"]
    treasure = next(each for each in start.lore if each.part == "treasure")

    def paying(price, name):
        state, told = play(start, pack, "working", "call", price, deck=("6D",))
        assert state.ending == "win" and f"For the last working you gave up {name}." in told
        assert any(f"working-{price.partition('.')[0]}" in id for id in state.asked)
        return state

    assert paying("friend.H", friend.name).entities[friend.id].condition == "away"
    assert paying("treasure", treasure.name).entities[treasure.id].condition == "destroyed"
    assert paying("value.S", value).wizard.values["S"] != value
    assert "JC" not in [each.face for each in paying("spell.JC", "Rite of JC").castable]


def test_a_face_that_was_never_drawn_is_bought_and_that_kind_of_price_is_spent():
    state, _ = play(*one_short(), "working", "call", "value.C", "add", deck=("8S", "6D"))
    assert state.spells[-1].face == "KH" and "KH" not in state.faces
    kinds = {each.id.partition(".")[0] for each in games.pending(state).options}
    assert "spell" in kinds and "value" not in kinds


def test_three_cards_that_are_not_enough_end_the_game():
    answers = ("working", "call", "discard", "discard", "discard")
    state, _ = play(*one_short(KING), *answers, deck=("9D", "10D", "9S"))
    assert (state.ending, state.turn, state.omens) == ("working", 22, 0)


def test_it_can_be_put_off_and_called_later():
    state, _ = play(*one_short(KING), "working", "wait")
    decision = games.pending(state)
    assert (decision.id, decision.default, state.turn) == ("action", "working", 20)


def test_the_odds_are_exact():
    assert odds.chance((*NUMBERS, JOKER), 5, 1, 1) == Fraction(12, 40)
    assert odds.chance(("2H", "3H", "9H"), 5, 2, 0) == Fraction(1, 3)


@pytest.mark.parametrize("seed", mostly_heavy(range(16), quick=2))
def test_any_answers_bring_it_to_an_end_and_no_card_is_lost(seed):
    chance = random.Random(seed)
    state, pack = begin(BUNDLED[seed % 4], seed)
    while decision := games.pending(state):
        if decision.id.startswith("working."):
            assert 0 <= rules.view(state).working.chance <= 1
            state = games.apply(state, chance.choice(decision.options).id, pack)[0]
        else:
            state = next(moves(state, pack))[2]
    held = [card for spell in state.spells for card in spell.cards]
    piles = (*state.deck, *state.discard, *state.removed, *state.hand, *held)
    assert sorted(piles) == sorted((*NUMBERS, JOKER, JOKER))


def test_one_who_is_far_from_winning_meets_omens_without_a_joker():
    state, pack = one_short()
    story = replace(state.story, hurry_turn=14)
    state = state.changed(finished=(), wounds=1, coin=5, story=story)
    assert play(state, pack, "heal")[0].omens == 1


def test_a_treasure_that_the_writing_puts_in_doubt_is_asked_after_before_it_is_a_price(monkeypatch):
    state, pack = one_short(KING)
    monkeypatch.setattr(pack, "in_doubt", lambda entity: entity.part == "treasure")
    state = games.apply(state, "working", pack)[0]
    assert games.pending(state).id == "lore.condition"
    state, _ = play(games.apply(state, "given", pack)[0], pack, "call", deck=("3D",))
    assert {each.id.partition(".")[0] for each in games.pending(state).options} == {
        "friend",
        "add",
        "discard",
    }
