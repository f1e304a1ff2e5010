from dataclasses import replace
from fractions import Fraction

import pytest

from companion.rules import games
from companion.rules.duel.state import Cast
from companion.rules.engine.protocol import Refusal
from companion.rules.interlude.seats import Rival
from tests.conformance import play_at_random, random_answer
from tests.interludes import exact_odds
from tests.interludes.tables import PACK, Table, new_duel

POOLS = [(2, 1), (3, 1), (4, 1), (3, 2), (4, 2), (4, 3)]
ODDS = {
    "highest": "25/36 19/24 5501/6480 3667/5850 24529/34358 112751/188550",
    "sum": "181/201 1261/1276 2585/2587 1009/1206 1623/1685 69315/87203",
}
WRITING = {"duel.name": "Rain", "duel.describe": "It falls.", "duel.roleplay": "I bow."}


def at_first_round(*variants, **more):
    return Table(new_duel(*variants, **more)).finish("duel.school")


def first_exchange(table, *answers):
    table.answer(*answers)
    while not table.state.exchanges:
        table.answer(table.decision.default)
    return table.state.exchanges[0]


@pytest.mark.parametrize("throw", ODDS)
def test_the_odds_are_exact(throw):
    found = [exact_odds.wins([6] * more, [6] * fewer, throw) for more, fewer in POOLS]
    assert found == list(map(Fraction, ODDS[throw].split()))


@pytest.mark.parametrize("throw", ODDS)
@pytest.mark.parametrize(("more", "fewer"), [(2, 1), (3, 2), (4, 3)])
def test_the_games_own_throws_agree_with_the_odds(throw, more, fewer):
    state = at_first_round(throw=throw).answer("fire", "blade", "", "", "").state
    casts = Cast("fire", new=more > 2, roleplay=more > 3), Cast("blade", new=fewer > 2)
    last_words = "I bow." * (fewer > 1)
    thrown = [
        games.apply(replace(state, casts=casts, seed=seed), last_words, PACK)[0].exchanges[0]
        for seed in range(800)
    ]
    assert thrown[0].pools == ((6,) * more, (6,) * fewer)
    won = sum(exchange.winner == 0 for exchange in thrown) / len(thrown)
    assert won == pytest.approx(float(exact_odds.wins([6] * more, [6] * fewer, throw)), abs=0.05)
    assert any(exchange.ties for exchange in thrown)


@pytest.mark.parametrize(("variant", "count"), [("", 7), ("five-schools", 5)])
def test_each_school_beats_half_of_the_others_and_loses_to_the_rest(variant, count):
    state = new_duel("", variant)
    ids = {school.id for school in state.schools}
    assert len(ids) == count == len(state.seats[0].schools)
    for school in state.schools:
        beaten = ids & set(school.beats)
        losing = {other.id for other in state.schools if school.id in other.beats}
        assert len(beaten) == len(losing) == count // 2
        assert beaten | losing == ids - {school.id}


def test_the_schools_are_the_published_ones():
    assert {s.spell: (s.name, " ".join(s.beats)) for s in new_duel().schools} == {
        "Stone Fist": ("Earth", "fire blade arid"),
        "Burning Bolt": ("Fire", "blade wood arid"),
        "One Thousand Knives": ("Blade", "wind wood arid"),
        "Withering Blast": ("Arid", "wood wind ice"),
        "Choking Vines": ("Wood", "wind earth ice"),
        "Hurricane Wind": ("Wind", "fire earth ice"),
        "Shards of Ice": ("Ice", "earth fire blade"),
    }


def test_all_three_bonus_dice():
    exchange = first_exchange(at_first_round(), "earth", "fire", *WRITING.values())
    assert (exchange.pools, exchange.advantage) == (((6, 6, 6, 6), (6,)), 0)
    assert exchange.spells == ("Rain", "Burning Bolt")


def test_a_name_without_a_description_and_blank_role_play_earn_nothing():
    exchange = first_exchange(at_first_round(), "fire", "fire", "Rain", " \n", " ")
    assert (exchange.pools, exchange.spells[0]) == (((6,), (6,)), "Burning Bolt")


@pytest.mark.parametrize("name", ["Rain", "the  RAIN!", "stone fist"])
def test_a_used_name_is_refused(name):
    table = at_first_round()
    first_exchange(table, "earth", "fire", *WRITING.values())
    with pytest.raises(Refusal, match="not new to this duel"):
        table.finish("duel.name").answer(name)


def test_an_unknown_school_is_refused_with_the_choices():
    with pytest.raises(Refusal, match="earth, fire, blade"):
        at_first_round().answer("custard")


def test_a_completed_spell_serves_once():
    table = at_first_round(spells=("Rite of Salt",))
    assert first_exchange(table, "fire", "fire", "Rite of Salt").pools[0] == (6, 6)
    assert table.finish("duel.school").answer("ice", "ice").decision.id == "duel.name"
    with pytest.raises(Refusal, match="not new"):
        table.answer("Rite of Salt")


@pytest.mark.parametrize(("ours", "theirs"), [("no", "yes"), ("yes", "no"), ("yes", "yes")])
def test_it_is_to_the_death_only_if_both_agree(ours, theirs):
    assert Table(new_duel()).answer(ours, theirs).state.deadly == (ours == theirs)


def test_the_winner_gives_the_account_and_the_loser_the_injury_until_there_are_three():
    table = at_first_round()
    while table.finish("duel.account").decision:
        winner = table.state.exchanges[-1].winner
        assert games.view(table.state).turn == winner
        assert table.answer("So.").decision.id == "duel.injury"
        assert games.view(table.state).turn == 1 - winner
    loser = table.state.seats[1 - table.state.winner]
    assert loser.injuries == 3 > table.state.seats[table.state.winner].injuries


def test_an_apprentice_chooses_three_schools():
    table = Table(new_duel("apprentice"))
    for typed, why in ("fire, ice", "Name 3"), ("ice ice ice", "Name 3"), ("a b c", "not a school"):
        with pytest.raises(Refusal, match=why):
            table.answer(typed)
    table.answer("Fire, Ice and Wood").finish("duel.school")
    assert [option.id for option in table.decision.options] == ["fire", "wood", "ice"]


@pytest.mark.parametrize(("school", "pool"), [("ice", (6, 6)), ("fire", (6,))])
def test_a_specialist_starts_one_of_four_schools_at_two_dice(school, pool):
    table = Table(new_duel("specialist")).answer("ice fire wood wind").finish("duel.school")
    assert len(table.decision.options) == 4
    assert first_exchange(table, school, school).pools[0] == pool


@pytest.mark.parametrize("school", ["earth", "fire", "blade", "arid", "wood", "wind", "ice"])
def test_necromancy_gives_nobody_the_advantage(school):
    assert first_exchange(at_first_round("eighth-school"), "necromancy", school).advantage is None


def test_a_boon_adds_a_d4_and_a_burden_makes_one():
    exchange = first_exchange(at_first_round("boon", "burden"), "ice", "ice", "", "", "", "I bow.")
    assert exchange.pools == ((6, 4), (4, 6))


def test_a_barbarian_throws_d10s_and_casts_nothing():
    table = at_first_round("barbarian").answer("fire")
    assert "hate about wizards" in table.decision.prompt
    exchange = first_exchange(table, "Their hats.")
    assert (exchange.pools, exchange.advantage) == (((10, 10), (6,)), None)


def test_each_round_that_a_hunter_wins_costs_the_school_just_cast():
    table = Table(new_duel("", "hunter", Rival("master"))).finish()
    lost = [e.casts[0].school for e in table.state.exchanges[:-1] if e.winner == 1]
    assert lost
    assert set(table.state.seats[0].schools) == {s.id for s in table.state.schools} - set(lost)


@pytest.mark.parametrize(
    ("typed", "why"), [("ninja", "not a variant"), ("hunter apprentice", "do not go together")]
)
def test_bad_variants_say_why(typed, why):
    with pytest.raises(Refusal, match=why):
        new_duel(typed)


def test_a_foe_has_chosen_before_the_player_is_asked():
    table = at_first_round(foe=Rival())
    assert table.state.casts[1].school and not table.state.casts[0].school
    assert [event.data for event in table.told("duel.chosen")] == [{"seat": 1}]


def test_a_foe_writes_for_the_dice_that_it_earns():
    state = at_first_round(foe=Rival()).state.with_cast(1, Cast("fire", new=True, roleplay=True))
    table = Table(state)
    exchange = first_exchange(table, "fire")
    inventions = [invention.name for invention in PACK.stock.inventions("fire")]
    assert exchange.pools[1] == (6, 6, 6) and exchange.spells[1] in inventions
    assert exchange.spells[1] in table.told("duel.shown")[0].text
    assert table.state.said["duel.roleplay.suspicious"] == 1


def test_skipped_writing_leaves_one_scene_and_no_empty_questions():
    table = Table(new_duel(foe=Rival())).finish("entry")
    (scene,) = table.entries
    assert (scene.heading, scene.prompt) == ("A duel with Bram", "")
    assert " ".join(scene.notes).count(" beat ") == len(table.state.exchanges)


def test_what_is_left_of_a_round_is_not_put_under_the_next_rounds_heading():
    table = Table(new_duel(foe=Rival())).finish("entry", {"duel.roleplay": "I bow."})
    before = [entry for entry in table.entries if entry.heading.startswith("Before the")]
    assert len(before) == len(table.state.exchanges) - 1  # the first has the duel's title
    assert not any(entry.notes or "\n" in entry.prompt for entry in before)


def with_other_secrets(state, luck):
    """What a foe has chosen and favours, changed while the person is to decide."""
    if games.pending(state).rival or not state.seats[1].rival:
        return state
    school = luck.choice(state.seats[1].schools or [""])
    return replace(state.with_cast(1, Cast(school, roleplay=True)), favourites=((), (school,)))


def any_answer(state, decision, luck):
    if decision.id == "duel.name":
        return luck.choice(["", f"Spell {luck.random()}"])
    return random_answer(state, decision, luck)


VARIANTS = ["", *PACK.stock.variants, "five-schools specialist eighth-school boon burden"]


@pytest.mark.parametrize("at", range(len(VARIANTS)))
@pytest.mark.parametrize("foe", [None, Rival()])
def test_random_play_keeps_the_protocols_promises(at, foe):
    theirs = VARIANTS[at if foe is None else at - 3]
    state = new_duel(VARIANTS[at], theirs, foe, seed=at, spells=("Rite of Salt",))
    last = play_at_random(state, PACK, at, hide=with_other_secrets, answer=any_answer)
    assert last.seats[1 - last.winner].injuries == 3
