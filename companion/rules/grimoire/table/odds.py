"""Exact odds, from what a player could count and never from the order of the deck."""

from collections.abc import Collection
from fractions import Fraction
from functools import lru_cache
from math import comb

from companion.rules.engine.cards import NUMBERS, Card, rank, suit
from companion.rules.grimoire.state import State

JOKERS = 2


def joker(state: State, draws: int = 1) -> Fraction:
    """The chance that a joker comes up while this many cards are drawn."""
    return Fraction(0) if state.calm else _joker(len(state.deck), draws)


def of_drawing(state: State, wanted: Collection[Card], draws: int = 1) -> Fraction:
    """The chance of ending up with a wanted card, through any jokers and their shuffles."""
    in_deck = sum(card in wanted for card in state.deck)
    in_pile = sum(card in wanted for card in state.discard)
    others = len(state.deck) - JOKERS - in_deck
    if state.calm and in_deck + others >= draws:
        return _any_of(in_deck, others, draws)
    piles = (in_deck, others, in_pile, len(state.discard) - in_pile)
    omens_left = max(state.rules.last_omen - state.omens, 1 if state.calm else 0)
    return _drawing(*piles, draws, omens_left, bool(state.story))


def research_finishes(state: State) -> Fraction:
    needs = {spell.needs for spell in state.spells}
    fits = {c for c in NUMBERS if rank(c) in needs and not state.is_spent("research", c)}
    return of_drawing(state, fits)


def perform_takes(state: State) -> Fraction:
    newest = {suit(spell.cards[-1]) for spell in state.spells if spell.cards}
    return of_drawing(state, {card for card in NUMBERS if suit(card) in newest})


def quest_finds(state: State, needs: int) -> Fraction:
    """The chance that the three cards of a Quest turn up one of exactly this rank."""
    return of_drawing(state, {card for card in NUMBERS if rank(card) == needs}, 3)


@lru_cache(maxsize=256)
def _joker(deck: int, draws: int) -> Fraction:
    if deck - JOKERS < draws:
        return Fraction(1)
    return 1 - Fraction(comb(deck - JOKERS, draws), comb(deck, draws))


@lru_cache(maxsize=4096)
def _drawing(
    wanted: int,
    others: int,
    pile_wanted: int,
    pile_others: int,
    draws: int,
    omens_left: int,
    located: bool,
) -> Fraction:
    """The chance of drawing a wanted card, given how many of each sort the deck and pile hold.

    In a `located` game the last omen shuffles nothing in, and the draw goes on.
    """
    if not draws or not wanted + pile_wanted:
        return Fraction(0)
    if omens_left <= 0:
        return _any_of(wanted, others, draws) if located else Fraction(0)
    piles = (wanted + pile_wanted, others + pile_others, 0, 0)
    if located and omens_left == 1 and wanted + others >= draws:
        piles = (wanted, others, pile_wanted, pile_others)
    ways = JOKERS * _drawing(*piles, draws, omens_left - 1, located)
    if wanted:
        rest = (wanted + others - 1, pile_wanted + pile_others, draws - 1, omens_left)
        ways += wanted * (1 if located else _surviving(*rest))
    if others:
        piles = (wanted, others - 1, pile_wanted, pile_others)
        ways += others * _drawing(*piles, draws - 1, omens_left, located)
    return ways / (wanted + others + JOKERS)


def _any_of(wanted: int, others: int, draws: int) -> Fraction:
    """The chance that some draws, with no jokers, turn up at least one wanted card."""
    draws = min(draws, wanted + others)
    return 1 - Fraction(comb(others, draws), comb(wanted + others, draws))


@lru_cache(maxsize=4096)
def _surviving(numbers: int, pile: int, draws: int, omens_left: int) -> Fraction:
    """The chance of drawing the rest of a hand before the last omen ends the game."""
    if omens_left <= 0 or not draws:
        return Fraction(1 if omens_left > 0 else 0)
    ways = JOKERS * _surviving(numbers + pile, 0, draws, omens_left - 1)
    if numbers:
        ways += numbers * _surviving(numbers - 1, pile, draws - 1, omens_left)
    return ways / (numbers + JOKERS)
