"""Stored states: upgrading them, and refusing what cannot be read or stored."""

import json
from dataclasses import dataclass, replace

import pytest

from companion import GamePlan, Library, UserError
from companion.app.saves import migrations
from companion.app.saves.states import dump_state, load_state
from companion.journal.folder import Folder
from companion.journal.logs.log_lines import encode
from companion.journal.logs.stored_state import StoredState, compact
from tests.support import Player, grimoire


@dataclass(frozen=True)
class Holder:
    value: object


def rewrite(journals, old, new):
    """Leave a log of one line, which holds the game's last state with a change."""
    (log,) = journals.glob("games/*/*.jsonl")
    folder = Folder(journals)
    head = folder.open(folder.latest()).head
    text = compact(head.state).decode()
    assert old in text
    stored = StoredState(text.replace(old, new).encode())
    log.write_bytes(encode(replace(head, parent=None, stored=stored)))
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
    rewrite(journals, '"version":2', '"version":3')
    assert len(grimoire("games", "--json").json) == 1
    assert "update the companion" in grimoire("status").err


def test_migrations_run_in_order_and_the_draft_is_still_there(journals, monkeypatch):
    player = Player.begin()
    player.play(until="entry")
    log = rewrite(journals, '"shuffles":', '"riffles":')
    monkeypatch.setattr(
        migrations, "MIGRATIONS", [*migrations.MIGRATIONS, renaming("riffles", "cuts")]
    )
    with pytest.raises(UserError):
        Library().open()
    migrations.MIGRATIONS.append(renaming("cuts", "shuffles"))
    Library().open().drafts.keep("Half written")
    assert player.send()["decision"]["draft"] == "Half written"
    assert player.send("All written.")["error"] is None
    states = [line["state"] for line in map(json.loads, log.open("rb")) if "state" in line]
    assert [state["version"] for state in states] == [2, 4]


def renaming(old, new):
    return lambda state: {new if key == old else key: value for key, value in state.items()}


def test_a_float_is_stored_as_itself():
    assert dump_state(Holder(0.25)) == {"value": 0.25, "version": 2}


@pytest.mark.parametrize("value", [{1}, [1], b"x", float("nan"), {1: 2}, object()])
def test_a_value_that_cannot_be_stored_is_an_error(value):
    with pytest.raises(TypeError):
        dump_state(Holder(value))


def test_only_an_empty_default_is_left_out():
    """So a default that is changed later changes no stored game."""
    state = Library().new_game(GamePlan(1)).begin().state
    stored = dump_state(state)
    assert "wounds" not in stored and stored["rules"]["heal_cost"] == 1
    free = replace(state, rules=replace(state.rules, heal_cost=0))
    assert load_state(dump_state(free)) == free != state
