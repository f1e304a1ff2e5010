"""What release 1.1 stored, with lore and drawings, against this version. `freeze.py` made it."""

import json

import pytest

from companion import Library
from companion.app.saves.states import load_state
from companion.base import paths
from companion.glyph import drawing_files
from tests.formats.freeze import DRAFT, DRAWINGS, LINE, SECRET, SETTINGS, what_is_kept
from tests.formats.saves import differences, goes_on, saves, thaw
from tests.support import grimoire, mostly_heavy


@pytest.mark.parametrize("name", saves("2"))
def test_a_save_opens_whole_and_goes_on(name, tmp_path, monkeypatch):
    was = thaw("2", name, tmp_path, monkeypatch)
    assert list(differences(was, what_is_kept())) == []
    assert list(differences(grimoire("status", "--json").json, was["table"])) == []
    assert list(differences(grimoire("settings", "--json").json, SETTINGS)) == []
    for number, drawing in was["drawings"].items():
        assert drawing_files.load(drawing, Library().open().journals) == DRAWINGS[int(number) % 2]
    if was["decision"]:
        goes_on(was)


@pytest.mark.heavy
def test_a_game_with_lore_and_drawings_plays_to_its_end_and_is_a_book(tmp_path, monkeypatch):
    was = thaw("2", "trial.spell", tmp_path, monkeypatch)
    assert was["drawings"] and len(was["table"]["lore"]) > 2
    assert any(SECRET in prose for *_, prose, _ in was["entries"])
    assert goes_on(was).play()[-1]["decision"] is None
    assert grimoire("export", "-o", tmp_path / "book.md").code == 0
    book = (tmp_path / "book.md").read_text(encoding="utf-8")
    assert "Old Pell said no." in book and SECRET not in book


def test_a_game_with_old_and_new_logs_from_two_machines_plays_on(tmp_path, monkeypatch):
    was = thaw("2", "trial.spell", tmp_path, monkeypatch)
    (old,) = Library().path.glob("games/*/*.jsonl")
    released, machine = old.read_bytes(), paths.data_dir() / "machine"
    names = [b"0123abcd\n", machine.read_bytes()]
    for turn in range(4):
        machine.write_bytes(names[turn % 2])
        session = Library().open(was["game"])
        for _ in range(5):
            session.answer("Words." if session.decision.prose else session.decision.default)
        assert Library().open().state == session.state
    assert old.read_bytes().startswith(released) and len(old.read_bytes()) > len(released)
    assert len(list(old.parent.glob("*.jsonl"))) == 2
    assert {each["kind"] for each in json.loads(grimoire("check", "--json").out)["findings"]} <= {
        "draft"
    }


@pytest.mark.parametrize("name", mostly_heavy(saves("2"), quick=4))
def test_undo_goes_back_into_the_old_log(name, tmp_path, monkeypatch):
    was = thaw("2", name, tmp_path, monkeypatch)
    session = Library().open(was["game"])
    before = session.state
    session.amend("name", "Someone Else")
    session.undo()
    assert Library().open().state == before
    assert not was["decision"] or session.journal.draft() == DRAFT


def test_no_new_move_rests_on_an_old_line(tmp_path, monkeypatch):
    """The sum of a line of format 1 may be wrong, and the line is still taken."""
    was = thaw("2", "action", tmp_path, monkeypatch)
    session = Library().open(was["game"])
    for _ in range(5):
        session.answer("Words." if session.decision.prose else session.decision.default)
    (log,) = Library().path.glob("games/*/*.jsonl")
    rows = log.read_bytes().splitlines(keepends=True)
    harmed = (row.replace(b'"deck"', b'"decj"') if b'"v":1' in row else row for row in rows)
    log.write_bytes(b"".join(harmed))
    assert Library().open().state == session.state


def test_a_released_draft_comes_back_when_its_move_is_undone_and_made_again(tmp_path, monkeypatch):
    was = thaw("2", "lore.name", tmp_path, monkeypatch)
    session = Library().open(was["game"])
    session.undo()
    session.answer("Other words.")
    assert (session.journal.draft(), session.journal.line_draft()) == (DRAFT, LINE)


def test_one_who_took_a_slot_and_was_then_renamed_is_one_person(tmp_path, monkeypatch):
    was = thaw("2", "action", tmp_path, monkeypatch)
    old = Library().open(was["game"]).journal.head.state
    quorvan = {"name": "Quorvan", "pronouns": "he/him", "fragment": "We met."}
    renamed = {"name": "Brastow", "aliases": ["Quorvan"], "kind": "person", "number": 99}
    state = load_state(
        old
        | {
            "departed": [*old["departed"], old["slots"]["S"]],
            "vacated": [*old["vacated"], "S"],
            "slots": old["slots"] | {"S": quorvan},
            "lore": [*old["lore"], old["lore"][0] | renamed],
        }
    )
    assert (state.slots["S"].id, state.slots["S"].name) == ("99", "Brastow")
