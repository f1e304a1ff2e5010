"""What release 1.0 stored and printed, against this version."""

import json
import lzma
import re
from functools import cache
from hashlib import sha256
from pathlib import Path

import pytest

from companion.content.packs.pack_files import TABLES, PackFolder
from companion.content.packs.pack_loader import LoadedPack
from companion.journal.folder import Folder
from tests.formats.freeze import PICTURE
from tests.formats.saves import differences, goes_on, saves, thaw
from tests.support import converse, grimoire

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

# The ids of the prompts whose text may differ from the release's. All else about them may not.
REWORDED = (Path(__file__).parent / "reworded.txt").read_text(encoding="utf-8").split()
ANY_WORDING = "⟦any wording⟧"


@pytest.fixture
def any_wording(monkeypatch):
    """A reworded prompt is still filled in, but is shown as `ANY_WORDING`."""
    texts, render = {prompts()[name].text for name in REWORDED}, LoadedPack.render

    def masked(pack, text, facts):
        filled = render(pack, text, facts)
        return ANY_WORDING if text in texts else filled

    monkeypatch.setattr(LoadedPack, "render", masked)


@cache
def places():
    """Each classic prompt in the order of its table, with its card or occasion."""
    tables = {name: PackFolder.open().table(name) for name in sorted(TABLES)}
    return [(name, key, p) for name, table in tables.items() for key in table for p in table[key]]


def prompts():
    return {prompt.id: prompt for _, _, prompt in places()}


def reworded(now, then):
    """Whether two texts differ only in the one paragraph that is a reworded prompt."""
    if not (isinstance(now, str) and isinstance(then, str) and ANY_WORDING in now):
        return False
    return bool(re.fullmatch(".+".join(map(re.escape, now.split(ANY_WORDING))), then))


def without_ids(line):
    """A line less the ids of moves, which are random."""
    return line | {"head": "", "error": line["error"] and re.sub("[0-9a-f]{8}", "", line["error"])}


def test_there_is_a_save_for_every_decision():
    assert sorted({name.partition("--")[2] for name in saves("1")}) == DECISIONS


@pytest.mark.parametrize("decision", DECISIONS)
def test_a_released_save_opens_at_its_decision_with_its_draft(decision, tmp_path, monkeypatch):
    for name in saves("1"):
        if name.partition("--")[2] == decision:
            goes_on(thaw("1", name, tmp_path, monkeypatch))


@pytest.mark.parametrize("number", range(len(TRANSCRIPTS)))
def test_a_released_transcript_replays(number, tmp_path, journals, monkeypatch, any_wording):
    """The stored states are the same too, so a draft, keyed by its state, is never orphaned."""
    was = TRANSCRIPTS[number]
    monkeypatch.setattr("os.fsync", lambda handle: None)
    (tmp_path / "picture.png").write_bytes(PICTURE)
    if was["begin"]:
        assert grimoire(*was["begin"]).code == 0
    replies = iter(was["replies"])
    lines = converse([*was["play"], "--json"], lambda shown: next(replies, None))
    for at, (now, then) in enumerate(zip(lines, was["lines"], strict=True)):
        assert list(differences(without_ids(now), without_ids(then), f"line {at}", reworded)) == []
    folder = Folder(journals)
    states = [line.state for line in folder.open(folder.latest()).lineage()]
    assert list(differences(states, was["states"], alike=reworded)) == []
    assert list(map(without_texts, states)) == list(map(without_texts, was["states"]))


def without_texts(stored):
    """Its shape and figures, so that a state is seen to have gained no field."""
    if isinstance(stored, dict):
        return {key: without_texts(value) for key, value in stored.items()}
    if isinstance(stored, list):
        return list(map(without_texts, stored))
    return "" if isinstance(stored, str) else stored


def test_the_classic_prompts_keep_their_ids_order_and_consequences():
    """The digest is that of the release's own pack."""
    kept = [
        (table, key, p.id, p.stranger, p.duel, [cost(each) for each in p.consequences])
        for table, key, p in places()
    ]
    assert sha256(json.dumps(kept).encode()).hexdigest()[:16] == "09cd3d9ff117f6c2"


def cost(consequence):
    return [
        getattr(consequence, part) for part in ("coin", "wounds", "corruption", "lose", "quest")
    ]
