"""Pictures come from the journals folder and from nowhere else."""

import os
from dataclasses import replace

import pytest

from companion.base.image_types import kind_of
from companion.press import pictures
from companion.press.book.manuscript import ExportOptions, Manuscript, ManuscriptEntry
from companion.press.formats.printing import print_book
from companion.rules.grimoire.spell import Spell
from tests.journal.table import a_game, change, the_page
from tests.press.reading import png
from tests.press.samples import COMPUTER, NIGHT
from tests.support import grimoire

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{}</svg>'


@pytest.fixture
def printed(journals, tmp_path):
    (journals / "attic").mkdir(parents=True)
    (journals / "attic" / "Pale moth.png").write_bytes(png(1))
    (tmp_path / "outside.png").write_bytes(png(2))
    sample = Manuscript("id", journals, "Pell", "", dict.fromkeys("HDCS", "Fame"))

    def printed(prose, spells=()):
        entry = ManuscriptEntry(NIGHT, "free", prose=prose, page=journals / "night.md")
        edition = print_book(
            replace(sample, entries=(entry,), spells=spells), "md", ExportOptions(), "f", **COMPUTER
        )
        return [data for name, data in edition.files.items() if "picture" in name], edition

    return printed


@pytest.mark.parametrize(
    "prose",
    ["![](attic/Pale%20moth.png)", "![](<attic/Pale moth.png>)", "![[pale moth.png|90]]"],
)
def test_a_picture_is_found_as_obsidian_finds_it(printed, prose):
    found, edition = printed(prose)
    assert (found, edition.warnings) == ([png(1)], ())


@pytest.mark.parametrize(
    "prose", ["![](../outside.png)", "![](%2e%2e/outside.png)", "![[../outside.png]]", "![](<{}>)"]
)
def test_a_picture_outside_is_not_read(printed, tmp_path, prose):
    found, edition = printed(prose.format((tmp_path / "outside.png").as_posix()))
    assert not found
    assert "outside the journals folder" in edition.warnings[0]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_link_out_of_the_folder_is_not_followed(printed, journals, tmp_path):
    (journals / "link.png").symlink_to(tmp_path / "outside.png")
    (journals / "loop.png").symlink_to(journals / "loop.png")
    found, edition = printed("![](link.png) ![](loop.png)")
    assert (found, len(edition.warnings)) == ([], 2)


def test_a_glyphs_picture_is_not_read_from_outside(printed):
    spell = Spell("JH", centre="picture", picture="../outside.png", fate="complete")
    _, edition = printed("", (spell,))
    assert "outside the journals folder" in edition.warnings[0]
    assert not any(b"<image" in data for data in edition.files.values())


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (None, "not in the journals folder"),
        (png()[:45], "damaged"),
        (b"words", "not a PNG"),
        (b"x" * 1001, "is over"),
        (SVG.format('<image href="../outside.png"/>').encode(), "draws on other files"),
        (b'<!DOCTYPE svg [<!ENTITY a "b">]>' + SVG.encode(), "draws on other files"),
    ],
)
def test_a_bad_picture_is_a_warning(printed, journals, monkeypatch, data, why):
    monkeypatch.setattr(pictures, "LIMIT", 1000)
    if data:
        (journals / "a.png").write_bytes(data)
    found, edition = printed("Before ![my moth](a.png) after")
    (warning,) = edition.warnings
    assert why in warning
    assert "night.md" in warning
    assert not found
    assert b"my moth" in edition.data


def test_a_bad_picture_in_the_dedication_is_a_warning(tmp_path):
    sample = Manuscript("id", tmp_path, "Pell", "", dict.fromkeys("HDCS", "Fame"))
    made = print_book(sample, "md", ExportOptions(dedication="![](gone.png)"), "f", **COMPUTER)
    (warning,) = made.warnings
    assert "gone.png" in warning


def test_a_drawing_loses_its_script(printed, journals):
    (journals / "a.svg").write_text(SVG.format('<script>alert(1)</script><circle r="4"/>'))
    (found,), _ = printed("![](a.svg)")
    assert kind_of(found) == "png"


def test_a_private_picture_stays_out(printed):
    assert printed("%%![[Pale moth.png]]%%")[0] == []


def test_a_picture_made_private_leaves_the_folder_of_a_book_that_is_made_again(journals, tmp_path):
    a_game("![](moth.png)")
    (journals / "moth.png").write_bytes(png(1))
    grimoire("export", "-o", tmp_path / "book.md")
    (copy,) = (tmp_path / "book-files").glob("picture*")
    (own := copy.with_name("picture-0123456789.png")).write_bytes(png(2))
    change(the_page(), "![](moth.png)", "%%![](moth.png)%%")
    grimoire("export", "-o", tmp_path / "book.md", "--force")
    assert (copy.exists(), own.exists()) == (False, True)


def test_a_glyphs_sheet_never_replaces_a_page(tmp_path):
    a_game("Moths came.")
    (copy := tmp_path / "night.svg").write_bytes(the_page().read_bytes())
    assert "never replaced" in grimoire("glyph", "sheet", "--force", "-o", copy).err
    assert copy.read_bytes() == the_page().read_bytes()
