import shutil
from pathlib import Path

from tests.support import Player, grimoire, pages

EXAMPLE = Path(__file__).parents[2] / "journals" / "example"


def test_the_example_is_a_whole_game_and_says_that_it_is_model_written(journals, tmp_path):
    shutil.copytree(EXAMPLE, journals)
    assert grimoire("check", "--json").json["ok"]
    assert grimoire("status", "--json").json["ending"] == "win"
    grimoire("export", "-o", tmp_path / "book.md")
    book = (tmp_path / "book.md").read_text(encoding="utf-8")
    assert "a language model played" in book and "I do not miss Ida" not in book
    assert "I do not miss Ida" in pages(journals)


def test_a_players_own_game_never_mixes_with_the_example(journals):
    shutil.copytree(EXAMPLE, journals / "example")
    assert grimoire("games", "--json").json == []
    Player.begin()
    grimoire("write", "A goat looked in.")
    assert len(grimoire("search", "goat", "--json").json) == 1
    assert "Ida" not in grimoire("muse", "recall", "Ida and the goat").out
    assert "A goat looked in." in grimoire("muse", "recall", "Ida and the goat").out
    assert grimoire("check", "--json").json["findings"] == []


def test_the_examples_book_calls_nobody_a_thing_and_agrees_with_its_prose(journals, tmp_path):
    shutil.copytree(EXAMPLE, journals)
    grimoire("export", "-o", tmp_path / "book.md")
    book = (tmp_path / "book.md").read_text(encoding="utf-8")
    assert "You mean Nan Orme." in book and "You call this Nan Orme" not in book
    assert "You call this the First Screw." in book
    assert "Given to Nan Orme." in book and "Destroyed" not in book
