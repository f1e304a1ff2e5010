"""The player's choices for their book: kept in one file, and held to in every format."""

import io
import tomllib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader

from companion import Library
from companion.app.publishing import book_file
from companion.press.book.choices import DESIGNS
from companion.ui.cli.export import Design
from tests.press.reading import FORMATS, squeezed, text_of
from tests.press.test_export import export
from tests.press.test_story import read
from tests.screen.driving import new_game, on_screen, playing
from tests.support import Player, grimoire, mostly_heavy


def kept():
    return book_file.path_of(Library().open())


def choose(values, seen=None):
    book_file.change(Library().open(), values, seen)


def entry_with(words):
    return next(entry for entry in Library().open().entries() if words in entry.prose)


def originals(journals):
    return {
        path: path.read_bytes() for path in (*journals.glob("*.md"), *journals.rglob("*.jsonl"))
    }


def test_a_title_is_remembered_until_changed_and_private_text_is_not_printed(journals):
    Player.begin("--name", "Ysolde")
    grimoire("write", input="Moths came.")
    read()
    assert not kept().exists()
    read("--title", "Lamps %%Hush%%", "--dedication", "For *Rue*,\nwho knew. %%Hush")
    book = read()
    assert ("# Lamps\n" in book, "For *Rue*" in book, "Hush" in book) == (True, True, False)
    assert grimoire("share").out.startswith("**Lamps**")
    assert grimoire("check").code == 0
    read("--title", "")
    assert ("# The Grimoire of Ysolde" in read(), "For *Rue*" in read()) == (True, True)
    assert "Lamps %%Hush%%" in kept().read_text("utf-8")


def test_the_last_releases_title_file_holds_until_it_is_taken_in():
    Player.begin()
    old = kept().with_name("title.txt")
    old.write_bytes("Æther\r\n\r\nFor Rue %%Hush\r\nhush%%\r\n".encode("utf-16"))
    book = read()
    assert ("# Æther\n" in book, "For Rue" in book, "hush" in book.lower()) == (True, True, False)
    book = read("--title", "Ether")
    assert ("For Rue" in book, "hush" in book.lower(), old.exists()) == (True, False, False)
    assert "%%Hush\nhush%%" in kept().read_text("utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_may_be_edited_and_keeps_its_comments(encoding):
    Player.begin()
    typed = '# Ask Rue.\r\nforeword = """\r\nÆther came.\r\n"""\r\n[acts]\r\n1 = "One"\r\n'
    kept().write_bytes(typed.encode(encoding))
    assert "Æther came." in read("--title", "Lamps")
    assert "# Ask Rue." in kept().read_text("utf-8")
    assert "# Lamps\n" in read()


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ('title = "Lamps', "cannot be read"),
        ('forword = "Moths"', "“forword” is none of"),
        ("title = 1984", "between quotation marks"),
        ('design = "gothic"', "one of grimoire"),
        ('entries_left_out = "3fa9"', "a list of entries"),
        ('[nights]\n3 = "Moths"', "2026-12-25"),
    ],
)
def test_a_damaged_file_stops_the_book_and_is_left_alone(typed, said):
    Player.begin()
    kept().write_text(typed, "utf-8")
    refused = grimoire("export", "-f", "md", "--title", "Other")
    assert (refused.code, said in " ".join(refused.err.split())) == (1, True)
    assert kept().read_text("utf-8") == typed


def test_a_title_that_cannot_be_kept_is_still_printed():
    Player.begin()
    kept().mkdir()
    made = grimoire("export", "-o", "a.md", "--title", "Lamps", "--json")
    assert (made.code, "cannot be kept" in made.json["warnings"][0]) == (0, True)


def test_any_foreword_comes_back_as_it_was_typed():
    Player.begin()
    session = Library().open()

    @settings(
        max_examples=40, derandomize=True, deadline=None, suppress_health_check=[*HealthCheck]
    )
    @given(st.lists(st.sampled_from([*"\n\n\r\t\\\"' é#\0\x1b\x7f\u2028a", '"""', "%%", "[acts]"])))
    def check(parts):
        values = dict.fromkeys(("foreword", "acts.1"), "".join(parts))
        book_file.change(session, values)
        assert {name: book_file.read(session).fields.get(name, "") for name in values} == values

    check()


def test_words_that_were_not_seen_or_go_all_at_once_stay_in_the_file():
    Player.begin()
    long = "I wrote this in the winter that the ferry did not run."
    for before, after in (("", "A moth"), ("A moth", "A lamp"), ("A lamp", long), (long, "")):
        choose({"foreword": after}, {"foreword": book_file.digest(before)})
    choose({"afterword": "From the phone."}, {})
    choose({"afterword": "From the desk."}, {})
    replaced = tomllib.loads(kept().read_text("utf-8"))["replaced"]
    assert [each["text"] for each in replaced] == [long, "From the phone."]
    assert ("phone" in read("--appendix"), "From the desk." in read()) == (False, True)


@pytest.mark.parametrize("format", mostly_heavy(["md", *(f for f in FORMATS if f != "md")]))
def test_the_choices_hold_in_every_format_and_change_no_page(story, journals, format):
    before, (night, decision, _) = originals(journals), story[4]
    choose(
        {
            "author": "Rue Fenn",
            "foreword": "Before it. %%Hush.%% I told them where.",
            "afterword": "After it.[^a]\n\n[^a]: A small note.\n\n%%Hush",
            "acts.2": "The <Second> Knock",
            f"nights.{night}": "Of *Moths* %%Hush%%",
            f"entries_left_out.{entry_with('Old Pell').id}": "yes",
            f"prompts_left_out.{entry_with('Moth 4 ').id}": "yes",
        }
    )
    text = text_of(export("-f", format))
    order = ("Rue Fenn", "Before it.", "I live over", "Moth 4 came.", story[-1][2], "After it.")
    places = [text.index(squeezed(each)) for each in order]
    assert places == sorted(places)
    for printed in ("The <Second> Knock", "Of *Moths*", "A small note.", story[5][1].prompt[:40]):
        assert squeezed(printed) in text
    for gone in (
        "Hush",
        "I told them where",
        "Under the board",
        "the bookseller",
        decision.prompt[:40],
    ):
        assert squeezed(gone) not in text
    assert "oldpell" not in text.rpartition("placesandthings")[2]
    assert originals(journals) == before


def test_an_entry_that_is_left_out_is_not_quoted_indexed_or_shared(story):
    assert read().count("I live over the dye works") > 1
    assert "They took Ilse" in read().partition("## People, Places")[2]
    ids = [entry_with(words).id for words in ("dye works", "They took Ilse")]
    choose({f"entries_left_out.{id}": "yes" for id in ids})
    book = read("--appendix") + grimoire("share", "1").out
    vault = "".join(note.read_text("utf-8") for note in export("-f", "vault").rglob("*.md"))
    for gone in ("dye works", "attic leaks", "They took Ilse"):
        assert gone not in book + vault
    assert "Moth 12 came for Ilse." in book.partition("## People, Places")[2]


def test_a_flag_outweighs_a_kept_switch_for_one_book(story):
    choose({"mechanics": "yes", "note_to_reader": ""})
    assert ("Turn 1" in read("--no-mechanics"), "Turn 1" in read()) == (False, True)
    assert "To the Reader" not in read()


def test_the_cover_has_the_players_picture_or_else_the_seal(journals):
    Player.begin()
    choose({"picture": "moth.png"})
    made = grimoire("export", "-o", "a.md", "--json").json
    assert ("moth.png" in made["warnings"][0], "/seal-" in read()) == (True, True)
    Image.new("RGB", (30, 20), "teal").save(journals / "moth.png")
    assert ("/picture-" in read(), "/seal-" in read()) == (True, False)
    choose({"cover": "none"})
    assert "![" not in read().partition("## ")[0]


def test_the_command_offers_every_design():
    assert [design.value for design in Design] == list(DESIGNS)


@pytest.mark.heavy
def test_each_design_has_the_same_words_on_other_pages(story, journals):
    Image.new("RGBA", (900, 600), "teal").save(journals / "moth.png")
    choose({"picture": "moth.png"})
    looks = set()
    for design in DESIGNS:
        made = export("--design", design, "--force")
        text = text_of(made)
        assert all(squeezed(prose) in text for _, _, prose in story[3:])
        pages = PdfReader(io.BytesIO(made.read_bytes())).pages
        assert len(pages[0].images) == 1
        looks |= {pages[0].get_contents().get_data(), export("-f", "html", "--force").read_bytes()}
    assert len(looks) == 2 * len(DESIGNS)


@playing
async def test_the_screen_has_a_field_for_each(journals):
    async with on_screen(new_game(3)) as hands:
        await hands.press("escape", "e")
        await hands.press("t", *"Lamps", "enter", "d", *"Rue", "enter")
        assert "Lamps" in await hands.reads()
        await hands.press("4")
        await hands.wait()
    (book,) = (journals / "exports").glob("*.md")
    assert "# Lamps\n" in book.read_text("utf-8") and "\nRue\n" in book.read_text("utf-8")
