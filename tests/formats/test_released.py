"""What release 1.0 stored and printed, against this version."""

import json
import lzma
import re
from pathlib import Path

import pytest
from PIL import Image

from companion.app.saves.states import dump_state, load_state
from companion.rules import games
from tests.formats.saves import differences, goes_on, saves, thaw
from tests.support import converse, grimoire, mostly_heavy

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

# What may be worded otherwise than in the release. All else about a line may not differ.
WORDING = {"text", "prompt", "label", "heading", "error", "head"}
# What a note may have gained: the player's words about a spell, or a spell that they invented.
QUOTED_OR_OFFERED = re.compile(r" · “.*| Name .*, from your grimoire, .*")


def mechanics(shown):
    """A line of the JSON protocol, less its sentences and the ids of moves, which are random."""
    if isinstance(shown, dict):
        return {key: mechanics(value) for key, value in shown.items() if key not in WORDING}
    if isinstance(shown, list):
        return [mechanics(each) for each in shown if not only_tells_a_duel(each)]
    return QUOTED_OR_OFFERED.sub("", shown) if isinstance(shown, str) else shown


def only_tells_a_duel(event):
    """For a script, the release made entries of a duel's stock lines, and kept no new spell."""
    what = (event.get("type"), event.get("kind")) if isinstance(event, dict) else None
    return what in (("entry", "duel"), ("duel.learned", None))


def test_there_is_a_save_for_every_decision():
    assert sorted({name.partition("--")[2] for name in saves("1")}) == DECISIONS


@pytest.mark.parametrize("decision", DECISIONS)
def test_a_released_save_opens_at_its_decision_with_its_draft(decision, tmp_path, monkeypatch):
    for name in saves("1"):
        if name.partition("--")[2] == decision:
            goes_on(thaw("1", name, tmp_path, monkeypatch))


@pytest.mark.parametrize("number", mostly_heavy(range(len(TRANSCRIPTS)), quick=5))
def test_a_seeded_game_has_the_same_cards_costs_and_decisions(number, tmp_path):
    was = TRANSCRIPTS[number]
    Image.new("L", (1, 1)).save(tmp_path / "picture.png")
    if was["begin"]:
        assert grimoire(*was["begin"]).code == 0
    replies = iter(was["replies"])
    lines = converse([*was["play"], "--json"], lambda shown: next(replies, None))
    for at, (now, then) in enumerate(zip(lines, was["lines"], strict=True)):
        assert list(differences(mechanics(now), mechanics(then), f"line {at}")) == []
        assert bool(now["error"]) == bool(then["error"])


@pytest.mark.parametrize("number", range(len(TRANSCRIPTS)))
def test_every_state_of_a_released_game_is_migrated_to_the_decision_that_it_waited_on(number):
    states = [load_state(each) for each in TRANSCRIPTS[number]["states"]]
    asked = {line["decision"]["id"] for line in TRANSCRIPTS[number]["lines"] if line["decision"]}
    assert {decision.id for decision in map(games.pending, states) if decision} <= asked
    assert all(load_state(dump_state(state)) == state for state in states)
