"""The player sees where a book begins and ends, and moves both."""

import json
import zipfile
from pathlib import Path

import pytest

from companion.content.books import shelf
from tests.books.making import STORY, added, epub, paragraphs, plain, words_of
from tests.support import Player, grimoire

CREDIT = "Printed for Tansy, who first heard it on the ferry."
LIFE = "The poet was born beside a weir, and never afterwards left it for long.\n\n"
LATER = "\nHe died in the spring, and was much missed by the eels.\n"
BOOK = f"{CREDIT}\n\n{LIFE}{STORY}{LATER}\nTHE END\n"


def trim(*options):
    return grimoire("books", "trim", "book", *options)


def test_both_ends_move_in_and_out_and_back():
    book = added(BOOK)
    said = grimoire("books", "check", book).out
    assert "Left out before: …Printed for Tansy" in said and "Left out after: THE END" in said
    assert trim("--begin", "FERRYMAN kept", "--end", "patience for the fruit").code == 0
    assert words_of(book) == plain(STORY)
    (report,) = grimoire("books", "check", book, "--json").json
    assert report["begins"].startswith("The ferryman") and report["after"].startswith("He died")
    assert trim("--begin", "for Tansy").code == 0
    assert (added(None), words_of(book)) == (book, plain(f"{CREDIT} {STORY.join((LIFE, ''))}"))
    assert trim("--reset").code == 0
    assert words_of(book) == plain(LIFE + STORY + LATER)
    folder = shelf.find(book).path.parent
    assert grimoire("books", "remove", book).code == 0
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "why"),
    [
        (("--begin", "no such words"), "is not in the text"),
        (("--begin", "…"), "is not in the text"),
        (("--begin", "He died", "--end", "The poet"), "fewer than ten words"),
        ((), "--begin"),
    ],
)
def test_a_move_that_cannot_be_made_changes_nothing(options, why):
    book = added(BOOK)
    refused = trim(*options)
    assert refused.code and why in refused.err
    assert words_of(book) == plain(LIFE + STORY + LATER)


def test_a_bundled_book_cannot_be_moved():
    assert "not a book that you added" in grimoire("books", "trim", "alice", "--reset").err


def test_a_book_that_an_earlier_release_added_moves_inwards():
    book = shelf.find(added(LIFE + STORY))
    card = json.loads(book.path.with_suffix(".json").read_bytes())
    del card["moved"], card["file"]
    book.path.with_suffix(".json").write_text(json.dumps(card), encoding="utf-8")
    assert trim("--begin", "The ferryman").code == 0
    assert words_of(book.id) == plain(STORY)


@pytest.mark.heavy
def test_a_game_goes_on_when_its_open_page_is_left_out():
    book = added(f"{STORY}\n" * 40 + LATER)
    player = Player.begin("--book", book)
    player.play(until="words")
    assert trim("--begin", "He died").code == 0
    assert player.send(player.send()["decision"]["default"])["error"] is None


@pytest.mark.parametrize("name", ["book.txt", "book.md", "book.html", "book.epub"])
def test_private_text_is_not_kept_even_among_what_is_set_aside(name):
    text = BOOK.replace("Tansy", "%%Zorvax%%").replace("weir", "%%Zorvax%%")
    if name == "book.epub":
        book = added(None, epub({"a.html": paragraphs(text)}))
    else:
        book = added(paragraphs(text) if name == "book.html" else text, name)
    assert not [f for f in shelf.find(book).path.parent.iterdir() if b"Zorvax" in f.read_bytes()]


def test_books_of_one_title_are_told_apart_and_neither_is_removed_by_a_guess():
    ids = [added(f"Title: Jar\n\n{STORY * n}", f"draft {n}.txt") for n in (1, 2)]
    listed = grimoire("books").out
    assert "Jar (draft 1.txt)" in listed and "Jar (draft 2.txt)" in listed
    refused = grimoire("books", "remove", "jar")
    assert refused.code == 1 and all(id in refused.err for id in ids)


def test_apple_books_folder_is_read_as_it_is_or_zipped():
    with zipfile.ZipFile(epub({"a.html": paragraphs(STORY)})) as archive:
        archive.extractall("The Jar.epub")
    book = added(None, "The Jar.epub")
    assert words_of(book) == plain(STORY)
    Path("The Jar.epub/iTunesMetadata.plist").write_bytes(b"read today")
    zipfile.main(["-c", "The Jar.epub.zip", "The Jar.epub"])
    assert added(None, "The Jar.epub.zip") == book


@pytest.mark.heavy
@pytest.mark.parametrize("location", [False, True])
def test_a_removed_pack_is_not_offered_and_its_games_go_on(location):
    assert grimoire("packs", "new", "mine", *["--location"] * location).code == 0
    kept = Path(grimoire("packs", "add", "mine", "--json").json["path"])
    option = "--location" if location else "--pack"
    player = Player.begin(option, "mine" if location else str(kept))
    Path("mine").rename("elsewhere")
    assert grimoire("packs", "remove", "mine").code == 0
    assert [pack["id"] for pack in grimoire("packs", "--json").json["packs"]] == [""]
    assert grimoire("new", "--quick", option, "mine").code == 1
    assert player.send(player.send()["decision"]["default"])["error"] is None
    assert "no pack called" in grimoire("packs", "remove", "mine").err
    again = ("packs", "add", "elsewhere", "--name", "mine")
    assert "before it was removed" in grimoire(*again).err
    assert grimoire(*again, "--replace").code == 0
    assert grimoire("new", "--quick", option, "mine").code == 0
