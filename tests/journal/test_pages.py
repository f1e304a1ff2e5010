"""Pages that players, editors and sync tools have been at, through the real commands."""

import shutil
from datetime import datetime

import pytest

from companion.base.prose import public
from tests.journal.table import (
    FIRST,
    SECOND,
    THIRD,
    a_game,
    book,
    change,
    entries,
    files,
    findings,
    kinds,
    marker_of,
    meanwhile,
    proses,
    the_page,
    write,
)
from tests.support import Player, grimoire, pages


def test_edits_during_play_stay_and_recap_and_export_show_them():
    player = a_game(FIRST)

    def edit():
        the_page().write_bytes(b"A thought at the top.\n\n" + the_page().read_bytes())
        change(the_page(), "sister", "godmother")

    (shown,) = meanwhile(player, edit, SECOND)
    assert shown["error"] is None
    assert proses() == ["A thought at the top.", "The ink forgot my godmother.", SECOND]
    for text in (book(), grimoire("recap").out):
        assert "forgot my godmother" in text and "forgot my sister" not in text
    assert "A thought at the top." in book()
    assert kinds() == []


def test_a_title_is_the_players_text_only_once_they_reword_it():
    a_game(FIRST)
    assert not any(entry.loose for entry in entries())
    change(the_page(), "# Yen", "# The night of ink")
    assert entries()[0].loose and "The night of ink" in entries()[0].prose


def renamed(page):
    return page.rename(page.with_name("The night of ink.md"))


def moved(page):
    (page.parent / "Book one" / "Winter").mkdir(parents=True)
    return page.rename(page.parent / "Book one" / "Winter" / page.name)


def resaved(encoding="utf-8", newline="\n", front=""):
    def resave(page):
        text = front + page.read_text(encoding="utf-8")
        page.write_text(text, encoding=encoding, errors="replace", newline=newline)
        return page

    return resave


@pytest.mark.parametrize(
    ("edit", "same_page"),
    [
        (renamed, True),
        (moved, True),
        (resaved(front="---\ntags: [wizard]\naliases:\n  - ink\n---\n"), True),
        (resaved(newline="\r\n"), True),
        (resaved("utf-8-sig"), True),
        (resaved("utf-16", "\r\n"), False),
        (resaved("cp1252", "\r\n"), False),
    ],
    ids=["renamed", "moved", "front matter", "CRLF", "BOM", "UTF-16", "Windows-1252"],
)
@pytest.mark.usefixtures("same_pages")
def test_a_page_moved_or_resaved_has_the_same_entries_and_play_goes_on(journals, edit, same_page):
    player = a_game("Zoë’s 5€ café.", SECOND)
    before = [(entry.id, entry.night, entry.prose) for entry in entries()]
    page = edit(the_page())
    saved = page.read_bytes()
    assert [(entry.id, entry.night, entry.prose) for entry in entries()] == before

    write(player, THIRD, "And on.")
    assert proses() == ["Zoë’s 5€ café.", SECOND, THIRD, "And on."]
    assert len(list(journals.rglob("*.md"))) == (1 if same_page else 2)
    now = page.read_bytes()
    assert now.startswith(saved) and (now != saved) == same_page
    assert now.count(b"\r\n") in (0, now.count(b"\n"))
    assert "Zoë’s 5€ café." in book()
    assert kinds() == (["encoding"] if "Zoë".encode("cp1252") in saved else [])


def deleted_marker():
    change(the_page(), marker_of(SECOND), "")


def deleted_first_marker():
    change(the_page(), f"<!-- entry {entries()[0].id} -->\n", "")


def deleted_prose_marker():
    change(the_page(), f"<!-- prose -->\n{SECOND}", SECOND)


def deleted_both_markers():
    deleted_marker()
    deleted_prose_marker()


def deleted_every_marker():
    lines = the_page().read_bytes().split(b"\n")
    the_page().write_bytes(b"\n".join(line for line in lines if not line.startswith(b"<!--")))


def doubled_marker():
    change(the_page(), marker_of(SECOND), marker_of(SECOND) * 2)


def doubled_page():
    the_page().write_bytes(the_page().read_bytes() * 2)


def conflicted_copy():
    page = the_page()
    copy = shutil.copy(page, page.with_stem(f"{page.stem} (Ann's conflicted copy 2026-12-25)"))
    change(page, SECOND, f"{SECOND}\n\nOnly here.")
    change(copy, SECOND, f"{SECOND}\n\nOnly there.")
    return ["Only here.", "Only there."]


def conflict_marks():
    sides = f"<<<<<<< HEAD\n{SECOND}\nOurs.\n=======\n{SECOND}\nTheirs.\n>>>>>>> origin/main"
    change(the_page(), SECOND, sides)
    return ["Ours.", "Theirs."]


@pytest.mark.parametrize(
    ("mishap", "kind"),
    [
        (deleted_marker, "marker"),
        (deleted_first_marker, "marker"),
        (deleted_prose_marker, "marker"),
        (deleted_both_markers, "marker"),
        (deleted_every_marker, "marker"),
        (doubled_marker, "doubled"),
        (doubled_page, "doubled"),
        (conflicted_copy, "copy"),
        (conflict_marks, "conflict"),
    ],
)
def test_markers_and_conflicts_lose_nothing_and_show_nothing_twice(journals, mishap, kind):
    player = a_game(FIRST, SECOND)
    name, added = the_page().stem, mishap() or []
    before = files(journals)
    assert set(kinds()) == {kind}
    checked = grimoire("check")
    assert checked.code == 1 and name in checked.out
    assert grimoire("recover").code == 0
    assert kinds() == [] if kind == "conflict" else files(journals) == before

    write(player, THIRD)
    text = book()
    assert [text.count(each) for each in (FIRST, SECOND, THIRD, *added)] == [1] * (3 + len(added))
    assert not any(mark in text for mark in ("<<<<", "====", ">>>>", "entry "))
    assert len(grimoire("search", "heron", "--json").json) == 1


def test_an_entry_without_its_marker_is_still_itself():
    a_game(FIRST, SECOND)
    before = entries()
    deleted_marker()
    assert entries() == before


def test_hostile_prose_stays_text_and_later_entries_are_unharmed():
    player = a_game(FIRST)
    prose = (
        f"# Omen\n\n---\n{{{{ x }}}} [bold]loud\n{marker_of(FIRST)}<!-- prose -->\n"
        "\x1b[2J\x1b]0;title\x07 scorched\n<!-- unclosed\n```python\nunclosed"
    )
    write(player, prose, THIRD)
    assert proses() == [FIRST, prose, THIRD]
    assert kinds() == []
    assert all(each in book() for each in (FIRST, THIRD, "Omen", "loud", "scorched"))
    for command in (["search", "scorched"], ["recap"], ["play", "--plain"]):
        shown = grimoire(*command)
        assert shown.code == 0 and "\x1b" not in shown.out and "\x07" not in shown.out
    assert "{{ x }} [bold]loud" in grimoire("search", "loud").out


def test_a_stale_copy_is_noticed_and_recover_brings_the_entry_back():
    player = a_game(FIRST)
    stale = the_page().read_bytes()
    write(player, SECOND)
    the_page().write_bytes(stale + b"\nAdded in the editor.\n")
    write(player, THIRD)
    assert SECOND not in book(), "nothing is restored unasked"
    assert "grimoire recover" in grimoire("play", "--json").err
    assert [f["text"] for f in findings() if f["kind"] == "missing" and f["text"]] == [SECOND]
    assert SECOND in grimoire("check").out
    assert SECOND in grimoire("recover", "--list").out and SECOND not in book()

    assert SECOND in [each["text"] for each in grimoire("recover", "--json").json["done"]]
    assert proses() == [f"{FIRST}\n\nAdded in the editor.", SECOND, THIRD]
    assert grimoire("check").code == 0
    assert "nothing to bring back" in grimoire("recover").out


def test_a_deleted_page_comes_back_whole():
    a_game(FIRST, SECOND)
    page, before = the_page(), the_page().read_bytes()
    page.unlink()
    assert grimoire("recover").code == 0
    assert page.read_bytes() == before


def test_an_entry_deleted_on_purpose_can_be_forgotten_with_its_copy(home):
    a_game(FIRST)
    stale = the_page().read_bytes()
    grimoire("write", SECOND)
    the_page().write_bytes(stale)
    (finding,) = findings()
    assert grimoire("recover", "--forget", finding["id"]).code == 0
    assert kinds() == []
    assert not any(SECOND.encode() in data for data in files(home).values())


@pytest.mark.parametrize("arguments", [["nosuch"], ["--branch", "nosuch"], ["--game", "nosuch"]])
def test_recover_says_when_a_name_is_wrong(arguments):
    a_game()
    result = grimoire("recover", *arguments)
    assert result.code == 1 and "nosuch" in result.err


def test_undo_keeps_the_prose_with_a_note_and_offers_it_again():
    player = a_game(FIRST)
    asked = player.last["decision"]["prompt"]
    answered = player.send(SECOND)
    assert grimoire("undo", "--yes").code == 0
    change(the_page(), "heron", "grey heron")
    again = player.send()
    assert again["head"] != answered["head"]
    assert again["decision"]["prompt"] == asked
    assert again["decision"]["draft"] == "A grey heron owed me money."
    assert "grey heron" in grimoire("play", "--plain").out
    assert "Undone" in the_page().read_text(encoding="utf-8").split("grey heron")[1]

    player.send(THIRD)
    told = [(entry.prose, entry.undone) for entry in entries() if entry.prose]
    assert told == [(FIRST, False), ("A grey heron owed me money.", True), (THIRD, False)]


def test_undone_prose_is_offered_after_going_further_back_and_playing_forward():
    player = a_game(FIRST)
    player.send(SECOND, {"undo": True})
    before = the_page().read_bytes()
    player.send({"undo": True})
    assert the_page().read_bytes() == before, "a move that wrote nothing needs no note"
    assert write(player).last["decision"]["draft"] == SECOND


def test_text_written_under_an_undo_note_is_kept():
    a_game().send(FIRST, {"undo": True})
    the_page().write_bytes(the_page().read_bytes() + b"I thought better of it.\n")
    assert "I thought better of it." in book()


def test_a_prompt_left_for_later_can_be_answered_on_the_page():
    a_game().send("")
    assert len(grimoire("edit", "--json").json) == 1
    the_page().write_bytes(the_page().read_bytes() + b"At last.\n")
    assert grimoire("edit", "--json").json == []


@pytest.mark.parametrize(
    ("turns", "moments", "nights"),
    [
        ("", ["2026-12-24 23:50", "2026-12-25 00:40", "2026-12-25 03:59"], ["2026-12-24"]),
        ("", ["2026-12-25 03:59", "2026-12-25 04:00"], ["2026-12-24", "2026-12-25"]),
        ("", ["2026-03-29 00:50+00:00", "2026-03-29 02:10+01:00"], ["2026-03-28"]),
        ("", ["2026-10-25 01:50+01:00", "2026-10-25 01:10+00:00"], ["2026-10-24"]),
        ("06:30", ["2026-12-24 23:50", "2026-12-25 06:00"], ["2026-12-24"]),
        ("0", ["2026-12-24 23:50", "2026-12-25 00:40"], ["2026-12-24", "2026-12-25"]),
    ],
)
def test_a_night_turns_at_four_or_when_the_setting_says(
    journals, monkeypatch, turns, moments, nights
):
    class Clock(datetime):
        @classmethod
        def now(cls, zone=None):
            return datetime.fromisoformat(moment)

    player = Player.begin()
    if turns:
        assert grimoire("settings", "night-turns", turns).code == 0
    monkeypatch.setattr("companion.app.reading.game_reader.datetime", Clock)
    for moment in moments:
        write(player, f"Written at {moment}.")
    assert sorted(page.name[:10] for page in journals.glob("*.md")) == nights
    assert proses() == [f"Written at {moment}." for moment in moments]


def test_two_wizards_of_one_name_keep_their_own_pages(journals):
    a_game(FIRST)
    a_game(SECOND)
    assert len(list(journals.glob("*.md"))) == 2
    assert proses() == [SECOND]


def test_private_text_stays_private_when_copies_are_joined():
    a_game(f"{FIRST} %%Her name\nwas Ann.%%")
    page = the_page()
    copy = shutil.copy(page, page.with_stem("copy"))
    change(copy, "Her name\n", "Her name\nI never say,\n")
    (prose,) = proses()
    assert "I never say" in prose and public(prose).strip() == FIRST


def test_an_entry_over_the_limit_is_refused_and_kept(journals):
    player = a_game()
    head, long = player.last["head"], "word " * 210_000
    shown = player.send(long)
    assert "1 MB" in shown["error"] and shown["head"] == head
    assert player.send()["decision"]["draft"].strip() == long.strip()

    player.send(FIRST)
    assert grimoire("recover").code == 0
    assert pages(journals).count("word ") == 210_000


def test_a_page_over_the_limit_is_refused_unread_and_the_text_is_kept():
    player = a_game(FIRST)
    with the_page().open("r+b") as file:
        file.truncate(50_000_001)
    shown = player.send(SECOND)
    assert "50 MB" in shown["error"] and the_page().name in shown["error"]
    assert shown["decision"]["draft"] == SECOND
    assert sorted(kinds()) == ["unreadable", "waiting"]
