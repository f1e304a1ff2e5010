"""Games stored by earlier versions, which every later version must open.

Each numbered folder is one release. Never change what is in it: add a folder for the next.
The prose in these games is model-written.
"""

import json
import shutil
from pathlib import Path

import pytest

from companion.app.saves.states import load_state
from companion.base.prose import public
from companion.journal.folder import Folder
from companion.rules import games
from tests.support import Player, grimoire

HERE = Path(__file__).parent
FROZEN = ["1/finished", "1/half-played"]


def thaw(name, journals):
    shutil.copytree(HERE / name, journals)
    folder = Folder(journals)
    return folder.open(folder.latest()), json.loads((HERE / f"{name}.json").read_bytes())


def fields(given, wanted):
    return {name: given[name] for name in wanted}


@pytest.mark.parametrize("name", FROZEN)
def test_a_frozen_game_has_the_same_table_and_entries(journals, name):
    journal, was = thaw(name, journals)
    table = grimoire("status", "--json").json
    assert fields(table, was["table"]) == was["table"]
    for spell, frozen in zip(table["spells"], was["spells"], strict=True):
        assert fields(spell, frozen) == frozen
    for entry, frozen in zip(journal.entries(), was["entries"], strict=True):
        assert fields(vars(entry) | {"night": str(entry.night)}, frozen) == frozen
    assert grimoire("check", "--json").json["findings"] == []


@pytest.mark.parametrize("name", FROZEN)
def test_every_frozen_state_can_be_taken_up(journals, name):
    journal, was = thaw(name, journals)
    waiting = [games.pending(load_state(line.state)) for line in journal.lineage()]
    assert all(waiting[:-1]) and bool(waiting[-1]) == (was["table"]["ending"] is None)


def test_the_finished_game_exports(journals, tmp_path):
    _, was = thaw("1/finished", journals)
    assert grimoire("export", "-o", tmp_path / "book.md").code == 0
    book = (tmp_path / "book.md").read_text(encoding="utf-8")
    first = next(entry["prose"] for entry in was["entries"] if entry["prose"])
    assert public(first) in book and "луна" in book and "whose hand" not in book


def test_the_half_played_game_draws_the_same_card_and_plays_to_its_end(journals):
    _, was = thaw("1/half-played", journals)
    assert any(spell["cards"] for spell in was["spells"])
    player = Player()
    events = player.send("research")["events"]
    assert next(event["card"] for event in events if event["type"] == "drew") == was["next"]
    assert player.play()[-1]["decision"] is None


def test_the_example_of_release_1_opens_whole(journals, tmp_path):
    shutil.copytree(Path(__file__).parent / "1" / "example", journals)
    assert grimoire("check", "--json").json["ok"]
    assert grimoire("status", "--json").json["ending"] == "win"
    grimoire("export", "-o", tmp_path / "book.md")
    book = (tmp_path / "book.md").read_text(encoding="utf-8")
    assert "a language model played" in book and "bored of waiting" not in book
