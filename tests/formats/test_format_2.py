"""What the first release with format 2 stored, against this version. `freeze.py` made it."""

import json
import re
from pathlib import Path

import pytest

from companion import Library
from tests.formats.freeze import PASSPHRASE, SECRET, SETTINGS, TITLE, what_is_kept
from tests.formats.saves import differences, goes_on, saves, thaw
from tests.support import grimoire, mostly_heavy

RELEASE = Path(__file__).parent / "3"
NEW_DECISIONS = """
    lore.condition slot.who spell.limit spell.nature trial.second working.call working.card
    working.face
"""


def test_there_is_a_save_for_every_decision_of_earlier_releases_and_every_new_one():
    earlier = {name.partition("--")[2] for name in saves("1")} | set(saves("2"))
    assert (earlier | set(NEW_DECISIONS.split())) - set(saves("3")) == set()


@pytest.mark.parametrize("name", mostly_heavy(sorted(saves("3"), reverse=True), quick=8))
def test_a_save_opens_whole_and_goes_on(name, tmp_path, monkeypatch):
    was = thaw("3", name, tmp_path, monkeypatch)
    assert list(differences(was, what_is_kept())) == []
    assert list(differences(grimoire("status", "--json").json, was["table"])) == []
    assert list(differences(grimoire("settings", "--json").json, SETTINGS)) == []
    if was["decision"]:
        goes_on(was)


@pytest.mark.parametrize(
    ("name", "passphrase"),
    [("backup.zip", ""), pytest.param("backup.zip.age", PASSPHRASE, marks=pytest.mark.heavy)],
)
def test_a_backup_is_restored_whole(name, passphrase, tmp_path):
    was = json.loads((RELEASE / "backup.json").read_bytes())
    Library().restore(RELEASE / name, passphrase)
    assert (
        list(differences(what_is_kept() | {"table": grimoire("status", "--json").json}, was)) == []
    )
    assert was["table"]["location"] in grimoire("worlds", "list").out
    assert "ferry" in grimoire("books", "list").out.lower()
    assert grimoire("export", "-o", tmp_path / "book.md").code == 0
    book = (tmp_path / "book.md").read_text(encoding="utf-8")
    assert TITLE in book and SECRET not in book and re.search(r"At turn \d+, I wrote", book)
