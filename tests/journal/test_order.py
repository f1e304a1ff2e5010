"""The journal, the recap and the book keep one order, whatever the clock does."""

import re
from datetime import date, timedelta

import pytest

from companion import Library
from companion.app.reading import game_reader
from tests.journal.table import book, entries, proses, write
from tests.support import Player, grimoire


def orders():
    texts = (" ".join(proses()), grimoire("recap").out, book())
    return [list(dict.fromkeys(re.findall(r"Told (\w+)", text))) for text in texts]


def test_a_back_dated_entry_goes_under_its_night():
    Player.begin()
    for night, word in (("09", "fourth"), ("02", "first"), ("05", "third"), ("02", "second")):
        grimoire("write", "--night", f"2026-03-{night}", f"Told {word}.")
    expected = ["first", "second", "third", "fourth"]
    assert orders() == [expected] * 3
    for query in (["--by-date"], ["told", "--by-date"], ["--since", "2026-03-01"]):
        hits = grimoire("search", *query, "--json").json
        assert [hit["excerpt"] for hit in hits] == [f"Told {word}." for word in expected]
    assert len(grimoire("search", "--night", "2026-03-02", "--json").json) == 2


@pytest.mark.parametrize("days", [(0, -1, 0), (0, -400, -400), (0, 900, 1), (0, -30, 1)])
def test_a_change_of_clock_never_puts_a_later_turn_first(monkeypatch, days):
    player = Player.begin()
    for day, word in zip(days, ("first", "second", "third"), strict=True):
        night = date.today() + timedelta(day)
        with monkeypatch.context() as clock:
            clock.setattr(game_reader, "datetime", a_clock_at(night))
            clock.setattr("companion.journal.journal.datetime", a_clock_at(night))
            write(player, f"Told {word}.")
    assert orders() == [["first", "second", "third"]] * 3


def a_clock_at(day):
    class Clock(game_reader.datetime):
        @classmethod
        def now(cls):
            return cls(day.year, day.month, day.day, 21)

    return Clock


def test_yesterday_is_the_night_before_this_one():
    Player.begin()
    grimoire("write", "Told second.")
    assert grimoire("write", "--night", "yesterday", "Told first.").code == 0
    assert [entry.night for entry in entries()] == [
        Library().tonight - timedelta(n) for n in (1, 0)
    ]
    (hit,) = grimoire("search", "--night", "yesterday", "--json").json
    assert hit["excerpt"] == "Told first."
