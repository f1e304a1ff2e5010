"""`grimoire search`, and what the size of a folder may cost."""

import os
import shutil
import subprocess
import sys
from datetime import date
from unittest.mock import patch

import pytest

from companion.journal import folder_scan
from companion.journal.folder import Folder
from companion.journal.pages import page_catalogue, page_parser
from companion.journal.pages.entry_format import Block
from companion.journal.search import search_index
from tests.journal.table import (
    FIRST,
    SECOND,
    THIRD,
    a_game,
    change,
    entries,
    files,
    kinds,
    proses,
    the_page,
    write,
)
from tests.support import Player, grimoire


def found(*arguments):
    return [hit["excerpt"] for hit in grimoire("search", "--json", *arguments).json]


@pytest.fixture
def notes(journals):
    """Writes each text as a Markdown file of the player's own."""

    def write_notes(*texts):
        (journals / "notes").mkdir(parents=True, exist_ok=True)
        for number, text in enumerate(texts):
            (journals / "notes" / f"{number}.md").write_text(text, encoding="utf-8")

    return write_notes


def test_a_hit_names_its_entry_page_and_line():
    a_game(FIRST, SECOND)
    (hit,) = grimoire("search", "heron", "--json").json
    assert (hit["excerpt"], hit["spans"], hit["path"]) == (SECOND, [[2, 7]], str(the_page()))
    assert hit["game"].startswith("yen-") and hit["night"] == the_page().name[:10]
    assert hit["entry"] in the_page().read_text(encoding="utf-8").split("\n")[hit["line"] - 1]
    shown = grimoire("search", "heron").out
    assert SECOND in shown and hit["heading"] in shown and the_page().name in shown
    assert "Nothing" in grimoire("search", "albatross").out


def test_the_most_relevant_comes_first(notes):
    filler = "The rain went on and the roof let it in. " * 9
    notes(
        f"{filler} A raven.", "Raven, raven, raven.", "A key of glass.", "Glass, and no key.", "x"
    )
    assert found("raven")[0] == "Raven, raven, raven."
    assert found("raven")[1].startswith("…") and found("raven")[1].endswith("A raven.")
    assert found("key of glass") == ["A key of glass."]
    notes("Glass, a key.", "A glass key.", "x", "y", "z")
    assert found("glass", "key") == ["A glass key.", "Glass, a key."]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Zoë’s café", "ZOE'S CAFE"),
        ("Zoe", "zoë"),
        ("Ёлка и ЛУНА", "елка луна"),
        ("ὁ λόγος", "ΛΟΓΟΣ"),
        ("Straße in Łódź, Tromsø", "strasse lodz tromso"),
        ("İstanbul", "istanbul"),
        ("月の光が塔を照らす", "塔"),
        ("a 🔮 rolled", "🔮"),
        ("The ravens were burning", "raven burn"),
        ("Athanasia fell", "athan"),
        ("so ?! then", "?!"),
    ],
)
def test_case_accents_and_endings_do_not_matter(notes, text, query):
    notes(text, "Something else.")
    assert found(query) == [text]


def test_accents_match_however_they_are_composed(notes):
    notes("cafe\u0301")
    assert found("café") == ["café"]


@pytest.mark.parametrize(
    "query",
    ['"ink', "ink*", "ink:", "-ink", "^ink", "(ink", "ink'; --", "NOT ink", "ink OR", "{ink}"],
)
def test_a_query_is_only_text(notes, query):
    notes("Ink or not.", "Something else.")
    assert found(query) == ["Ink or not."]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ([" "], 1),
        (["x" * 1001], 1),
        (["ink", "--sinse", "2026-01-01"], 2),
        (["ink", "--since", "last week"], 2),
        (["ink", "--since", "2026-02-01", "--until", "2026-01-01"], 2),
        (["ink", "--game", "nobody"], 1),
    ],
)
def test_a_search_that_cannot_be_made_says_so(arguments, code):
    result = grimoire("search", *arguments)
    assert (result.code, result.out) == (code, "") and result.err


def test_filters_by_game_and_date(journals):
    for name, day in (("Yen", 1), ("Ash", 2), (None, 3)):
        if name:
            Player.begin("--name", name)
        grimoire("write", "--night", f"2026-12-0{day}", f"Heron {day}.")
    (journals / "2026-12-02-ash.md").rename(journals / "Renamed.md")
    assert sorted(found("heron", "--game", "ash")) == ["Heron 2.", "Heron 3."]
    assert sorted(found("heron", "--until", "2026-12-02")) == ["Heron 1.", "Heron 2."]
    assert found("heron", "--since", "2026-12-02", "--until", "2026-12-02") == ["Heron 2."]
    assert len(found("heron", "--limit", "1")) == 1
    assert found("ash") == [], "a page's title is not the player's text"


def test_the_index_follows_edits_and_may_be_deleted_or_spoilt(home, journals):
    a_game(FIRST, SECOND)
    before = files(journals)
    assert found("heron") == [SECOND] and files(journals) == before
    was = the_page().stat()
    change(the_page(), "heron", "egret")
    os.utime(the_page(), ns=(was.st_atime_ns, was.st_mtime_ns))
    assert (found("heron"), found("egret")) == ([], ["A egret owed me money."])
    (cache,) = home.glob("cache/journals/*.sqlite")
    for harm in (cache.unlink, lambda: cache.write_bytes(b"junk" * 999)):
        harm()
        assert len(found("egret")) == 1
    shutil.rmtree(cache.parent)
    cache.parent.write_text("not a folder")
    assert len(found("egret")) == 1
    the_page().unlink()
    assert found("egret") == []


def test_exports_and_the_example_never_mix_with_the_players_own(journals):
    example = journals / "example"
    grimoire("new", "--quick", "--seed", 1, "--name", "Example", "--journals", example)
    write(Player("--journals", example), SECOND)
    assert grimoire("games", "--json").json == []
    a_game(FIRST)
    assert grimoire("export", "--format", "md").code == 0
    assert grimoire("export", "-o", journals / "My book.md").code == 0
    assert (found("forgot", "sister"), found("heron"), kinds()) == ([FIRST], [], [])
    assert proses() == [FIRST]
    assert found("heron", "--journals", example) == [SECOND]
    assert grimoire("check", "--journals", example).code == 0


def test_postings_name_the_entry_that_a_late_answer_amends(journals):
    a_game(FIRST).send("")
    grimoire("play", "--plain", input=f"/waiting\n1\n{SECOND}\n.\n/quit\n")
    game = grimoire("games", "--json").json[0]["id"]
    held = search_index.holding(journals, ["herons", "albatross", '"'], game=game)
    assert held == {"herons": {entries()[-1].id}, "albatross": set(), '"': set()}
    assert entries()[-1].prose == SECOND


def test_other_pages_are_not_read_again_nor_the_folder_walked_at_each_save(notes):
    notes(*(f"Note {number}." for number in range(30)))
    player = a_game(FIRST)
    grimoire("search", "note")
    grimoire("recap")
    with (
        patch.object(page_parser, "read", wraps=page_parser.read) as read,
        patch.object(page_catalogue, "walk", wraps=page_catalogue.walk) as walk,
    ):
        write(player, SECOND, THIRD, "Four.", "Five.", "Six.")
        assert len(found("note", "--limit", "99")) >= 30
    assert {call.args[0] for call in read.call_args_list} == {the_page()}
    assert walk.call_count <= 1


def test_a_new_page_is_found_on_a_disk_that_does_not_date_its_folders(journals, monkeypatch):
    a_game(FIRST)
    folder = Folder(journals)
    journal = folder.open(folder.latest())
    real = folder_scan.stamp_of
    for module in (folder_scan, page_catalogue):
        monkeypatch.setattr(module, "stamp_of", lambda path: "" if path.is_dir() else real(path))
    assert journal.entries()[-1].prose == FIRST
    journal.add(Block("Later", prose=SECOND), night=date(2030, 1, 1), title="Yen")
    assert journal.entries()[-1].prose == SECOND


def test_status_imports_no_template_engine_and_no_markdown_parser():
    a_game(FIRST)
    command = [sys.executable, "-X", "importtime", "-m", "companion", "status"]
    imported = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    assert "companion.journal.logs.log" in imported
    assert not any(name in imported for name in ("jinja2", "markdown_it", "filelock", "sqlite3"))


@pytest.mark.parametrize("query", ["열쇠", "열쇠가", "강가", "마법사 열쇠"])
def test_a_korean_noun_is_found_whatever_its_particle(notes, query):
    notes("마법사는 강가에서 열쇠를 찾았다.", "쇠를 열었다.")
    assert found(query) == ["마법사는 강가에서 열쇠를 찾았다."]
