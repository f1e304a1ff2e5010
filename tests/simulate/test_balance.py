"""The table in docs/reference/balance.md is what the simulator gives, and meets its own targets."""

import re
from pathlib import Path

import pytest

from tests.story.telling import BUNDLED
from tests.support import grimoire

PAGE = Path(__file__).parents[2] / "docs" / "reference" / "balance.md"
TARGETS = {  # casual wins, careful wins, casual mean turns
    "standard": ((0.30, 0.50), (0.75, 1), (35, 60)),
    "gentle": ((0.55, 1), (0.95, 1), (35, 60)),
    "long-study": ((0.35, 0.55), (0.60, 0.80), (40, 65)),
    "harsh": ((0.10, 0.25), (0.30, 0.50), (30, 55)),
}


def simulate(rules, player, games):
    options = ("--rules", rules, "--player", player, "--games", games, "--seed", 1)
    return grimoire("simulate", "--json", *options).json


@pytest.mark.heavy
def test_care_is_rewarded():
    random, casual, careful = (
        simulate("standard", player, 40)["win_rate"] for player in ("random", "casual", "careful")
    )
    assert random < 0.1 < casual < 0.6 < careful


@pytest.mark.heavy
@pytest.mark.parametrize("rules", TARGETS)
def test_the_table(rules):
    casual, careful = (simulate(rules, player, 2000) for player in ("casual", "careful"))
    measured = (casual["win_rate"], careful["win_rate"], casual["mean_turns"])
    for figure, (least, most) in zip(measured, TARGETS[rules], strict=True):
        assert least <= figure <= most
    assert rules != "standard" or casual["early_rate"] < 0.05
    row = re.search(rf"^\| `{rules}` .*", PAGE.read_text(encoding="utf-8"), re.MULTILINE)[0]
    printed = re.findall(r"\d+\.\d%?", row)
    assert printed[:3] == [f"{measured[0]:.1%}", f"{measured[1]:.1%}", f"{measured[2]:.1f}"]


@pytest.mark.heavy
@pytest.mark.parametrize("where", BUNDLED)
def test_a_location_meets_its_aims(where):
    options = ("simulate", "--json", "--location", where, "--games", 300, "--seed", 1)
    casual, careful = grimoire(*options).json, grimoire(*options, "--player", "careful").json
    story = casual["story"]
    assert 0.5 <= casual["win_rate"] <= 0.7 and casual["grind_rate"] <= 0.22
    assert story["remembering_rate"] >= 0.35 and story["median_longest_silence"] <= 6
    assert story["trial_rate"] >= 0.8 and story["median_arcs_closed"] >= 2
    assert story["median_prompts"] <= 90 and story["local_rate"] >= 0.5
    assert story["naming_rate"] <= 0.25
    assert story["median_longest_part_silence"] <= 6 and story["telling_trial_rate"] >= 0.5
    assert story["median_last_act"] <= 8 and story["longest_usual_last_act"] <= 12
    assert story["bookkeeping_rate"] <= 0.6 and story["working_failure_rate"] >= 0.2
    assert 0.75 <= careful["win_rate"] <= 0.9 and careful["mean_spells"] >= 5
