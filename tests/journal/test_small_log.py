"""The log stores most states as patches: it stays small, and a damaged line costs only itself."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion import GamePlan, Library
from companion.app.saves.states import dump_state
from companion.journal.folder import Folder
from companion.journal.logs.state_patch import difference, patched, without_overwritten
from tests.journal.table import the_log
from tests.support import mostly_heavy

leaves = st.none() | st.integers(2, 4) | st.sampled_from(["", "a", "b"])
values = st.recursive(
    leaves,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=12,
)


@settings(max_examples=400)
@given(values, values, values)
def test_patches_give_back_each_value_and_change_none(first, second, third):
    before = json.dumps([first, second, third])
    one, two = difference(first, second), difference(second, third)
    assert patched(first, one) == second
    assert patched(first, without_overwritten(one, two) + two) == third
    assert json.dumps([first, second, third]) == before


def played(moves, lore=0):
    """A located game of defaults with some undoing, and the state after each of its moves."""
    session = Library().new_game(GamePlan(seed=1, location="farness", rules="gentle")).begin()
    session.write("Hello. " + " ".join(f"I met [[Gull {number}]]." for number in range(lore)))
    luck, states = random.Random(1), {session.head: dump_state(session.state)}
    while len(states) < moves and session.decision:
        if session.begun and luck.random() < 0.05:
            session.undo()
        else:
            session.answer("Wind." if session.decision.prose else session.decision.default)
        states[session.head] = dump_state(session.state)
    return session, states


@pytest.mark.parametrize("lore", mostly_heavy([10, 490]))
def test_a_move_adds_little_however_much_lore_there_is(lore):
    session, _ = played(4, lore)
    size, moves = the_log().stat().st_size, 0
    while moves < 200 and session.decision:
        named = session.decision.id == "lore.name"
        session.answer(
            "" if named else "Wind." if session.decision.prose else session.decision.default
        )
        moves += 1
    assert len(session.table.lore) >= lore and moves > 100
    assert (the_log().stat().st_size - size) / moves < 1500


@pytest.mark.parametrize("harm", ["cut", "changed", "deleted"])
def test_any_one_damaged_line_costs_no_other_move(journals, harm):
    session, states = played(70)
    rows = the_log().read_bytes().splitlines(keepends=True)
    assert 3 < sum(b'"state":' in row for row in rows) + 1 < 10
    for at, row in enumerate(rows):
        if not (lost := json.loads(row).get("id")):
            continue
        start = row.rindex(b',"sum"') - 2
        harmed = {
            "cut": row[: len(row) // 2] + b"\n",
            "changed": row[:start] + row[start:].replace(b'"sum":"', b'"sum":"0', 1),
            "deleted": b"",
        }[harm]
        the_log().write_bytes(b"".join([*rows[:at], harmed, *rows[at + 1 :]]))
        moves = Folder(journals).log(session.id).moves
        assert {id: move.state for id, move in moves.items()} == {
            id: state for id, state in states.items() if id != lost
        }
        last = list(moves)[-1]
        assert Folder(journals).games()[0].state == states[last]


def test_a_patch_that_was_altered_is_damage_and_no_other_game():
    session, _ = played(30)
    rows = the_log().read_bytes().splitlines(keepends=True)
    at = next(at for at, row in enumerate(rows) if b'[["turn"],2]' in row)
    rows[at] = rows[at].replace(b'[["turn"],2]', b'[["turn"],7]')
    the_log().write_bytes(b"".join(rows))
    reopened = Library().open()
    assert reopened.state == session.state
    assert f"Line {at + 1} of" in reopened.notices()[0]


def test_a_log_that_a_tool_has_spaced_out_is_whole():
    session, _ = played(12)
    rows = (json.dumps(json.loads(row)) for row in the_log().read_bytes().splitlines())
    the_log().write_text("".join(f"{row}\r\n" for row in rows), encoding="utf-8", newline="")
    reopened = Library().open()
    assert (reopened.state, reopened.notices()) == (session.state, [])


def test_with_two_moves_in_a_row_damaged_the_game_opens_before_them_and_keeps_its_prose():
    session, states = played(20)
    written = [entry.prose for entry in session.entries()]
    rows, ids = the_log().read_bytes().splitlines(keepends=True), list(states)
    harmed = (b"?\n" if json.loads(row).get("id") in ids[14:16] else row for row in rows)
    the_log().write_bytes(b"".join(harmed))
    reopened = Library().open()
    assert reopened.head == ids[13] and "is damaged" in reopened.notices()[0]
    assert [entry.prose for entry in reopened.entries()] == written
    reopened.answer("Wind." if reopened.decision.prose else reopened.decision.default)
    assert Library().open().state == reopened.state


def test_a_draft_comes_back_when_its_move_is_undone_and_made_again():
    session, _ = played(1)
    session.answer("I live by the sea.")
    session.answer("")
    session.drafts.keep("Half of why")
    session.undo()
    session.undo()
    session.answer("I live by the sea.")
    session.answer("")
    assert session.snapshot().draft == "Half of why"


def test_drafts_come_back_when_a_log_that_was_rolled_back_is_played_again():
    session, _ = played(1)
    older = the_log().read_bytes()
    for answer in ("I live by the sea.", "", "It matters.", ""):
        session.answer(answer)
    session.drafts.keep("Half of what")
    the_log().write_bytes(older)
    session, offered = Library().open(), []
    for _ in range(2):
        offered.append(session.snapshot().draft)
        session.answer(offered[-1])
        session.answer("")
    assert [*offered, session.snapshot().draft] == [
        "I live by the sea.",
        "It matters.",
        "Half of what",
    ]


def test_no_draft_takes_the_place_of_another_when_it_follows_the_game():
    first, _ = played(1)
    first.drafts.keep("The gulls were early.")
    second = Library().open()
    second.amend("name", "Ash")
    first.drafts.keep("Quite another thought about the tide.")
    second.undo()
    kept = {draft.text() for draft in second.journal.unsaved_drafts()}
    assert kept == {"The gulls were early.", "Quite another thought about the tide."}
