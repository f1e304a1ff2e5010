"""A page's properties, its link to the night before, and its quiet mechanics."""

import shutil
from datetime import date
from pathlib import Path

from companion import Library
from companion.app.session import Session
from companion.journal.logs.log_lines import Record
from companion.journal.pages import entry_format, page_parser
from companion.journal.pages.entry_format import Block
from tests.support import Player, grimoire


def write_on(journals, night, prose):
    game = Library(journals).open()
    Session(game.folder, game.journal, game.settings, night).write(prose)
    return next(journals.glob(f"{night}*.md"))


def properties(page):
    lines = page.read_text(encoding="utf-8").split("---\n")[1].splitlines()
    return dict(line.split(": ") for line in lines)


def test_a_new_page_has_properties_and_links_to_the_night_before(journals):
    Player.begin("--name", "Ysolde")
    game = Library(journals).open().id
    write_on(journals, date(2090, 1, 1), "One.").rename(journals / "The flood.md")
    assert properties(write_on(journals, date(2090, 1, 5), "Two.")) == {
        "date": "2090-01-05",
        "game": game,
        "previous": '"[[The flood]]"',
        "tags": "[grimoire]",
    }
    assert [entry.prose for entry in Library(journals).open().entries()][-2:] == ["One.", "Two."]
    assert not any(entry.loose for entry in Library(journals).open().entries())
    assert grimoire("search", "previous flood", "--json").json == []
    assert grimoire("check").code == 0


def test_mechanics_are_one_small_line_that_reads_back_as_its_notes():
    notes = ("+1 Wound, now 1.", "You cast </small> *Ash* <small>.", "It ends in \\")
    block = Block("Turn 1", "Why?", notes, "So.", about={"kind": "research"})
    text = entry_format.markdown(
        block, Record("0123456789ab", date.min, "a.md"), Path("a.md"), None, lambda entry: None
    )
    assert [line[:10] for line in text.split("\n") if "small" in line] == ["> *<small>"]
    for page in (text, text.replace("</small> <small>", "</small>\n> <small>")):
        parts = page_parser.parts(page_parser.scan(page).pieces[-1])
        assert (parts.prompt, parts.notes, parts.prose) == ("Why?", notes, "So.")


def test_a_page_of_the_first_release_is_added_to_and_linked(journals):
    shutil.copytree(Path(__file__).parents[1] / "formats" / "1" / "half-played", journals)
    page = journals / "2026-12-02-yenifrael.md"
    before = page.read_bytes()
    assert write_on(journals, date(2026, 12, 2), "Added.").read_bytes().startswith(before)
    assert "Added." in page.read_text(encoding="utf-8")
    new = write_on(journals, date(2026, 12, 3), "Next.")
    assert properties(new)["previous"] == '"[[2026-12-02-yenifrael]]"'
