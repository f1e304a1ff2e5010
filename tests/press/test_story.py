"""The book as a story: its order, its acts, its index, and the player's own title."""

import re
from dataclasses import replace

import pytest
from pypdf import PdfReader

from companion import Library
from companion.app.publishing import journal_html
from companion.press.book.manuscript import ManuscriptEntry
from companion.press.book.margin_notes import shortened
from tests.press.reading import FORMATS, squeezed, text_of
from tests.press.samples import NIGHT, manuscript
from tests.press.test_export import export
from tests.press.test_formats import written
from tests.support import grimoire


def read(*options):
    return export("-f", "md", "--force", *options).read_text(encoding="utf-8")


def test_the_story_runs_unbroken_in_acts_with_the_spells_after_it(story):
    book = read()
    chapters = re.findall(r"(?m)^## (.*)", book)
    assert chapters[:8] == [
        *("To the Reader", "The Wizard", "Act I", "Act II", "Act III", "The Ending"),
        *("What Became of Them", "The Spells"),
    ]
    told, _, after = book.partition("## The Spells")
    places = [told.index(f"\n{prose}\n") for _, _, prose in story[3:]]
    assert places == sorted(places)
    effects = [prose for _, decision, prose in story if decision.id == "spell.effect"]
    assert effects and all(effect in after for effect in effects)


@pytest.mark.heavy
def test_the_index_gives_the_first_sentence_and_the_pages(story):
    pages = [squeezed(page.extract_text()) for page in PdfReader(export()).pages]
    index = next(page for page in reversed(pages) if "placesandthings" in page)
    listed = re.search(r"ilseperson([\d,–]+)theytookilsevargainmarch\.", index)[1]
    runs = [[int(page) for page in run.split("–")] for run in listed.split(",")]
    numbers = {n for run in runs for n in range(run[0], run[-1] + 1)}
    first, later = (
        next(n for n, page in enumerate(pages, 1) if squeezed(words) in page)
        for words in ("They took Ilse", "Moth 12 came for Ilse")
    )
    assert min(numbers) == first and later in numbers
    assert all("ilse" in pages[n - 1] for n in numbers)  # the game's prompts name her too
    assert "oldpell" in index and "theatticleaks" in index


def test_margin_notes_are_short_and_the_players_own_stay_whole(story):
    html = export("-f", "html", "--mechanics").read_text("utf-8")
    notes = re.findall(r'<span class="label">.*?</span> (.*)', html)
    assert notes
    assert not re.search(
        "Words of power|joins the [JQK]|opens a spell|is complete,", "".join(notes)
    )
    assert shortened(["The 9♣ joins the Jack of Clubs, 9 of 11.", "I cheated here."]) == [
        *("9♣ to J♣: 9\xa0of\xa011.", "I cheated here.")
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_only_mine_has_all_of_the_players_words_and_none_of_the_games(story, format):
    text = text_of(export("-f", format, "--only-mine"))
    table = grimoire("status", "--json").json
    assert all(squeezed(prose) in text for _, _, prose in story[3:])
    ours = [decision.prompt[:40] for _, decision, _ in story]
    ours += [
        table["wizard"]["goal"],
        *table["values"].values(),
        "Who else knew",
        "Turn 1",
    ]
    ours += ["Act I", "the lens of", "Nicholas Robinson", "A friend", "Farewell", "Night"]
    assert [each for each in ours if squeezed(each) in text] == []


@pytest.mark.parametrize("format", FORMATS)
def test_a_title_and_a_dedication(story, format):
    given = ("--title", "Moths & <Lamps> %%Hush%%", "--dedication", "For *Rue*. %%Hush%%")
    text = text_of(export("-f", format, "--until", "1", *given))
    assert text.index(squeezed("Moths & <Lamps>")) < text.index("forrue.") < text.index("ilive")
    assert "hush" not in text


def test_some_nights_keep_their_numbers_and_show_nothing_of_the_others(story):
    nights = sorted({night for night, _, _ in story})
    book = read("--since", "2", "--until", str(nights[2]))
    assert [prose for _, _, prose in story if f"\n{prose}\n" in book] == [
        prose for night, _, prose in story if night in nights[1:3]
    ]
    assert ("The Second Night" in book, "First Night" in book) == (True, False)
    assert ("They took Ilse" in book, "## The Ending" in book) == (False, False)
    assert "## The Ending" in read("--since", "last")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (("--since", "99"), "a number from 1 to"),
        (("--until", "2026-13-40"), "a date such as"),
        (("--since", "3", "--until", "2"), "Swap them"),
        (("--until", "2001-01-01"), "Nothing was written"),
        (("--title", "x" * 121), "120 characters"),
        (("--print", "-f", "epub"), "Only a PDF"),
    ],
)
def test_a_wrong_option_gets_a_sentence(story, options, said):
    result = grimoire("export", *options)
    assert (result.code, said in " ".join(result.err.split())) == (1, True)


def test_only_the_spells_of_a_night_that_has_none_is_refused():
    grimoire("new", "--quick")
    grimoire("write", input="Moths.")
    result = grimoire("export", "--since", "1", "--spells-only")
    assert (result.code, "No spell was finished" in result.err) == (1, True)


def test_the_browsers_journal_numbers_the_nights_as_the_book_does(journals):
    grimoire("--night", "2026-11-01", "new", "--quick")
    for day, prose in enumerate(("Moths.", "%%Only a secret.%%", "Lamps."), 2):
        assert grimoire("--night", f"2026-11-0{day}", "write", input=prose).code == 0
    printed = re.findall(r"### (.* Night)\n\n\*\w+, (\d+)", read())
    assert printed == [("The First Night", "2"), ("The Second Night", "4")]
    game = Library(journals).open()
    for entries in (game.public_entries(), game.entries()):
        assert {night.date.day: night.title for night in journal_html.nights(entries)} == {
            3: "Between Nights",
            **{int(day): title for title, day in printed},
        }


@pytest.mark.parametrize("format", FORMATS)
def test_a_prompt_quotes_the_player_without_the_signs_of_markdown(tmp_path, format):
    prompt = "You wrote: “1750. ==I am **not** _brave_==,[^1] 2 * 3.^[So.]” Is 5 * 6 *so*?"
    entry = ManuscriptEntry(NIGHT, "omen", prompt=prompt, prose="Yes.")
    written(replace(manuscript(tmp_path), entries=(entry,)), format, tmp_path / f"a.{format}")
    shown = "“1750. I am not brave, 2 * 3. [So.]” Is 5 * 6 *so*?"
    assert squeezed(shown) in text_of(tmp_path / f"a.{format}")


def test_no_gap_shows_where_private_text_stood(story):
    grimoire("write", input="Salt. %%Hush.%% Oil.")
    assert "Salt. Oil." in export("-f", "html").read_text("utf-8")


def test_a_forum_gets_no_bold_within_bold(story):
    grimoire("write", input="==Nobody climbs **twice**.==")
    assert "\n**Nobody climbs twice.**\n" in grimoire("share").out
