"""The odds shown, against a count of every way the cards can fall in the real engine."""

from dataclasses import replace
from fractions import Fraction

import pytest

from companion.rules import games
from companion.rules.engine.cards import NUMBERS
from companion.rules.engine.percent import percent
from companion.rules.grimoire.table import odds
from tests.rules.rigged import Rigged


def small_game(deck, discard, omens):
    game = Rigged(["QD 3H 6S", "KC 9H"], discard=discard, omens=omens, paper=True)
    left = (*deck.split(), "JOKER", "JOKER")
    held = (*left, *discard.split(), "3H", "6S", "9H")
    game.state = replace(game.state, deck=left, removed=tuple(set(NUMBERS) - set(held)))
    return game


def counted(game, answers, happened):
    """Name each card that could be drawn in turn, as paper play lets us, and count."""

    def share(state, events):
        decision = games.pending(state)
        if happened(state, events):
            return Fraction(1)
        if decision.kind == "card":
            ways = [games.apply(state, card, game.pack) for card in state.deck]
            return sum(share(after, told) for after, told in ways) / len(ways)
        if state.asking and state.asking.table == "omen":
            return share(*games.apply(state, "", game.pack))
        return Fraction(0)

    return share(game.answer(*answers).state, [])


def told(kind):
    return lambda state, events: any(event.type == kind for event in events)


DECKS = [("3D 2S 4C 7D", "3C 8H", 0), ("2C 7D 8D", "3C 4H", 2), ("3D 5H", "4S", 3), ("", "3D", 1)]


@pytest.mark.parametrize("rigging", DECKS)
def test_the_chance_that_perform_takes_a_card(rigging):
    game = small_game(*rigging)
    shown, note = odds.perform_takes(game.state), game.option("perform").note
    assert shown == counted(game, ["perform"], told("card.lost"))
    assert (f"{percent(shown)} to lose" if shown else "no card at risk") in note


@pytest.mark.parametrize("rigging", DECKS)
def test_the_chance_that_research_finishes_a_spell(rigging):
    def fits(state, events):
        return any("complete" in option.note for option in games.pending(state).options)

    game = small_game(*rigging)
    shown, note = odds.research_finishes(game.state), game.option("research").note
    assert shown == counted(game, ["research"], fits)
    assert f"{percent(shown)} to finish" in note


@pytest.mark.parametrize("rigging", DECKS)
def test_the_chance_that_three_cards_turn_up_an_exact_fit(rigging):
    def fits(state, events):
        return any("complete" in option.note for option in games.pending(state).options)

    game = small_game(*rigging).answer("quest", "QD")
    shown, note = odds.quest_finds(game.state, 3), game.option("draw").note
    assert shown == counted(game, ["draw"], fits)
    assert f"{percent(shown)} to find" in note


@pytest.mark.parametrize("rigging", DECKS)
@pytest.mark.parametrize(("draws", "answers"), [(1, ["consort"]), (3, ["quest", "QD", "draw"])])
def test_the_chance_of_a_joker(rigging, draws, answers):
    game = small_game(*rigging)
    assert odds.joker(game.state, draws) == counted(game, answers, told("omen"))


def test_only_the_impossible_is_0_percent_and_only_the_certain_100():
    chances = [0, Fraction(1, 999), Fraction(1, 8), Fraction(998, 999), 1]
    shown = [percent(Fraction(chance)) for chance in chances]
    assert shown == ["0%", "under 1%", "13%", "over 99%", "100%"]
