"""By default the book is a story: its front gives nothing away, and a duel is one scene."""

import re
import tarfile
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pypdfium2
import pytest

from companion import Library
from companion.app.publishing import book_file
from companion.glyph.seal import draw
from companion.press.book.choices import DESIGNS
from companion.press.book.manuscript import ManuscriptEntry
from tests.press.samples import NIGHT, manuscript
from tests.press.test_export import export
from tests.press.test_formats import written
from tests.press.test_story import read
from tests.support import grimoire

# A whole model-written game, with a reputation won at brunch and a duel of five rounds.
GAME = Path(__file__).with_name("farness_game.tar.xz")


@pytest.fixture
def farness(journals):
    with tarfile.open(GAME) as files:
        for member in filter(tarfile.TarInfo.isfile, files):
            (path := journals / member.name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(files.extractfile(member).read())


def test_the_front_has_everyone_as_they_began_and_the_back_as_they_ended(farness):
    book = read()
    cover, front = book.partition("## ")[0], book.partition("## Act I\n")[0]
    assert [each for each in ("goal", "turnip", "2026") if each in cover] == []
    assert re.findall(r"\*\*(.*)\*\* · \*A (\w+)", front) == [
        *(("Grete Foubis", "friend"), ("Idris Cole", "friend")),
        *(("Runa Clouston", "foe"), ("Saul Hourie", "foe")),
    ]
    assert ("Duty" in front, "Company" in front, "last keeper" in front) == (True, False, False)
    assert "A foe comes into the story: the last keeper." in book
    assert "You lived by Duty. Now you live by Company." in book
    assert book.index("You call this the Waiting Room.") < book.index("there is the Waiting Room")
    assert "down the hammer" in book.partition("## What Became of Them")[2]
    assert not re.search("turnip|Corruption|Turn \\d|[Yy]ou wrote:", book)
    assert "## What Became" not in read("--until", "3")


def test_the_back_tells_each_fate_and_draws_the_story_less_what_is_left_out(story):
    def back():
        path = export("-f", "md", "--force")
        charts = "".join(each.read_text("utf-8") for each in path.parent.rglob("chart-*"))
        return path.read_text("utf-8").partition("## What Became")[2].partition("## The Spells")[
            0
        ], charts

    assert grimoire("lore", "condition", "Old Pell", "dead").code == 0
    told, chart = back()
    assert "**Old Pell** · *Dead.*" in told and "Old Pell: night 1; dead." in told
    assert "Old Pell" in chart and "opacity" not in chart
    session = Library().open()
    ids = [entry.id for entry in session.entries() if "Old Pell" in entry.prose]
    book_file.change(session, {f"entries_left_out.{id}": "yes" for id in ids})
    assert "Pell" not in "".join(back())


@pytest.mark.heavy
def test_the_contents_and_the_seal_give_nothing_away(farness):
    html = export("-f", "html").read_text("utf-8")
    assert not re.search(
        "Pens Down|Duel|Failed|Unfinished", html.partition("<main>")[0].partition("<body>")[2]
    )
    seal = next(export("-f", "md").parent.rglob("seal-*")).read_text("utf-8")
    first = dict(zip("HDCS", ("Duty", "Determination", "Faith", "Community"), strict=True))
    assert seal == draw("Thora Linklater", first)


@pytest.mark.heavy
def test_a_duel_has_one_title_even_without_its_first_entry(farness):
    def headings():
        night = read("--mechanics").partition("### The Sixth Night")[2]
        return re.findall("#### (.*)", night.partition("#### Turn 17")[0])

    assert headings() == ["A duel with Saul Hourie"]
    assert ("Tell the moment at" in read(), "What mark will you" in read()) == (False, True)
    assert ("beat the Moon" in read(), "by three injuries to two" in read()) == (False, True)
    session = Library().open()
    first = next(entry for entry in session.entries() if entry.heading.startswith("A duel"))
    book_file.change(session, {f"entries_left_out.{first.id}": "yes"})
    assert (headings(), "without the sheep" in read()) == (["A duel with Saul Hourie"], False)


@pytest.mark.heavy
@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("nights", [27, 30, 33, 39, 69])
def test_no_few_lines_of_the_contents_have_a_page_to_themselves(tmp_path, design, nights):
    days = (NIGHT + timedelta(days=n) for n in range(nights))
    entries = tuple(ManuscriptEntry(day, "free", prose="Moths.") for day in days)
    sample = replace(manuscript(tmp_path), spells=(), entries=entries, superseded=())
    made = written(sample, "pdf", tmp_path / "a.pdf", design=design)
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(made.data)]
    last = next(at for at, text in enumerate(pages) if "This is the journal" in text) - 1
    assert len(pages[last].splitlines()) > 8
