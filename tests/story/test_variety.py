"""Games played one after another are dealt new prompts, of more than one form."""

from dataclasses import replace
from statistics import mean
from xml.etree import ElementTree

import pytest

from companion import Library
from companion.app.story import worlds
from companion.app.story.world_maker import WorldMaker
from companion.content.packs import location_files
from companion.content.packs.pack_loader import LoadedPack
from companion.content.packs.rulesets import load_ruleset
from companion.rules.grimoire import game as grimoire
from companion.rules.grimoire.cast.slots import with_cast
from companion.rules.grimoire.cast.wizard_sheet import roll_sheet
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story.setup import located
from companion.rules.packs.storylet import VOICES
from tests.story.telling import BUNDLED, moves

SEEDS = range(3)


def dealt(where, seed, goal=0, familiar=()):
    """The text of each prompt of a game of defaults, as written on, beside its id."""
    location = location_files.read(location_files.find(where))
    pack = LoadedPack(setting=location.setting, familiar=familiar)
    sheet = roll_sheet(pack.quick_start, seed)
    wizard = replace(sheet.wizard, goal=location.goals[goal].text)
    state = with_cast(State(load_ruleset("standard"), wizard, seed), sheet.slots)
    state, prompts = grimoire.begin(located(state, location.setting), pack)[0], []
    for decision, _, after in moves(state, pack):
        if decision.id == "entry":
            prompts.append((state.asking.id, decision.prompt))
        state = after
    return prompts


def repeated(prompts, earlier):
    return mean(id in earlier for id, _ in prompts)


@pytest.mark.heavy
@pytest.mark.parametrize("where", BUNDLED)
def test_a_second_game_with_another_goal_repeats_at_most_a_third(where):
    shares, prompts = [], []
    for seed in SEEDS:
        first = dealt(where, seed, seed % 3)
        seen = dict(first)
        shares.append(repeated(dealt(where, seed + 100, (seed + 1) % 3, seen), seen))
        prompts += first
    assert mean(shares) <= 1 / 3
    assert mean(id.startswith(f"{where}:") for id, _ in prompts) >= 0.5
    assert mean(not text.endswith("?") for _, text in prompts) >= 0.3


@pytest.mark.heavy
@pytest.mark.parametrize("last", range(len(BUNDLED)))
def test_the_fourth_location_played_repeats_at_most_a_quarter(last):
    *earlier, fourth = BUNDLED[last + 1 :] + BUNDLED[: last + 1]
    seen = {}
    for where in earlier:
        seen |= dict(dealt(where, last, familiar=seen))
    assert len(earlier) == 3 and repeated(dealt(fourth, last, familiar=seen), seen) <= 1 / 4


def last_of(games, where, seed):
    """The share of its prompts that the last of so many games in one location repeats."""
    seen, share = {}, 0
    for game in range(games):
        prompts = dealt(where, seed * 100 + game, (seed + game) % 3, seen)
        share, seen = repeated(prompts, seen), seen | dict(prompts)
    return share


@pytest.mark.heavy
@pytest.mark.parametrize("where", BUNDLED)
def test_a_fourth_game_in_one_location_repeats_at_most_a_quarter(where):
    assert mean(last_of(4, where, seed) for seed in SEEDS) <= 1 / 4


@pytest.mark.heavy
@pytest.mark.parametrize("voice", VOICES)
def test_a_second_game_in_a_world_of_your_own_repeats_at_most_a_tenth(voice):
    world = worlds.keep(WorldMaker(1, {"voice": voice})).id
    assert mean(last_of(2, world, seed) for seed in SEEDS) <= 1 / 10


def test_each_location_has_an_emblem_of_its_own(journals):
    locations = Library(journals).locations()
    assert len({each.device for each in locations} - {""}) == len(BUNDLED)
    for each in locations:
        assert ElementTree.fromstring(each.emblem())[0].text == f"The emblem of {each.name}"
