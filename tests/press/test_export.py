"""`grimoire export`, on games played through the commands."""

import itertools
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.press.reading import FORMATS, Page, markup_of, squeezed, text_of
from tests.press.test_formats import epubcheck
from tests.support import Player, grimoire


def play(until=None):
    """Play a game in which each entry has a sentence of its own, and give those sentences."""
    written, numbers = [], itertools.count(1)

    def answer(shown):
        if "draft" not in shown["decision"]:
            return shown["decision"]["default"]
        written.append(f"Moth {next(numbers)} isn't here.")
        return written[-1]

    Player.begin(seed=3).play(until, answer)
    return written


def export(*options):
    return Path(grimoire("export", "--json", *options).json["path"])


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    return {"folder": tmp_path_factory.mktemp("played") / "journals"}


@pytest.fixture
def written(kept, journals):
    """A game as far as its first finished spell. It is played once, and copied for each test."""
    if "written" in kept:
        shutil.copytree(kept["folder"], journals)
    else:
        kept["written"] = play(lambda shown: shown["table"]["goal"])
        shutil.copytree(journals, kept["folder"])
    return kept["written"]


@pytest.fixture
def page(written, journals):
    return next(journals.glob("*.md"))


def edit(page, old, new):
    text = page.read_text(encoding="utf-8")
    assert old in text
    page.write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.mark.parametrize("format", FORMATS)
def test_an_unfinished_game_exports_with_every_entry(written, journals, format):
    path = export("--format", format)
    assert path.parent == journals / "exports"
    text = text_of(path)
    assert [sentence for sentence in written if squeezed(sentence) not in text] == []


@pytest.mark.heavy
def test_a_whole_game_is_in_all_four_formats_and_passes_epubcheck():
    written = play()
    paths = {format: export("--format", format) for format in FORMATS}
    for path in paths.values():
        text = text_of(path)
        assert [sentence for sentence in written if squeezed(sentence) not in text] == []
        assert "theending" in text
    done = subprocess.run(epubcheck(paths["epub"]), capture_output=True, text=True, timeout=300)
    assert "0 fatals / 0 errors / 0 warnings" in done.stdout, done.stdout + done.stderr


def test_a_game_with_no_entry_exports():
    Player.begin("--name", "Ysolde")
    assert "ysolde" in text_of(export())


def test_the_book_follows_the_pages_as_edited(page, written):
    edit(page, written[0], "Rewritten. %%Never shown.%% ![](gone.png)")
    edit(page, "<!-- entry", "A note above everything.\n\n<!-- entry")
    heading = next(r for r in page.read_text(encoding="utf-8").split("\n") if "## Turn" in r)
    edit(page, heading, "## The night of the quince")
    edit(page, "> *♥", "> *I never liked them.*\n>\n> *♥")
    result = grimoire("export", "-o", "book.md", "--no-mechanics")
    assert (result.code, "gone.png" in result.err) == (0, True)
    text = Path("book.md").read_text(encoding="utf-8")
    for kept in ("Rewritten.", "The night of the quince", "I never liked them."):
        assert kept in text
    assert "Never shown" not in text
    assert "A note above everything." in text.partition("## Appendix")[2]
    assert text.lower().count("the goal") == 1


@pytest.mark.usefixtures("same_pages")
def test_a_page_saved_by_an_old_editor_gives_the_same_story(page, written):
    page.write_bytes(page.read_text("utf-8").replace("\n", "\r\n").encode("cp1252", "replace"))
    text = export("-f", "md", "--no-mechanics").read_text(encoding="utf-8")
    assert all(sentence in text for sentence in written)
    assert "Turn 1" not in text


def test_undone_prose_goes_to_the_appendix_only_if_that_is_asked_for():
    player = Player.begin()
    player.play("entry")
    player.send("Taken back.", {"undo": True}, "Kept.")
    assert "Taken back." not in export("-f", "md").read_text(encoding="utf-8")
    book = export("-f", "md", "--appendix", "--force").read_text(encoding="utf-8")
    story, _, appendix = book.partition("## Appendix")
    assert ("Kept." in story, "Taken back." in story, "Taken back." in appendix) == (
        True,
        False,
        True,
    )


def test_options_leave_things_out(written):
    def book(*options):
        return export("-o", "book.md", "--force", *options).read_text(encoding="utf-8")

    whole = book()
    prompt = next(row for row in whole.split("\n") if row.startswith("> ") and row.endswith("?"))
    for options, expected in {
        (): (True, False, True),
        ("--mechanics",): (True, True, True),
        ("--no-prompts", "--mechanics"): (False, True, True),
        ("--no-mechanics",): (True, False, True),
        ("--spells-only",): (False, False, False),
    }.items():
        text = book(*options)
        assert (prompt in text, "Turn 1" in text, written[0] in text) == expected
        assert "through the lens of" in text.lower()


def test_markdown_comes_with_its_glyphs_and_is_not_searched(written, journals):
    path = export("-o", journals / "My book (2).md")
    pictures = [a for a in Page(markup_of(path)).addresses() if not a.startswith("http")]
    assert len(pictures) > 2
    assert all((journals / picture).is_file() for picture in pictures)
    assert path.read_text(encoding="utf-8").startswith("---\ngrimoire-export: true\n---\n")
    assert "My book" not in grimoire("search", "Moth", "--json").out


def test_a_file_is_replaced_only_when_asked_and_only_by_a_whole_one(written, monkeypatch):
    path = Path("book.md")
    path.write_text("mine")
    refused = grimoire("export", "-o", path)
    assert (refused.code, "--force" in refused.err, path.read_text()) == (1, True, "mine")
    with monkeypatch.context() as patch:

        def full(_):
            raise OSError(28, "No space left on device")

        patch.setattr("os.fsync", full)
        failed = grimoire("export", "-o", path, "--force")
    assert (failed.code, "No space" in failed.err, path.read_text()) == (1, True, "mine")
    assert written[0] in export("-o", path, "--force").read_text(encoding="utf-8")


def test_the_journal_itself_is_never_replaced(page, journals):
    for path in (page, next(journals.glob("games/*/*.jsonl"))):
        before = path.read_bytes()
        assert grimoire("export", "-f", "md", "-o", path, "--force").code == 1
        assert path.read_bytes() == before


def test_where_the_book_goes(written, tmp_path):
    assert export("-f", "md", "-o", "shelf/").parent == tmp_path / "shelf"
    assert export("-f", "md", "-o", "shelf", "--spells-only").name.endswith("-spells.md")
    assert grimoire("export", "-f", "pdf", "-o", "book.epub").code == 2


def test_with_no_game_there_is_a_sentence():
    result = grimoire("export")
    assert (result.code, "no game" in result.err) == (1, True)


def reword(*wordings):
    face = grimoire("status", "--json").json["goal"][0]
    for wording in wordings:
        assert grimoire("amend", f"{face}.effect", wording).code == 0
    return export("-f", "md", "--appendix").read_text(encoding="utf-8").partition("## Appendix")


def test_earlier_wordings_go_to_the_appendix(written):
    story, _, appendix = reword("It sours milk.", "It sweetens milk.")
    assert ("sweetens" in story, "sours" in story) == (True, False)
    assert ("sweetens" in appendix, "sours" in appendix) == (False, True)
    assert [sentence for sentence in written if sentence not in story + appendix] == []
    assert "sours" not in export("-f", "md", "--force").read_text(encoding="utf-8")


def test_an_earlier_wording_does_not_give_away_what_a_later_one_hides(written):
    book = reword("It finds Aunt Rue.", "It finds %%Aunt Rue%%.", "It finds no one.")
    assert "Aunt Rue" not in "".join(book)
    assert "It finds no one." in book[0] and "It finds" not in book[2]


def test_private_marks_that_span_two_entries_are_reported(page, written):
    assert grimoire("export", "-f", "md", "--json").json["warnings"] == []
    edit(page, written[0], f"%%{written[0]}")
    edit(page, written[1], f"{written[1]}%%")
    (warning,) = grimoire("export", "-f", "md", "--json", "--force").json["warnings"]
    assert "grimoire withheld" in warning
    first, *_ = grimoire("withheld", "--json").json
    assert (first["reason"], first["page"], "%%" in first["why"]) == ("unclosed", page.name, True)


def test_the_books_file_name_holds_nothing_private():
    Player.begin("--name", "Ysolde %%Aunt Rue%%")
    name = export("-f", "md").name
    assert (name.startswith("ysolde-"), "aunt" in name) == (True, False)


def test_a_name_of_another_kind_does_not_get_a_pdf(written):
    assert (grimoire("export", "-o", "book.docx").code, Path("book.docx").exists()) == (2, False)
    assert export("-o", "~draft.md").name == "~draft.md"


@pytest.mark.parametrize("marks", ["%%{head} {last}%%", "{head} %%{last}%%"])
def test_a_goal_made_private_on_the_page_is_not_on_the_title_page(page, marks):
    goal = grimoire("status", "--json").json["wizard"]["goal"]
    assert goal in export("-f", "md").read_text(encoding="utf-8")
    head, _, last = goal.rpartition(" ")
    edit(page, goal, marks.format(head=head, last=last))
    assert goal not in export("-f", "md", "--force").read_text(encoding="utf-8")
