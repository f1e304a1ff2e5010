"""A location's brunch and duel: who takes part, and when one is called off."""

import pytest

from tests.story.telling import opened
from tests.story.watching import condition
from tests.support import Player, pages


def test_only_those_who_are_here_come_to_brunch_or_fight():
    player = opened()
    slots = player.play("action")[-1]["table"]["slots"]
    shown = player.send(
        condition(slots["C"]["name"], "held"), condition(slots["H"]["name"], "away")
    )
    foes = player.send("duel")["decision"]["options"]
    assert [each["id"] for each in foes] == ["S", "back"] and shown["error"] is None
    seats = player.send("back", "bluff", "short")["table"]["interlude"]["seats"]
    assert [each["name"] for each in seats[1:]] == [slots["D"]["name"], slots["S"]["name"]]


def offered(shown):
    return [each["id"] for each in shown["decision"]["options"] if each["enabled"]]


def test_a_brunch_with_one_who_is_not_here_is_called_off_at_no_cost(journals):
    player = opened()
    before = player.play("action")[-1]["table"]
    player.send("bluff", "stake")
    shown = player.send(condition(before["slots"]["D"]["name"], "held"))
    assert shown["decision"]["id"] == "action" and shown["table"]["interlude"] is None
    assert shown["table"]["coin"] == before["coin"] and "bluff" in offered(shown)
    assert player.send({"undo": True})["table"]["interlude"]["kind"] == "bluff"


@pytest.mark.parametrize("answers", range(7))
def test_a_duel_with_one_who_is_not_here_is_called_off_at_any_point(answers):
    player = opened()
    slots = player.play("action")[-1]["table"]["slots"]
    shown = player.send("duel", "C")
    for _ in range(answers):
        shown = player.send(shown["decision"]["default"])
    shown = player.send(condition(slots["C"]["name"], "dead"))
    assert shown["decision"]["id"] == "action" and shown["table"]["interlude"] is None
    assert shown["table"]["wounds"] == 0


def test_a_duel_goes_on_if_the_one_who_is_gone_has_no_part_in_it():
    player = opened()
    slots = player.play("action")[-1]["table"]["slots"]
    player.send("duel", "C", "usual", "H")
    assert player.send(condition(slots["S"]["name"], "dead"))["table"]["interlude"]
    assert player.send(condition(slots["H"]["name"], "dead"))["table"]["interlude"] is None


def test_no_foe_is_asked_for_when_the_last_has_gone():
    player = opened()
    slots = player.play("action")[-1]["table"]["slots"]
    assert offered(player.send("duel", condition(slots["C"]["name"], "away"))) == ["S", "back"]
    assert player.send(condition(slots["S"]["name"], "dead"))["decision"]["id"] == "action"


def test_brunch_is_in_the_locations_own_words(journals):
    player = opened()
    player.play("action")
    player.send("bluff", "full")
    lines = player.play("action")
    told = pages(journals) + repr(lines)
    assert "Brunch at " in told and "Greasy" not in told and "Wizard Tower" not in told


@pytest.mark.parametrize("seed", range(3))
def test_a_brunch_of_a_few_rounds_is_broken_up_after_four(seed):
    player = Player.begin("--location", "farness", "--rules", "one-evening", seed=seed)
    player.play("action")
    lines = [player.send("bluff", "few"), *player.play("action")]
    events = [event for line in lines for event in line["events"]]
    assert sum(event["type"] == "bluff.scored" for event in events) == 4
    assert [e["ending"] for e in events if e["type"] == "bluff.ended"] == ["interrupted"]
