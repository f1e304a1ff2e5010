"""`grimoire simulate`: its figures, and that it plays the real game."""

from collections import Counter
from dataclasses import replace

import pytest

from companion.content.packs.pack_loader import LoadedPack
from companion.content.packs.rulesets import load_ruleset
from companion.tools.simulator import PLAYERS, Simulation, Tally, UnreadPack, wilson
from tests.support import grimoire, grimoire_apart


def simulate(*options, games=20, seed=1):
    return grimoire("simulate", "--json", "--games", games, "--seed", seed, *options).json


@pytest.mark.parametrize("player", PLAYERS)
def test_the_figures_agree_with_each_other(player):
    figures = simulate("--player", player, "--rules", "harsh")
    assert figures["games"] == sum(figures["endings"].values()) == 20
    assert figures["win_rate"] == figures["endings"]["win"] / 20
    assert figures["win_interval"][0] <= figures["win_rate"] <= figures["win_interval"][1]
    assert sum(figures["mean_actions"].values()) == pytest.approx(figures["mean_turns"])
    assert figures["endings"]["retired"] == figures["endings"]["duel"] == 0


@pytest.mark.heavy
def test_a_seed_gives_the_same_figures_with_any_number_of_workers():
    options = ("--player", "random", "--rules", "harsh")
    apart = grimoire_apart(
        "simulate", "--json", "--games", 90, "--seed", 1, "--workers", 2, *options
    )
    assert apart.json == simulate("--workers", 1, *options, games=90)


def test_an_unseeded_run_can_be_repeated_and_another_seed_differs():
    figures = grimoire("simulate", "--json", "--games", 5).json
    assert simulate(games=5, seed=figures["seed"]) == figures
    assert simulate(games=5, seed=1)["mean_actions"] != simulate(games=5, seed=2)["mean_actions"]


@pytest.mark.parametrize("player", PLAYERS)
def test_a_game_with_its_prompts_filled_in_and_its_book_open_comes_out_the_same(player):
    def mechanics(pack, number):
        state, actions = Simulation(load_ruleset("standard"), pack, player, 1).game(number)
        spells = [(s.face, s.cards, s.fate) for s in state.spells + state.finished]
        wordless = replace(state, spells=(), finished=(), notes=(), asking=None, sketch=None)
        return wordless, spells, actions

    full, unread = LoadedPack(book="blake"), UnreadPack()
    for number in range(3):
        assert mechanics(full, number) == mechanics(unread, number)


def test_the_players_pack_is_played(tmp_path):
    (tmp_path / "omen.toml").write_text(
        'replace = true\n[[prompt]]\nid = "doom"\ntext = "Why?"\neffect = { wounds = 9 }'
    )
    assert simulate("--pack", tmp_path)["endings"]["wounds"] >= 15 > simulate()["endings"]["wounds"]


@pytest.mark.parametrize("player", PLAYERS)
@pytest.mark.parametrize(
    "numbers",
    [
        "coin = 0\nwound_limit = 1\ncorruption_limit = 1\nlast_omen = 1\nopen_spells = 1",
        "coin = 99\nwound_limit = 99\ncorruption_limit = 99\nlast_omen = 20",
        "wound_limit = 2\ncorruption_limit = 2\nlast_omen = 30\nopen_spells = 1",
    ],
)
def test_every_game_ends_at_the_edges_of_the_house_numbers(tmp_path, player, numbers):
    (tmp_path / "edge.toml").write_text(numbers)
    figures = simulate("--rules", "edge.toml", "--player", player, games=3)
    assert (figures["rules"], sum(figures["endings"].values())) == ("edge", 3)


def test_the_report_for_people_and_that_nothing_is_saved(journals):
    figures, report = simulate(games=5), grimoire("simulate", "--games", 5, "--seed", 1).out
    assert f"Wins    {figures['win_rate']:.1%} (95% interval" in report
    assert f"Turns   {figures['mean_turns']:.1f}" in report
    assert not journals.exists()


@pytest.mark.parametrize("wrong", [("--games", 0), ("--player", "wise"), ("--workers", 0)])
def test_wrong_usage(wrong):
    assert grimoire("simulate", *wrong).code == 2


def test_the_interval_is_wilsons():
    assert wilson(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson(0, 10) == (0, pytest.approx(0.2775, abs=1e-4))
    assert wilson(10, 10) == (pytest.approx(0.7225, abs=1e-4), 1)


def test_lengths():
    figures = Tally(Counter(omens=10), Counter({14: 1, 15: 4, 30: 4, 46: 1})).figures()
    assert (figures["mean_turns"], figures["early_rate"]) == (24, 0.1)
    assert figures["turn_percentiles"] == {"10": 14, "50": 15, "90": 30}
