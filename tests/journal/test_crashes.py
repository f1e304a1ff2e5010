"""Saves that are interrupted or refused, through the real commands."""

import errno
import os
import shutil
import stat
import sys
import time
from contextlib import contextmanager
from itertools import count
from unittest.mock import patch

import pytest

from benchmarks import kills
from companion import GamePlan, Library
from tests.journal.table import (
    FIRST,
    SECOND,
    THIRD,
    a_game,
    change,
    entries,
    files,
    findings,
    here,
    kinds,
    meanwhile,
    proses,
    the_log,
    the_page,
    write,
)
from tests.support import Player, grimoire

PROSE = "Луна rose over the tower.\n\nI did not."


class Killed(BaseException):
    """Nothing catches this, and once it is raised nothing more reaches the disk."""


@contextmanager
def interrupted(step, error, share=0.5):
    """Fail at one step of all that writes. Gives a list, which is filled if that step came."""
    steps, came = count(), []

    def watched(real):
        def call(*arguments, **options):
            if came and error is Killed:
                raise Killed
            if next(steps) != step:
                return real(*arguments, **options)
            came.append(real)
            if real is write_bytes:
                real(arguments[0], arguments[1][: int(len(arguments[1]) * share)])
            raise error

        return call

    write_bytes = os.write
    names = ("write", "fsync", "replace", "unlink", "truncate")
    with patch.multiple(os, **{name: watched(getattr(os, name)) for name in names}):
        try:
            yield came
        except Killed:
            assert came


def each_start(tmp_path, home):
    """The journals and the home as they are now, again and again."""
    for folder in (here(), home / "data"):
        shutil.copytree(folder, tmp_path / "start" / folder.name)
    for step in count():
        yield step
        for folder in (here(), home / "data"):
            shutil.rmtree(folder)
            shutil.copytree(tmp_path / "start" / folder.name, folder)


@pytest.mark.parametrize(
    ("error", "night"),
    [(Killed, "2026-12-01"), (Killed, "2026-12-02"), (OSError(errno.ENOSPC, ""), "2026-12-02")],
    ids=["killed", "killed on a new page", "disk full"],
)
def test_a_save_interrupted_at_every_write(tmp_path, home, error, night):
    Player.begin()
    before = write(Player("--night", "2026-12-01"), FIRST).last
    player, tables, outcomes = Player("--night", night), [], []
    for step in each_start(tmp_path, home):
        with interrupted(step, error) as came:
            player.send(PROSE)
        shown = player.send()
        if shown["head"] == before["head"]:
            assert shown["table"] == before["table"], "the same card"
            outcomes.append(shown["decision"]["draft"])
            shown = player.send(PROSE)
        else:
            outcomes.append("saved")
        tables.append(shown["table"])
        assert proses() == [FIRST, PROSE], step
        assert "".join(p.read_text("utf-8") for p in here().glob("*.md")).count("Луна") == 1, step
        assert kinds() == [], step
        if not came:
            break
    assert step > 10 and all(table == tables[-1] for table in tables)
    # Only until the first file is in place can the text be in memory alone.
    assert set(outcomes[:2]) <= {"", PROSE} and set(outcomes[2:]) == {PROSE, "saved"}


def test_a_free_entry_interrupted_at_every_write(tmp_path, home):
    a_game(FIRST)
    for step in each_start(tmp_path, home):
        with interrupted(step, Killed, share=0.02) as came:
            grimoire("write", PROSE)
        assert grimoire("recover").code == 0
        assert proses() == [FIRST, PROSE] or (step < 2 and proses() == [FIRST]), step
        assert kinds() == [], step
        if not came:
            break
    assert step > 6


def test_each_step_is_flushed_before_the_next(monkeypatch):
    player, flushed = a_game(FIRST), []
    log, page = the_log().stat().st_ino, the_page().stat().st_ino

    def fsync(handle):
        status = os.fstat(handle)
        if stat.S_ISREG(status.st_mode):
            flushed.append({log: "log", page: "page"}.get(status.st_ino, "draft"))

    monkeypatch.setattr(os, "fsync", fsync)
    player.send(SECOND)
    assert flushed[0] == "draft"
    assert [each for each in flushed if each != "draft"] == ["log", "page", "log"]


def test_a_torn_entry_that_was_then_edited_is_finished_and_shown_once(tmp_path, home):
    player, torn = a_game(FIRST), 0
    for step in each_start(tmp_path, home):
        with interrupted(step, Killed, share=0.98) as came:
            player.send(PROSE)
        data = the_page().read_bytes()
        if "Луна".encode() in data and b"did not." not in data:
            the_page().write_bytes(data + b"\n\nWhere was I?\n")
            assert kinds() == ["unfinished"]
            assert proses() == [FIRST, f"{PROSE}\n\nWhere was I?"]
            torn += 1
            break
        assert came
    assert torn


@pytest.mark.heavy
def test_real_kills_lose_no_acknowledged_entry(tmp_path):
    tally = kills.run(tmp_path, 4, seed=1)
    assert tally["kills"] == 4 and tally["entries"] >= 4
    assert [tally[fault] for fault in kills.FAULTS] == [0, 0, 0]


def test_a_folder_renamed_at_the_moment_of_saving(journals):
    player, moved = a_game(FIRST), journals.with_name("elsewhere")
    (shown,) = meanwhile(player, lambda: journals.rename(moved), SECOND)
    assert "moved or renamed" in shown["error"] and "draft" in shown["error"]
    assert not journals.exists()
    assert SECOND in grimoire("recover").out
    assert Player("--journals", moved).send()["decision"]["draft"] == SECOND


@pytest.mark.parametrize("suffix", [".md", ".jsonl"])
@pytest.mark.parametrize(
    ("code", "words"),
    [(errno.EACCES, "read-only"), (errno.EROFS, "read-only"), (errno.ENOSPC, "full")],
)
def test_a_folder_read_only_or_full_at_the_moment_of_saving(journals, suffix, code, words):
    player, real = a_game(FIRST), os.open
    before, head = files(journals), player.last["head"]

    def refusing(path, flags, *more, **options):  # permissions would not stop a superuser
        if flags & os.O_WRONLY and journals in type(journals)(path).parents and suffix in str(path):
            raise OSError(code, os.strerror(code), str(path))
        return real(path, flags, *more, **options)

    with patch.object(os, "open", refusing):
        shown = player.send(SECOND)
    assert words in shown["error"] and "kept as a draft" in shown["error"]
    assert shown["head"] == head and {p: p.read_bytes() for p in before} == before
    assert player.send()["decision"]["draft"] == SECOND
    write(player, SECOND)
    assert proses() == [FIRST, SECOND] and kinds() == []


def test_a_draft_that_is_not_used_is_still_not_lost():
    player = a_game()
    grimoire("play", "--plain", input=f"{FIRST}\n/quit\n")
    assert kinds() == ["waiting"] and grimoire("check").code == 0
    assert FIRST in grimoire("recover").out and proses() == []
    player.send(SECOND)
    (finding,) = findings()
    assert (finding["kind"], finding["text"]) == ("draft", FIRST)
    assert grimoire("recover", "--forget", finding["id"]).code == 0
    assert kinds() == []


def test_a_recovered_draft_gives_no_private_name_to_its_page(journals):
    session = Library().new_game(GamePlan(1)).begin()
    session.amend("name", "Ash %%Zorvax%%")
    session.drafts.keep(FIRST, free=True)
    assert grimoire("recover", "--yes").code == 0
    assert proses() == [FIRST] and "zorvax" not in the_page().name.lower()


def test_a_draft_that_is_carried_on_leaves_nothing_behind():
    a_game()
    grimoire("play", "--plain", input=f"{FIRST}\n/quit\n")
    grimoire("play", "--plain", input=f"{SECOND}\n.\n/quit\n")
    assert proses() == [f"{FIRST}\n{SECOND}"] and kinds() == []


def test_a_draft_follows_a_passed_prompt_and_a_corrected_name():
    player = a_game()
    grimoire("play", "--plain", input=f"{FIRST}\n/quit\n")
    assert player.send({"pass": True})["decision"]["draft"] == FIRST
    assert grimoire("amend", "name", "Ysolde").code == 0
    assert player.send()["decision"]["draft"] == FIRST


@pytest.mark.skipif(sys.platform == "win32", reason="Windows guards the user's folders itself")
def test_drafts_and_the_index_are_readable_only_by_their_owner(home):
    write(Player.begin(), FIRST)
    grimoire("play", "--plain", input=f"{SECOND}\n/quit\n")
    grimoire("search", "ink")
    holding = [
        p for p, data in files(home).items() if b"forgot my sis" in data or b"heron owed" in data
    ]
    assert len(holding) == 3
    assert all(path.stat().st_mode & 0o077 == 0 for path in holding)


def test_a_copy_expires_after_thirty_days_and_only_if_its_entry_is_on_a_page(home):
    def kept():
        return [t for t in (FIRST, SECOND) if any(t.encode() in d for d in files(home).values())]

    def days_later(days):
        for path in (home / "data" / "drafts").glob("*/*"):
            os.utime(path, (time.time() - days * 86_400,) * 2)
        grimoire("write", THIRD)

    a_game(FIRST, SECOND)
    change(the_page(), SECOND, "")
    days_later(29)
    assert kept() == [FIRST, SECOND]
    days_later(31)
    assert kept() == [SECOND]
    grimoire("recover")
    assert SECOND in [entry.prose for entry in entries()]
