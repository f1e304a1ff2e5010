"""The rules of a located game, over whole games and at their edges."""

import random
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import pairwise

import pytest

from companion.content.packs.pack_loader import LoadedPack
from companion.rules import games
from companion.rules.engine.cards import JOKER, NUMBERS
from companion.rules.grimoire import game as grimoire
from companion.rules.grimoire.cast.slots import vacated
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.story.dealing import PLOT
from companion.rules.grimoire.story.goal_parts import PART_OF
from companion.rules.grimoire.story_state import DueBeat
from companion.rules.grimoire.table import odds
from companion.rules.packs.storylet import SIDES, WORLD_ROLES
from tests.conformance import play_at_random
from tests.rules.test_random_play import answer, cards_are_conserved, with_other_decks
from tests.story.telling import BUNDLED, begin, location, moves, until
from tests.support import mostly_heavy


@cache
def played(seed, rules="standard"):
    return list(moves(*begin(seed=seed, rules=rules)))


def events(seed, kind, rules="standard"):
    return [(e, state) for _, told, state in played(seed, rules) for e in told if e.type == kind]


def at_action(where="athanasia", **changes):
    state, pack = begin(where)
    state = until(state, pack, lambda s: s.agenda[0].do == "action")
    return replace(state, **changes), pack


def on_top(state, *cards):
    rest = list(state.deck)
    for card in cards:
        rest.remove(card)
    return replace(state, deck=(*cards, *rest))


def with_story(state, **changes):
    return replace(state, story=replace(state.story, **changes))


def play(state, pack, *answers):
    told = []
    for each in answers:
        state, more = games.apply(state, each or games.pending(state).default, pack)
        told += more
    return state, told


SEEDS = pytest.mark.parametrize("seed", mostly_heavy(range(12), quick=4))


@pytest.mark.parametrize("where", mostly_heavy(BUNDLED))
@pytest.mark.parametrize(
    ("seed", "rules"), list(enumerate(["standard", "harsh", "one-evening", "gentle"]))
)
def test_random_play_keeps_the_protocols_promises(where, seed, rules):
    def reply(state, decision, luck):
        named = decision.id == "lore.name" and luck.random() < 0.8
        return f"Name {luck.randrange(12)}" if named else answer(state, decision, luck)

    state, pack = begin(where, seed, rules, paper=seed == 3)
    last = play_at_random(
        state, pack, seed, check=cards_are_conserved, hide=with_other_decks, answer=reply
    )
    assert last.ending


@SEEDS
def test_a_game_opens_with_five_prompts_that_begin_the_lore(seed):
    first = played(seed)[:12]
    naming = ["entry", "lore.name"]
    assert [each.id for each, _, _ in first] == [
        *naming * 2,
        "lore.condition",
        *naming * 3,
        "action",
    ]
    lore = first[-1][2].lore
    assert [(each.kind, each.part) for each in lore] == [
        ("place", "home"),
        ("person", "for"),
        ("other", "need"),
        ("other", "obstacle"),
        ("thing", "treasure"),
    ]


@SEEDS
def test_lore_rests_and_few_prompts_ask_for_it(seed):
    returns = {}
    for _, told, state in played(seed):
        if any(event.type == "dealt" for event in told) and not state.ending:
            for id in (id for role, id in state.asking.roles.items() if role not in WORLD_ROLES):
                if (
                    state.asking.table not in PLOT
                    or state.entities[id].part not in PART_OF.values()
                ):
                    returns.setdefault(id, [state.entities[id].turn]).append(state.turn)
    assert returns and all(b - a > 4 for turns in returns.values() for a, b in pairwise(turns))
    asked = [decision for decision, _, _ in played(seed)]
    assert sum(d.id == "lore.name" for d in asked) * 4 <= sum(d.prose for d in asked)
    after_discover = [b for a, b in pairwise(asked) if a.id == "entry" and "Discover" in a.title]
    assert after_discover and all(decision.id == "lore.name" for decision in after_discover)


@SEEDS
def test_acts_omens_and_beats_come_in_order(seed):
    assert [event.data["act"] for event, _ in events(seed, "act")] in ([], [2], [2, 3])
    pack = begin(seed=seed)[1]
    whens = {s.prompt.id: s.when for s in pack.storybook.storylets("omen")}
    omens = [e.data["prompt"] for e, _ in events(seed, "dealt") if e.data["table"] == "omen"]
    assert [whens[id] for id in omens] == ["1", "2", "3", "last"][: len(omens)]
    assert all(state.turn > 3 for _, state in events(seed, "omen"))
    beats = {}
    for event, state in events(seed, "arc.beat"):
        beats.setdefault((event.data["suit"], state.times_vacated(event.data["suit"])), []).append(
            event.data["beat"]
        )
    assert beats and all(told == list(range(1, len(told) + 1)) for told in beats.values())


@SEEDS
def test_a_trial_follows_each_spell_within_a_few_turns(seed):
    trials = [(state.turn, event.data["spells"]) for event, state in events(seed, "trial")]
    end = played(seed)[-1][2].turn
    for event, state in events(seed, "spell.completed"):
        offered = [turn for turn, spells in trials if event.data["spell"] in spells]
        assert end - state.turn < 6 or min(offered) - state.turn <= 5


def test_a_joker_in_the_first_turns_is_no_omen_and_the_odds_say_so():
    state, pack = at_action()
    assert odds.joker(state) == 0 and odds.of_drawing(state, NUMBERS[:10]) == Fraction(1, 4)
    after, told = play(on_top(state, JOKER), pack, "research")
    assert after.omens == 0 and len(after.hand) == 1 and "omen.passed" in [e.type for e in told]
    assert play(on_top(replace(state, turn=4), JOKER), pack, "research")[0].omens == 1


@pytest.mark.parametrize(("omens", "draws"), [(0, 1), (2, 3), (3, 1), (3, 3)])
def test_the_odds_of_a_draw_are_those_of_playing_it(omens, draws):
    state, pack = at_action(turn=9, omens=omens, coin=3)
    state = replace(state, deck=(*NUMBERS[:6], JOKER, JOKER), discard=NUMBERS[6:12])
    wanted, luck, hits, trials = {NUMBERS[0], NUMBERS[6], NUMBERS[7]}, random.Random(1), 0, 300
    for seed in range(trials):
        now = replace(state, deck=tuple(luck.sample(state.deck, 8)), seed=seed)
        now = play(now, pack, *(["research"] if draws == 1 else ["quest", "", "draw"]))[0]
        while now.agenda[0].do not in ("research.place", "quest.card"):
            now = play(now, pack, "")[0]
        hits += bool(wanted & set(now.hand))
    assert abs(hits / trials - odds.of_drawing(state, wanted, draws)) < 0.08


def test_the_last_omen_leaves_one_turn_with_a_free_quest_that_can_win():
    done = tuple(
        Spell(face, n, ("AH",), name="Rite", fate="complete")
        for n, face in enumerate(("JH", "QH"), 2)
    )
    state, pack = at_action(turn=20, omens=3, coin=0, finished=done, discard=("3S",))
    state = replace(state, spells=(Spell("KH", 1, ("10C",), ("word",)),))
    state = with_story(state, spells_noted=2)
    state = until(play(on_top(state, JOKER), pack, "consort")[0], pack, lambda s: s.turn == 21)
    state = play(state, pack, "wait")[0]
    assert state.ending is None and "last turn" in games.pending(state).note
    assert until(play(state, pack, "quest")[0], pack, lambda s: s.ending).ending == "win"
    lost = until(play(state, pack, "perform")[0], pack, lambda s: s.ending)
    assert (lost.ending, lost.turn, lost.omens) == ("omens", 21, 4)


@pytest.mark.parametrize("left", [(), ("2H",)])
@pytest.mark.parametrize("action", [("research",), ("perform",), ("quest", "", "draw")])
def test_a_game_whose_number_cards_run_out_comes_to_an_end(action, left):
    state, pack = at_action(turn=40, omens=3, coin=3, discard=())
    state = play(replace(state, deck=(JOKER, JOKER, *left)), pack, *action)[0]
    assert until(state, pack, lambda s: s.ending).ending == "omens"


def test_casting_pays_and_casting_again_has_a_price():
    done = tuple(
        Spell(face, n, ("AH",), name=face, fate="complete", nature="wards")
        for n, face in enumerate(("JH", "QD"), 2)
    )
    trial = """id = "t"\ntext = "Fire."\nact = 1\nnatures = ["wards"]
        choice = [{ coin = 3 }, { label = "Run", wounds = 1 }]"""
    state, pack = at_action(location(trial=trial), turn=9, finished=done, coin=0)
    state = with_story(state, spells_noted=2, spells_cast=(2,), due=(DueBeat("trial", 9),))
    state = play(on_top(state, "2S"), pack, "perform")[0]
    decision = games.pending(state)
    assert (decision.id, decision.default) == ("trial.spell", "QD")
    assert [option.id for option in decision.options] == ["QD", "JH", "none"]
    fresh, again, neither = (play(state, pack, each, "Words.")[0] for each in ("QD", "JH", "none"))
    assert (fresh.coin, fresh.corruption, again.coin, again.corruption) == (4, 0, 4, 1)
    assert neither.coin <= 1 and neither.story.spells_cast == (2,)


DEAR = """
id = "dear"
act = 1
suit = "spades"
card = "2S"
text = "Pay or bleed."
choice = [{ label = "Pay", coin = -2 }, { label = "Bleed", wounds = 1 }]
"""


def test_with_no_coin_one_can_still_pay_and_the_debt_is_collected():
    state, pack = at_action(location(research=DEAR), coin=0)
    state = play(on_top(state, "2S", "3H", "4H", "5H"), pack, "research", "refuse")[0]
    assert all(option.enabled for option in games.pending(state).options)
    state = play(state, pack, "1", "Words.")[0]
    seen = [(state.coin, state.story.debt)]
    for _ in range(3):
        state = until(play(state, pack, "perform")[0], pack, lambda s: s.agenda[0].do == "action")
        seen.append((state.coin, state.story.debt))
    assert seen == [(0, 2), (0, 1), (0, 0), (1, 0)]


def test_the_most_specific_prompt_is_dealt_and_a_veil_passes_it_over():
    plain = 'id = "plain"\nact = 1\ntext = "Plain."'
    folder = location(research=f'{plain}---{DEAR}themes = ["violence"]')
    state, _ = at_action(folder)
    dealt = {}
    for card, veils in (("2S", ()), ("2H", ()), ("2S", ("violence",))):
        veiled = LoadedPack(setting=state.story.setting, veils=veils)
        after = play(on_top(state, card), veiled, "research", "refuse")[0]
        dealt[card, veils] = after.asking.id.partition(":")[2]
    assert list(dealt.values()) == ["dear", "plain", "plain"]


def test_a_value_is_tested_at_two_corruption_and_can_be_given_up():
    state, pack = at_action(turn=5, corruption=2)
    state = play(on_top(state, "2S", "3S"), pack, "perform")[0]
    state = until(state, pack, lambda s: s.asking and s.asking.table == "value")
    suit, options = state.asking.suit, state.asking.consequences
    give_up = next(str(n) for n, each in enumerate(options, 1) if each.new_value)
    state, told = play(state, pack, give_up, "Words.", "Spite")
    assert state.wizard.values[suit] == "Spite" != state.story.first_values[suit]
    assert "value.changed" in [event.type for event in told]


def test_last_beats_empty_or_turn_slots_and_the_ending_reads_them_back():
    outcomes = []
    for seed in range(12):
        lines = [event.text for event, _ in events(seed, "read.back")]
        for event, state in events(seed, "arc.closed"):
            person = state.slots[event.data["suit"]]
            assert person is None or person.name != event.data["name"]
            assert f"{event.data['name']}: {event.data['outcome']}." in lines
            outcomes.append(any(p and p.name == event.data["name"] for p in state.slots.values()))
        titles = [decision.title for decision, _, state in played(seed) if state.ending]
        was_paid = any(
            event.data["kind"] == "treasure" for event, _ in events(seed, "working.paid")
        )
        assert "What you lived by" in titles
        assert ("What you could not bear to lose" in titles) != was_paid
    assert set(outcomes) == {True, False}


def test_a_stranger_may_be_someone_already_known():
    state, pack = at_action()
    state = vacated(state, "H")
    state = play(state, pack, "meet", "H")[0]
    assert [option.label for option in games.pending(state).options] == ["Someone new", "Name2"]
    assert play(state, pack, "Name2", "she/her", "")[0].slots["H"].name == "Name2"


@SEEDS
def test_one_evening_is_won_with_two_faces(seed):
    last = played(seed, "one-evening")[-1][2]
    most = max(sum(face[-1] == suit for face in last.goal) for suit in "HDCS")
    assert most <= 2 and (last.ending == "win") == (most == 2)


def test_passing_a_prompt_asks_no_name():
    state, pack = begin(location(research='id = "r"\ncard = "2S"\ntext = "Who?"\ngives = "person"'))
    state = until(state, pack, lambda s: s.agenda[0].do == "action")
    state = with_story(on_top(state, "2S"), namings=0)
    state = until(state, pack, lambda s: s.asking and s.asking.id == "ground:r")
    state = grimoire.pass_prompt(state, pack)[0]
    after = until(state, pack, lambda s: not (s.asking and s.asking.neutral))
    assert games.pending(after).id != "lore.name"


@pytest.mark.parametrize("seed", range(4))
def test_nobody_is_said_farewell_twice_or_as_gone_while_still_here(seed):
    states = [state for _, _, state in played(seed)]
    asked = {s.asking.id: s.asking.heading for s in states if s.asking and s.ending}
    farewells = {id: heading for id, heading in asked.items() if ":farewell" in id}
    here = {f"Farewell · {person.name}" for person in states[-1].slots.values() if person}
    assert farewells and len(set(farewells.values())) == len(farewells)
    when = {each.prompt.id: each.when for each in begin()[1].storybook.storylets("farewell")}
    assert all((when[id] in SIDES) == (heading in here) for id, heading in farewells.items())


@pytest.mark.parametrize(("rules", "turns"), [("standard", 12), ("one-evening", 8)])
@pytest.mark.parametrize("seed", range(1, 5))
def test_the_first_act_is_short_and_the_winning_spell_is_made_in_a_later_one(rules, turns, seed):
    states = [state for _, _, state in moves(*begin(seed=seed, rules=rules))]
    choosing = [state for state in states if state.agenda and state.agenda[0].do == "action"]
    assert all(state.story.act > 1 for state in choosing if state.turn > turns)
    for before, state in pairwise(choosing):
        if state.turn > before.turn and any(s.cards and state.would_win(s) for s in state.spells):
            assert state.story.act >= min(before.story.act + 1, 3)


def test_a_brief_quest_shows_only_the_stops_that_it_makes():
    state, pack = begin(rules="one-evening")
    seen = []
    while len(seen) < 2:
        decision = games.pending(state)
        view = games.view(state)
        if decision.id == "entry" and view.stops and len(view.spell.cards) > 1:
            seen.append((view.present_stop + 1, len(view.stops)))
        begun = decision.id == "action" and any(spell.cards for spell in state.spells)
        usual = "Words." if decision.prose else decision.default
        state, _ = games.apply(state, "quest" if begun and state.coin else usual, pack)
    assert seen == [(1, 2), (2, 2)]
