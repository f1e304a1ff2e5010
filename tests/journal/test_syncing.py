"""Two terminals, two machines, and logs that have come to harm, through the real commands."""

import json
import shutil

import pytest

from companion.ui import terminal
from tests.journal.table import (
    FIRST,
    SECOND,
    THIRD,
    a_game,
    book,
    entries,
    files,
    findings,
    kinds,
    meanwhile,
    on_another_machine,
    proses,
    the_log,
    the_page,
    write,
)
from tests.support import Player, grimoire, grimoire_apart


def test_of_two_terminals_the_later_move_is_refused_and_both_texts_are_kept():
    player = a_game()

    def other_terminal():
        grimoire_apart("play", "--json", input=json.dumps({"answer": FIRST}))

    (shown,) = meanwhile(player, other_terminal, SECOND)
    assert "another terminal" in shown["error"] and "draft" in shown["error"]
    assert shown["head"] == player.send()["head"]
    assert proses() == [FIRST]
    assert [(each["kind"], each["text"]) for each in findings()] == [("draft", SECOND)]

    assert SECOND in grimoire("recover").out
    assert proses() == [FIRST, SECOND]
    assert entries()[-1].prompt == entries()[-2].prompt
    assert kinds() == []


def test_the_visible_files_are_enough_on_a_new_machine(tmp_path):
    player = a_game(FIRST, SECOND)
    assert any(spell["cards"] for spell in player.last["table"]["spells"])
    with on_another_machine(tmp_path / "laptop"):
        assert proses() == [FIRST, SECOND]
        there = write(Player(), THIRD, "More.", "And more.").last["table"]
        assert kinds() == []
    assert write(player, THIRD, "More.", "And more.").last["table"] == there


def sync(source, target):
    """As a sync tool does: logs are copied, and a page changed on both sides is kept twice."""
    for path, data in files(source).items():
        there = target / path.relative_to(source)
        if there.exists() and there.read_bytes().startswith(data):
            continue
        if there.exists() and not data.startswith(there.read_bytes()):
            there = there.with_stem(f"{there.stem} (conflicted copy)")
        there.parent.mkdir(exist_ok=True)
        there.write_bytes(data)


@pytest.fixture
def fork(tmp_path, journals):
    """Two machines have played on from one move. Gives the heads of this one and the other."""
    player = a_game(FIRST)
    with on_another_machine(tmp_path / "laptop") as laptop:
        theirs = write(Player(), THIRD, "Further on the laptop.").last["head"]
    ours = write(player, SECOND).last["head"]
    sync(laptop, journals)
    return ours, theirs


@pytest.mark.parametrize("choice", [0, 1])
def test_after_a_fork_the_player_chooses_and_the_prose_of_both_is_kept(
    tmp_path, journals, fork, choice
):
    for command in (["status"], ["play", "--json"], ["play", "--plain"]):
        result = grimoire(*command)
        assert result.code == 1 and all(head in result.err for head in fork)
    assert "fork" in kinds()
    before = files(journals)
    assert grimoire("recover", "--branch", fork[choice]).code == 0
    assert all(path.read_bytes().startswith(data) for path, data in before.items())

    undone = {entry.prose: entry.undone for entry in entries()}
    assert (undone[FIRST], undone[SECOND], undone[THIRD]) == (False, choice == 1, choice == 0)
    assert [book("--appendix").count(text) for text in (FIRST, SECOND, THIRD)] == [1, 1, 1]
    assert [book().count(text) for text in (FIRST, SECOND, THIRD)] == [1, 1 - choice, choice]
    table = write(Player(), "Together again.").last["table"]
    sync(journals, tmp_path / "laptop" / "journals")
    with on_another_machine(tmp_path / "laptop"):
        assert grimoire("status", "--json").json == table


@pytest.mark.parametrize("command", [["play", "--plain"], ["recover"]])
def test_on_a_terminal_the_branch_is_asked_for(fork, monkeypatch, command):
    monkeypatch.setattr(terminal, "interactive", lambda: True)
    result = grimoire(*command, input="7\n2\n")
    assert "1  This machine" in result.out and "2  Another machine" in result.out
    assert "from 1 to 2" in result.err
    assert [entry.prose for entry in entries() if entry.undone and entry.prose] == [SECOND]


def test_undo_after_choosing_a_branch_goes_back_along_it(fork):
    grimoire("recover", "--branch", fork[0])
    player = Player()
    while (shown := player.send({"undo": True}))["decision"]["id"] != "entry":
        assert shown["error"] is None
    assert shown["decision"]["draft"] == SECOND


def test_a_log_that_has_not_synced_means_wait(tmp_path, journals):
    a_game(FIRST)
    name = the_log().relative_to(journals)
    with on_another_machine(tmp_path / "laptop") as laptop:
        head = write(Player(), SECOND).last["head"]
        whole = (laptop / name).read_bytes()
        for partial in (whole[: len(whole) // 2], b""):
            (laptop / name).write_bytes(partial)
            result = grimoire("play", "--json")
            assert result.code == 1 and "Wait for the sync" in result.err
            assert "unsynced" in kinds()
        (laptop / name).write_bytes(whole)
        assert Player().send()["head"] == head

        (laptop / name).unlink()
        assert grimoire("recover", "--branch", head).code == 0
        write(Player(), THIRD)
        assert proses() == [FIRST, SECOND, THIRD]
        (laptop / name).write_bytes(whole)
        assert kinds() == [] and not any(entry.undone for entry in entries())


def test_pages_that_arrive_before_their_log_mean_wait(tmp_path, journals):
    a_game(FIRST)
    with on_another_machine(tmp_path / "laptop") as laptop:
        write(Player(), SECOND)
    shutil.copy(laptop / the_page().name, journals)
    assert "wait for its log to sync" in grimoire("play", "--json").err
    assert kinds() == ["ahead"] and SECOND in book()
    sync(laptop, journals)
    assert kinds() == [] and grimoire("play", "--json").err == ""


def test_an_entry_missing_on_a_machine_with_no_copy_is_a_notice(tmp_path):
    player = a_game(FIRST)
    stale = the_page().read_bytes()
    write(player, SECOND)
    the_page().write_bytes(stale)
    with on_another_machine(tmp_path / "laptop"):
        assert kinds() == ["deleted"] and grimoire("check").code == 0


def test_a_log_cut_short_opens_at_its_last_whole_move():
    player = a_game(FIRST)
    waiting = player.last
    player.send(SECOND)
    log, whole = the_log(), the_log().read_bytes()
    cut = whole[: whole.rindex(b'"sum"')]
    log.write_bytes(cut)
    status = grimoire("status", "--json")
    assert status.json == waiting["table"] and str(log) in status.err
    assert player.send()["decision"]["draft"] == SECOND
    assert SECOND in book() and log.read_bytes() == cut

    write(player, THIRD)
    assert log.read_bytes().startswith(cut)
    assert proses() == [FIRST, SECOND, THIRD]
    assert grimoire("status").err == ""


@pytest.mark.parametrize(
    "harm",
    [
        lambda line: line[:200],
        lambda line: b"\x00" * len(line),
        lambda line: b"\xff\xfe not even text",
        lambda line: b'{"v": 1, "id": []}',
        lambda line: b"[" * 100_000,
        lambda line: b"",
    ],
    ids=["cut", "zeroed", "bytes", "wrong shape", "nested", "deleted"],
)
def test_a_damaged_line_in_the_middle_is_named_and_left_alone(harm):
    player = a_game(FIRST, SECOND)
    log, table = the_log(), player.last["table"]
    lines = log.read_bytes().split(b"\n")
    at = next(index for index, line in enumerate(lines) if b'"words":true' in line)
    damaged = b"\n".join([*lines[:at], harm(lines[at]), *lines[at + 1 :]])
    log.write_bytes(damaged)
    status = grimoire("status", "--json")
    assert status.json == table and str(log) in status.err
    assert "damage" in kinds()

    write(player, THIRD)
    assert proses() == [FIRST, SECOND, THIRD] and not any(entry.undone for entry in entries())
    assert grimoire("recover").code == 0
    assert kinds() == [] and grimoire("status").err == ""
    assert log.read_bytes().startswith(damaged)


def test_a_log_with_newer_lines_opens_but_is_not_played_on(journals):
    player = a_game(FIRST)
    table = player.last["table"]
    the_log().write_bytes(the_log().read_bytes() + b'{"v": 3, "shape": "unknown"}\n')
    before = files(journals)
    status = grimoire("status", "--json")
    assert status.json == table and str(the_log()) in status.err and "newer" in status.err
    assert str(the_log()) in player.send(SECOND)["error"]
    assert player.last["decision"]["draft"] == SECOND
    assert "newer" in kinds() and FIRST in book()
    grimoire("recover")
    assert files(journals) == before


@pytest.mark.parametrize("harm", [lambda log: log.replace(b'"v":2', b'"v":3'), lambda log: b""])
def test_a_log_with_nothing_whole_is_named_and_no_new_game_is_begun(journals, harm):
    a_game(FIRST)
    the_log().write_bytes(harm(the_log().read_bytes()))
    before = files(journals)
    result = grimoire("play", "--json")
    assert result.code == 1 and str(the_log()) in result.err
    assert kinds() == ["unreadable"] and files(journals) == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_log_resaved_by_git_or_an_editor_plays_on(encoding):
    player = a_game(FIRST)
    the_log().write_text(the_log().read_text(encoding="ascii"), encoding=encoding, newline="\r\n")
    write(player, SECOND)
    assert proses() == [FIRST, SECOND] and kinds() == []


def test_a_sync_tools_copy_of_a_log_changes_nothing():
    player = a_game(FIRST)
    shutil.copy(the_log(), the_log().with_stem("abc (conflicted copy)"))
    write(player, SECOND)
    assert proses() == [FIRST, SECOND] and kinds() == []


def test_no_prose_is_in_the_log_and_no_file_is_hidden(journals):
    a_game(FIRST).send(SECOND, {"undo": True})
    assert not any(word in the_log().read_text(encoding="ascii") for word in ("forgot my", "heron"))
    assert not list(journals.rglob(".*"))
