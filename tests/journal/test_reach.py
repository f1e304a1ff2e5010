"""No word is out of reach: after a rollback, a git conflict, or a sync that is not done."""

import os
import shutil
import subprocess
import sys

import pytest

from companion.base import files as base_files
from tests.journal.table import (
    FIRST,
    SECOND,
    THIRD,
    a_game,
    book,
    change,
    files,
    findings,
    kinds,
    on_another_machine,
    proses,
    the_log,
    the_page,
    write,
)
from tests.support import Player, grimoire, link

OBSIDIAN = "Sync all other types"


@pytest.mark.parametrize("way", ["turn", "free entry", "turn, and played on"])
def test_after_page_and_log_are_rolled_back_recover_has_the_only_copy(journals, way):
    player = a_game(FIRST)
    backup = files(journals)
    grimoire("write", SECOND) if way == "free entry" else write(player, SECOND)
    for path, data in backup.items():
        path.write_bytes(data)
    if way == "turn, and played on":
        write(player, THIRD)

    assert [(each["kind"], each["text"]) for each in findings()] == [("missing", SECOND)]
    assert grimoire("export", "-f", "md", "--json").json["warnings"]
    assert grimoire("recover").code == 0
    assert proses().count(SECOND) == 1 and kinds() == []


def test_after_the_whole_game_is_rolled_away_its_writing_can_still_be_read(journals):
    a_game(FIRST, SECOND)
    shutil.rmtree(journals / "games")
    the_page().unlink()
    assert kinds() == ["homeless"]
    assert f"{FIRST}\n\n{SECOND}" == findings()[0]["text"]


def git(folder, *arguments):
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.invalid", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True).returncode


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_recover_resolves_a_real_git_conflict_and_keeps_the_entries_apart(
    journals, tmp_path, style
):
    ours, theirs = (f"{word} words.\n\n%%\nSECRET {word}\n%%" for word in ("Our", "Their"))
    player = a_game(FIRST)
    for arguments in (["init"], ["add", "-A"], ["commit", "-m", "one"]):
        assert git(journals, *arguments) == 0
    with on_another_machine(tmp_path / "laptop") as there:
        shutil.copytree(journals / ".git", there / ".git")
        write(Player(), theirs)
    write(player, ours)
    for folder in (there, journals):
        assert git(folder, "add", "-A") == git(folder, "commit", "-m", folder.parent.name) == 0
    assert git(journals, "-c", f"merge.conflictStyle={style}", "pull", "--no-rebase", there) == 1

    assert set(kinds()) == {"fork", "conflict"}
    assert "`grimoire recover` resolves it" in " ".join(grimoire("check").out.split())
    before = the_page().read_bytes()
    assert grimoire("recover", "--branch", player.last["head"]).code == 0
    assert kinds() == [] and sorted(proses()) == sorted([FIRST, ours, theirs])
    assert "<<<<<<<" not in the_page().read_text(encoding="utf-8")
    assert "SECRET" not in book() and "Our words." in book()
    assert before in files(tmp_path / "home" / "data").values()


def test_a_conflict_on_a_page_that_may_be_misread_is_left_alone():
    a_game(FIRST, SECOND)
    change(the_page(), FIRST, "<<<<<<< HEAD\nZoë left.\n=======\nThe CAFE shut.\n>>>>>>> other")
    the_page().write_bytes(mixed := the_page().read_bytes().replace(b"CAFE", b"caf\xe9"))
    told = grimoire("recover")
    assert "Save it as UTF-8" in " ".join((told.out + told.err).split())
    assert the_page().read_bytes() == mixed


def test_what_one_side_of_a_conflict_hides_stays_hidden_once_it_is_resolved():
    a_game(FIRST, SECOND)
    sides = "The ink forgot my SECRET sister.", "%%The ink forgot my own SECRET sister.%%"
    change(the_page(), FIRST, "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> other".format(*sides))
    assert grimoire("recover").code == 0 and kinds() == []
    assert all(side in proses()[0] for side in sides)
    assert "SECRET" not in book()


@pytest.mark.parametrize("harm", ["deleted", "emptied", "in iCloud", "an entry cut"])
@pytest.mark.parametrize("machine", ["this", "another"])
def test_a_book_and_a_recap_name_the_page_that_they_lack(tmp_path, harm, machine):
    def lacks():
        page = the_page()
        if harm == "an entry cut":
            change(page, FIRST, "")
        elif harm == "in iCloud":
            page.rename(page.with_name(f".{page.name}.icloud"))
        else:
            page.unlink() if harm == "deleted" else page.write_bytes(b"")
        (warning,) = grimoire("export", "-f", "md", "--json").json["warnings"]
        assert page.name in warning and "left out" in warning
        assert page.name in "".join(vars(grimoire("recap"))[each] for each in ("out", "err"))

    a_game(FIRST, SECOND)
    if machine == "this":
        return lacks()
    with on_another_machine(tmp_path / "laptop"):
        lacks()


def test_pages_in_a_linked_folder_are_read_once(journals, tmp_path):
    player = a_game(FIRST)
    (vault := tmp_path / "vault").mkdir()
    page = the_page().rename(vault / "night.md")
    for name, target in (("2026", vault), ("again", vault), ("up", tmp_path), ("here", journals)):
        link(journals / name, target)
    write(player, SECOND)
    assert proses() == [FIRST, SECOND] and kinds() == []
    assert SECOND in page.read_text(encoding="utf-8")
    assert len(grimoire("search", "heron", "--json").json) == 1


@pytest.mark.parametrize("command", ["play", "status", "games", "check", "export"])
def test_pages_without_their_log_name_the_cause_and_begin_no_game(tmp_path, command):
    a_game(FIRST)
    with on_another_machine(tmp_path / "phone") as there:
        the_log().unlink()
        shutil.rmtree(there / "games")
        result = grimoire(command, input="\n" * 5)
        assert OBSIDIAN in " ".join((result.out + result.err).split())
        assert not list(there.glob("games/*/*"))


@pytest.mark.parametrize("supported", [True, False])
def test_on_macos_the_drive_is_flushed_too(monkeypatch, supported):
    fcntl, calls = pytest.importorskip("fcntl"), []

    def control(handle, command):
        calls.append(command)
        if not supported:
            raise OSError

    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", "full", raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda handle: calls.append("fsync"))
    base_files.flush(0)
    assert calls == (["full"] if supported else ["full", "fsync"])
