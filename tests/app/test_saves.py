"""Stored states: upgrading them, and refusing what cannot be read or stored."""

import json
from dataclasses import dataclass, replace

import pytest

from companion import GamePlan, Library, UserError
from companion.app.saves import migrations
from companion.app.saves.states import dump_state, load_state
from tests.support import Player, grimoire


@dataclass(frozen=True)
class Holder:
    value: object


def rewrite(journals, old, new):
    (log,) = journals.glob("games/*/*.jsonl")
    assert old in log.read_text(encoding="utf-8")
    log.write_text(log.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    return log


@pytest.mark.parametrize("step", ["nonsense", "shuffle"])
@pytest.mark.parametrize("command", ["status", "check", "export"])
def test_a_step_that_cannot_be_taken_gets_a_sentence(journals, command, step):
    Player.begin()
    rewrite(journals, '"do":"action"', f'"do":"{step}"')
    result = grimoire(command)
    assert result.code == 1 and f"a step, “{step}”, that" in result.err + result.out


def test_an_unknown_beat_of_a_duel_gets_a_sentence(journals):
    Player("--seed", 1, command="duel").send()
    rewrite(journals, '"do":"round"', '"do":"nonsense"')
    assert "a step, “nonsense”," in grimoire("duel", "--json").err


def test_a_state_from_a_later_version_is_listed_and_not_opened(journals):
    Player.begin()
    rewrite(journals, '"kind":"grimoire"', '"kind":"grimoire","version":2')
    assert len(grimoire("games", "--json").json) == 1
    assert "update the companion" in grimoire("status").err


def test_migrations_run_in_order_and_the_draft_is_still_there(journals, monkeypatch):
    player = Player.begin()
    player.play(until="entry")
    log = rewrite(journals, '"omens":', '"jokers":')
    monkeypatch.setattr(migrations, "MIGRATIONS", [renaming("jokers", "portents")])
    with pytest.raises(UserError):
        Library().open()
    migrations.MIGRATIONS.append(renaming("portents", "omens"))
    Library().open().drafts.keep("Half written")
    assert player.send()["decision"]["draft"] == "Half written"
    assert player.send("All written.")["error"] is None
    states = [line["state"] for line in map(json.loads, log.open("rb")) if "state" in line]
    assert "version" not in states[0] and states[-1]["version"] == 3


def renaming(old, new):
    return lambda state: {new if key == old else key: value for key, value in state.items()}


def test_a_float_is_stored_as_itself():
    assert dump_state(Holder(0.25)) == {"value": 0.25}


@pytest.mark.parametrize("value", [{1}, [1], b"x", float("nan"), {1: 2}, object()])
def test_a_value_that_cannot_be_stored_is_an_error(value):
    with pytest.raises(TypeError):
        dump_state(Holder(value))


def test_an_added_field_is_stored_only_when_it_is_used():
    state = Library().new_game(GamePlan(1)).begin().state
    assert "heal_cost" not in dump_state(state)["rules"]
    dearer = replace(state, rules=replace(state.rules, heal_cost=3))
    assert load_state(dump_state(dearer)) == dearer != state
