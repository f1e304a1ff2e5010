"""A price is stated as it will be paid."""

from dataclasses import replace

import pytest

from companion.rules import games
from companion.rules.grimoire.prompts.costs import cost_of
from companion.rules.packs.consequence import Consequence
from tests.story import telling


@pytest.mark.parametrize(
    ("wounds", "corruption", "told"),
    [
        (1, 1, ("−1 Wound", "−1 Corruption")),
        (0, 1, ("−1 Wound (you have none)", "−1 Corruption")),
        (1, 0, ("−1 Wound", "−1 Corruption (you have none)")),
    ],
)
def test_relief_from_what_you_do_not_have_says_so(wounds, corruption, told):
    state, pack = telling.begin(seed=1)
    state = telling.until(state, pack, lambda now: games.pending(now).id == "entry")
    state = replace(state, wounds=wounds, corruption=corruption)
    assert cost_of(state, state.asking, Consequence(wounds=-1, corruption=-1)).effects == told
