"""An arc says what will really happen, and assumes nothing that the player may have written."""

import tomllib

import pytest

from companion.base.paths import bundled
from companion.rules.grimoire.cast import slots
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.prompts.costs import cost_of
from companion.rules.grimoire.state import Asking
from companion.rules.grimoire.story import arcs
from companion.rules.packs.consequence import Consequence
from tests.story.telling import begin


@pytest.mark.parametrize("has_room", [True, False])
@pytest.mark.parametrize(("suit", "across", "side"), [("C", "H", "friend"), ("H", "C", "foe")])
def test_a_change_of_sides_is_promised_only_if_there_is_room(suit, across, side, has_room):
    state, pack = begin()
    state = slots.vacated(state, across) if has_room else state
    person, turning = state.slots[suit], Consequence(closes="thought again", turns=True)
    price = str(cost_of(state, Asking("p", "arcs", "", "", suit=suit), turning))
    arcs.close(move := Move(state, pack), suit, turning)
    stays = any(each and each.id == person.id for each in move.state.slots.values())
    assert stays == has_room == ("a change of sides" in price)
    assert (f"would become your {side}, but you have two, and so you part" in price) != has_room


def test_the_apology_stands_after_a_peace_made_in_prose():
    beats = tomllib.loads((bundled("prompts") / "story" / "arcs.toml").read_text("utf-8"))["prompt"]
    later = " ".join(x["text"] for x in beats if x["arc"] == "foe-apology" and x["when"] != "1")
    assert later and not any(
        words in later for words in ("still", "cannot forgive", "would not take")
    )
