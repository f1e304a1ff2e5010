import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from companion.base import paths
from companion.content.books import shelf
from companion.rules.engine import cards
from companion.rules.engine.chance import Chance
from companion.rules.grimoire.spells.random_spell import deal
from companion.rules.wizard import VALUES
from tests.books.making import STORY, added, page_of, plain, words_of
from tests.support import Player, grimoire, pages


def test_words_are_seeded_distinct_and_on_the_page_that_they_name():
    runs = grimoire("words", 4, "--count", 30, "--seed", 7, "--json").json
    assert runs[:5] == grimoire("words", 4, "--count", 5, "--seed", 7, "--json").json
    assert runs[:5] != grimoire("words", 4, "--count", 5, "--seed", 8, "--json").json
    assert len({tuple(run["words"]) for run in runs}) == 30
    assert len({run["book"] for run in runs}) > 4
    for run in runs:
        page = page_of(run["book_id"], run["page"])
        assert (len(run["words"]), page.title) == (4, run["book"])
        assert page.find(run["words"]) is not None


def test_text_markdown_and_json_give_the_same_run():
    Path("a.txt").write_text(STORY)
    grimoire("books", "add", "a.txt", "--title", "The *Jar*")
    command = ("words", 2, "--book", "jar", "--seed", 1)
    assert grimoire(*command, "--json").json[0]["words"] == ["green", "lightning"]
    assert grimoire(*command).out == "green lightning\n    The *Jar*, page 1\n"
    markdown = "- **green lightning** (*The \\*Jar\\**, page 1)\n"
    assert grimoire(*command, "--markdown").out == markdown
    assert grimoire(*command, "--format", "md").out == markdown


@pytest.mark.parametrize(
    "wrong", [["0"], ["31"], ["many"], ["--count", "0"], ["--json", "--markdown"]]
)
def test_wrong_usage_of_words(wrong):
    assert grimoire("words", *wrong).code == 2


def test_a_book_with_no_run_so_long_says_so_and_a_game_falls_back():
    book = added("Ash and bone and crow and dusk and ember and frost.")
    assert "no run of 12 words" in grimoire("words", 12, "--book", book).err
    assert shelf.find(shelf.open_page(shelf.find(book), 1, 12).book).bundled


def test_every_deal_is_legal_and_complete():
    values = dict(zip(cards.SUITS, VALUES, strict=False))
    spells = [deal(Chance(seed), values) for seed in range(500)]
    for spell in spells:
        assert sum(map(cards.rank, spell.cards)) == cards.rank(spell.face)
        assert len(set(spell.cards) & set(cards.NUMBERS)) == len(spell.cards)
        assert spell.lens == values[spell.cards[-1][-1]]
        assert tuple(ornament.card for ornament in spell.ornaments) == spell.cards[2:]
    assert {spell.face for spell in spells} == set(cards.FACES)
    assert {spell.cards[0] for spell in spells} == set(cards.NUMBERS)


def test_spell_shows_cards_words_lens_and_glyph(journals):
    dealt = grimoire("spell", "--count", 3, "--seed", 5, "--glyphs", "out", "--json").json
    text = grimoire("spell", "--count", 3, "--seed", 5).out
    markdown = grimoire("spell", "--count", 3, "--seed", 5, "--markdown").out
    for spell in dealt:
        assert len(spell["words"]) == cards.rank(spell["cards"][0])
        assert spell["lens"] in VALUES
        assert ElementTree.fromstring(spell["glyph"]).tag.endswith("svg")
        assert Path(spell["file"]).read_text(encoding="utf-8") == spell["glyph"]
        for shown in (" ".join(spell["words"]), spell["lens"], cards.name(spell["face"])):
            assert shown in text
            assert shown in markdown
    assert sum("\u2800" < c <= "\u28ff" for c in text) > 200
    assert not journals.exists()


@pytest.mark.parametrize(
    ("name", "book"),
    [("MILTON", "paradise-lost"), ("The Tempest", "tempest"), ("carroll-alice", "alice")],
)
def test_a_book_is_found_by_title_or_author(name, book):
    assert grimoire("words", "--book", name, "--json").json[0]["book_id"] == book


def test_a_name_that_fits_several_books_lists_them():
    assert "macbeth, tempest, midsummer" in grimoire("words", "--book", "shakespeare").err


def test_a_book_is_known_by_its_content():
    first = added(STORY, "a.txt")
    assert added(STORY, "b.txt") == first
    edited = added(STORY.replace("eels", "owls"), "a.txt")
    assert "owls" in words_of(edited)
    assert "eels" in words_of(first)
    assert grimoire("words", "--book", "a.txt", "--json").json[0]["book_id"] == edited


def test_check_keeps_nothing_and_finds_a_damaged_copy():
    Path("a.txt").write_text(f"CHAPTER I\n\n{STORY}")
    (report,) = grimoire("books", "check", "a.txt", "--json").json
    assert (report["words"], report["begins"][:12]) == (len(STORY.split()), "The ferryman")
    assert len(grimoire("books", "list", "--json").json) == 7
    book = added(None, "a.txt")
    shelf.find(book).path.write_text("spoiled")
    assert "is damaged" in grimoire("books", "check", book).err
    assert grimoire("books", "remove", book).code == 0
    assert Path("a.txt").exists()
    assert words_of(added(None, "a.txt")) == plain(STORY)
    assert "comes with the program" in grimoire("books", "remove", "alice").err


@pytest.mark.parametrize("harm", ["deleted", "cut short", "altered", "not writable"])
def test_the_cache_and_the_file_can_both_be_lost(harm):
    shutil.rmtree(paths.cache_dir())
    book = added(STORY)
    before = grimoire("words", "--book", book, "--seed", 1).out
    Path("book.txt").unlink()
    (file,) = (paths.cache_dir() / "books").iterdir()
    if harm == "cut short":
        file.write_bytes(file.read_bytes()[:5000])
    elif harm == "altered":
        file.write_bytes(file.read_bytes().replace(b"lightning", b"lampshade"))
    else:
        shutil.rmtree(paths.cache_dir())
    if harm == "not writable":
        paths.cache_dir().write_text("a file in the folder's place")
    assert grimoire("words", "--book", "book.txt", "--seed", 1).out == before != ""


def test_a_book_that_has_been_read_needs_no_nltk_in_another_process():
    added(STORY)
    arguments = ["words", "--book", "book.txt", "--seed", "3"]
    command = [sys.executable, "-X", "importtime", "-m", "companion", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert done.stdout == grimoire(*arguments).out
    assert "books.shelf" in done.stderr
    assert "nltk" not in done.stderr


def first_words(player):
    player.play(until="words")
    words = player.last["decision"]["default"]
    player.play(until=lambda shown: shown["decision"]["id"] == "action")
    return words


def test_a_game_outlives_its_file_and_the_cache_and_notes_book_and_page(journals):
    Path("The Jar.txt").write_text(STORY)
    player = Player.begin("--book", "The Jar.txt")
    Path("The Jar.txt").unlink()
    shutil.rmtree(paths.cache_dir())
    assert first_words(player) in plain(STORY)
    assert "The Jar, page 1" in pages(journals).replace("*", "")


def test_a_game_outlives_the_removal_of_its_book():
    book = added(STORY)
    player = Player.begin("--book", book)
    grimoire("books", "remove", book)
    assert first_words(player) not in plain(STORY)
