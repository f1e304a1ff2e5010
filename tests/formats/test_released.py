"""What each release stored and printed, against this version. `freeze.py` made the files."""

import json
import lzma
import re
import tarfile
from functools import cache
from pathlib import Path

import pytest

from companion.journal.folder import Folder
from tests.formats.freeze import DRAFT, LINE, PICTURE
from tests.support import Player, converse, grimoire

RELEASE = Path(__file__).parent / "1"
DECISIONS = """
    action bluff.length bluff.move bluff.school bluff.stake bluff.youngest card consequence
    duel.account duel.death duel.describe duel.foe duel.injury duel.mercy duel.name duel.offer
    duel.roleplay duel.rules duel.school duel.schools duel.spell duel.variant duel.variant.foe entry
    glyph.centre glyph.describe glyph.ornament glyph.picture perform.spell quest.add quest.card
    quest.source quest.spell research.place slot.choose slot.fragment slot.name slot.pronouns
    spell.effect spell.name spell.words words
""".split()  # noqa: SIM905
TRANSCRIPTS = json.loads(lzma.decompress((RELEASE / "transcripts.json.xz").read_bytes()))


@cache
def saves():
    found = {}
    with tarfile.open(RELEASE / "saves.tar.xz") as archive:
        for member in archive:
            name, _, path = member.name.partition("/")
            found.setdefault(name, {})[path] = archive.extractfile(member).read()
    return found


def differences(now, then, where=""):
    """Where `now` lacks something that `then` had. Objects may have gained fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then:
            yield from differences(now.get(key, "(missing)"), then[key], f"{where}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        for at, pair in enumerate(zip(now, then, strict=True)):
            yield from differences(*pair, f"{where}[{at}]")
    elif now != then:
        yield f"{where}: {now!r}, and was {then!r}"


def without_ids(line):
    """A line less the ids of moves, which are random."""
    return line | {"head": "", "error": line["error"] and re.sub("[0-9a-f]{8}", "", line["error"])}


def test_there_is_a_save_for_every_decision():
    assert sorted({name.partition("--")[2] for name in saves()}) == DECISIONS


@pytest.mark.parametrize("decision", DECISIONS)
def test_a_released_save_opens_at_its_decision_with_its_draft(decision, tmp_path, monkeypatch):
    for name, files in saves().items():
        if name.partition("--")[2] != decision:
            continue
        for path, data in files.items():
            (tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name / path).write_bytes(data)
        (tmp_path / name / "home" / "cache").symlink_to(tmp_path / "home" / "cache")
        monkeypatch.setenv("GRIMOIRE_HOME", str(tmp_path / name / "home"))
        monkeypatch.setenv("GRIMOIRE_JOURNALS", str(tmp_path / name / "journals"))
        was = json.loads(files["shown.json"])
        player = Player("--game", was["game"])
        now = player.send()
        journal = Folder(tmp_path / name / "journals").open(was["game"])
        assert (journal.draft(), journal.line_draft()) == (DRAFT, LINE)
        waiting = was["decision"] | ({"draft": DRAFT} if "draft" in was["decision"] else {})
        expected = {"head": was["head"], "table": was["table"], "decision": waiting}
        assert list(differences(now, expected)) == []
        answer = DRAFT if "draft" in waiting else waiting.get("default", "QH")
        assert player.send(answer)["error"] is None
        assert player.last["head"] != was["head"]


@pytest.mark.parametrize("number", range(len(TRANSCRIPTS)))
def test_a_released_transcript_replays(number, tmp_path, journals, monkeypatch):
    """The stored states are the same too, so a draft, keyed by its state, is never orphaned."""
    was = TRANSCRIPTS[number]
    monkeypatch.setattr("os.fsync", lambda handle: None)
    (tmp_path / "picture.png").write_bytes(PICTURE)
    if was["begin"]:
        assert grimoire(*was["begin"]).code == 0
    replies = iter(was["replies"])
    lines = converse([*was["play"], "--json"], lambda shown: next(replies, None))
    for at, (now, then) in enumerate(zip(lines, was["lines"], strict=True)):
        assert list(differences(without_ids(now), without_ids(then), f"line {at}")) == []
    folder = Folder(journals)
    assert [line.state for line in folder.open(folder.latest()).lineage()] == was["states"]
