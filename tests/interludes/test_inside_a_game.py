from dataclasses import replace

import pytest

from companion.rules import games
from companion.rules.bluff.state import Reputation
from companion.rules.grimoire.cast.slots import filled
from companion.rules.packs.consequence import Consequence, Prompt
from companion.rules.ruleset import Ruleset
from companion.rules.wizard import Person
from tests.interludes.tables import PACK, Table
from tests.rules.rigged import CAST, Rigged


def game(**changes):
    rigged = Rigged(**changes)
    rigged.pack.stock = PACK.stock
    return Table(rigged.state, rigged.pack)


def rig_seats(table, *changes):
    inner = table.state.interlude
    seats = tuple(replace(seat, **new) for seat, new in zip(inner.seats, changes, strict=True))
    table.state = replace(table.state, interlude=replace(inner, seats=seats))


def brunch_ending(outcome, stake):
    """A brunch with Corvin alone, down to a die each, at which the wizard makes the last boast."""
    table = game(slots=dict.fromkeys(CAST) | {"C": CAST["C"]})
    table.answer("bluff", "short", "the Hedge School", stake, "1")
    rig_seats(table, {"dice": 1}, {"dice": 1})
    hands = ((6,), (6,) if outcome == "won" else (1,))
    table.state = replace(table.state, interlude=replace(table.state.interlude, hands=hands))
    return table.answer("interrupt" if outcome == "interrupted" else "2 dragons")


def fight(table, won, deadly=False):
    """Play out the duel that has begun, with dice that only one side can win with."""
    table.finish("duel.school")
    giant = replace(PACK.stock.variants["boon"], extra=(10**9,))
    sides = ({"variants": (giant,) * wins, "deadly": deadly} for wins in (won, not won))
    rig_seats(table, *sides)
    while table.state.interlude:
        table.answer(table.decision.default)
    return table


def duelled(won, deadly=False, **changes):
    return fight(game(**changes).answer("duel", "C"), won, deadly)


@pytest.mark.parametrize(
    ("outcome", "stake", "coin"),
    [("won", "yes", 3), ("lost", "yes", 1), ("interrupted", "yes", 1), ("lost", "no", 2)],
)
def test_the_stake(outcome, stake, coin):
    table = brunch_ending(outcome, stake)
    assert (table.state.coin, table.decision.prompt) == (coin, f"brunch {outcome}")


def test_a_stake_needs_a_coin():
    assert not game(coin=0).answer("bluff").finish("bluff.stake").option("yes").enabled


def test_reputation_is_kept_and_the_school_is_asked_once():
    table = brunch_ending("won", "no").finish("action")
    assert games.view(table.state).reputation == Reputation(adept=1)
    table.state = replace(table.state, brunched=-1)
    assert table.answer("bluff", "full").decision.id == "bluff.stake"
    assert table.answer("no").state.interlude.seats[0].school == "the Hedge School"


def test_brunch_comes_again_after_a_spell_fails():
    table = game(spells=("QD 10H",), top="9C").answer("bluff")
    table.finish("action", {"bluff.move": "interrupt"})
    assert not table.option("bluff").enabled
    assert table.answer("research", "QD").finish("action").option("bluff").enabled


def test_the_cast_is_at_the_table_and_the_boasts_are_of_real_spells():
    table = game(goal="JH").answer("bluff").finish("bluff.youngest").answer("1", "1 goblin")
    names = [seat.name for seat in table.state.interlude.seats]
    assert names == ["Ysolde", "Pell", "Dov", "Corvin", "Sable"]
    assert table.state.interlude.seats[0].spells == ("Spell JH",)


@pytest.mark.parametrize("action", ["bluff", "duel"])
def test_an_interlude_uses_no_turn_and_no_card(action):
    table = game()
    before, after = table.state, table.answer(action).finish("action").state
    for kept in ("turn", "deck", "faces", "discard", "spells", "goal", "shuffles", "interlude"):
        assert getattr(after, kept) == getattr(before, kept)
    assert [entry.kind for entry in table.entries[-2:]] == [action.replace("bluff", "brunch")] * 2


@pytest.mark.parametrize("action", ["bluff", "duel"])
def test_thinking_better_of_it_costs_nothing(action):
    table = game()
    assert table.state == table.answer(action, "back").state


@pytest.mark.parametrize("action", ["bluff", "duel"])
def test_with_nobody_in_the_slots_there_is_no_interlude(action):
    option = game(slots=dict.fromkeys(CAST)).option(action)
    assert not option.enabled and "you have no" in option.note


def test_losing_a_duel_costs_a_wound_and_may_reach_the_limit():
    assert duelled(won=False).finish("action").state.wounds == 1
    table = duelled(won=False, wounds=3)
    assert table.decision.prompt == "duel lost"
    assert table.answer("").state.ending == "wounds"


def test_losing_to_the_death_ends_the_game():
    table = duelled(won=False, deadly=True)
    assert (table.state.ending, table.decision.prompt) == ("duel", "ending duel")


def test_the_winner_spares_the_foe_or_drives_them_off():
    spared = duelled(won=True, corruption=2).answer("spare").state
    assert (spared.corruption, spared.slots["C"]) == (1, CAST["C"])
    banished = duelled(won=True, corruption=2).answer("banish").state
    assert (banished.corruption, banished.slots["C"]) == (2, None)


def test_killing_empties_the_slot_and_corrupts():
    state = duelled(won=True, deadly=True, corruption=3).answer("").state
    assert (state.corruption, state.slots["C"], state.ending) == (4, None, "corruption")


def test_each_foe_may_be_called_out_once_and_so_may_the_next_in_that_slot():
    table = duelled(won=False).finish("action").answer("duel")
    assert [option.enabled for option in table.decision.options] == [False, True, True]
    fight(table.answer("S"), won=True).answer("banish").finish("action")
    assert not table.option("duel").enabled
    table.state = filled(table.state, "S", Person("Grout"))
    assert table.option("duel").enabled


def offering(*consequences):
    prompts = {"consort:4C": [Prompt("offer", "A glove.", consequences, duel=True)]}
    return game(top="4C", prompts=prompts, duelled=("C",)).answer("consort", "")


def test_a_prompt_offers_a_duel_even_with_a_foe_called_out_before():
    assert offering().answer("decline").state.turn == 2
    table = fight(offering().answer("accept"), won=False).finish("action")
    assert (table.state.turn, table.state.wounds) == (2, 1)


def test_a_foe_that_the_prompt_took_away_offers_nothing():
    assert offering(Consequence(lose="foe")).decision.id == "action"


def test_a_foe_met_again_is_the_same_rival_and_remembers():
    table = game().answer("duel", "C").finish("duel.school")
    first = table.state.interlude
    fight(table, won=False).finish("action")
    table.state = replace(table.state, duelled=())
    second = table.answer("duel", "C", "usual").state.interlude
    assert (second.favourites, second.seats[1].rival) == (first.favourites, first.seats[1].rival)
    assert len(second.seats[0].habits) == 3 and second.seed != first.seed


def test_variants_and_the_rulesets_throw_reach_the_duel():
    table = game(rules=Ruleset("own", duel_throw="sum"))
    inner = table.answer("duel", "C", "variants", "boon", "barbarian").state.interlude
    assert [seat.variants[0].id for seat in inner.seats] == ["boon", "barbarian"]
    assert inner.throw == "sum"
