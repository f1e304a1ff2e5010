"""Line-by-line play on a real terminal."""

import os
import select
import signal
import subprocess
from contextlib import contextmanager, suppress

import pytest

from tests.support import COMMAND, Player, pages

pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminals")


@contextmanager
def terminal():
    ours, theirs = pty.openpty()
    game = subprocess.Popen(
        [*COMMAND, "--plain"],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        # Tests that a shell runs in the background would hand down an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    def type_until(typed, shown):
        os.write(ours, typed.encode())
        seen = b""
        while shown.encode() not in seen:
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 4096)

    try:
        type_until("", "› ")
        yield game, type_until
    finally:
        game.kill()
        game.wait()
        os.close(ours)
        os.close(theirs)


def test_ctrl_c_keeps_the_line_being_typed():
    player = Player.begin()
    player.play(until="entry")
    with terminal() as (game, type_until):
        type_until("A long paragraph, unfinished", "unfinished")
        for _ in range(12):  # a signal that falls between two reads waits for the next
            game.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                game.wait(5)
        assert game.poll() is not None
    assert player.send()["decision"]["draft"] == "A long paragraph, unfinished"


def test_a_paste_that_opens_with_a_blank_line_is_one_entry(journals):
    Player.begin().play(until="entry")
    with terminal() as (_, type_until):
        type_until("\nFirst.\n\nSecond.\n.\n", "What do you do?")
    assert "First.\n\nSecond." in pages(journals)


def test_a_paste_at_a_choice_is_kept_and_plays_nothing():
    player = Player.begin()
    head = player.play(until="consequence")[-1]["head"]
    with terminal() as (_, type_until):
        type_until("The first of two paragraphs.\n\nSecond.\n", "A choice comes first")
    assert player.send()["head"] == head
    decision = player.send(player.last["decision"]["default"])["decision"]
    assert decision["draft"] == "The first of two paragraphs.\n\nSecond."
