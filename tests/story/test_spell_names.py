"""The name that a located game offers for a finished spell."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.app.lore.spell_names import suggest
from companion.rules.wizard import NAME_LIMIT
from tests.story.telling import begin, moves, naming, opened
from tests.support import grimoire


@pytest.mark.parametrize(
    ("words", "subject"),
    [
        ("ice broke on the mill pond", "the Mill Pond"),
        ("A cork float with one knot", "the Cork Float"),
        ("the last keeper's boat", "the Boat"),
        ("I've tried the roots of trees", "the Roots of Trees"),
        ("lead forth my armed Saints", "the Armed Saints"),
        ("his secret cloud Amidst in thunder", "the Secret Cloud"),
        ("saw the king's ship wreck'd", "the King's Ship"),
        ("unctuous vapour", "the Unctuous Vapour"),
        ("the O'Brien's cat", "the Cat"),
        ("and so it was", ""),
        ("la lune sur les toits", ""),
    ],
)
def test_it_is_what_the_words_are_about(words, subject):
    assert suggest("Ward of", words.split()) == (subject and f"Ward of {subject}")


@settings(max_examples=100, derandomize=True)
@given(st.lists(st.text("aeThs'’-é山1", min_size=1) | st.sampled_from(["the", "of", "my"])))
def test_any_words_give_a_name_that_can_be_taken_or_none(words):
    name = suggest("Ward of", words)
    assert len(name) <= NAME_LIMIT and (not name or name.removeprefix("Ward of").strip())


def test_it_is_offered_and_taken():
    player = opened()
    shown = player.play(until="spell.name", answer=naming)[-1]
    spell = next(each for each in shown["table"]["spells"] if not each["needs"])
    name = shown["decision"]["default"]
    assert name.endswith(suggest("", spell["words"])) and suggest("", spell["words"])
    player.send(name)
    player.play(until="action", answer=naming)
    assert name in grimoire("status").out


def test_suggested_names_that_follow_each_other_begin_differently():
    pairs = []
    for seed in range(1, 5):
        *_, (_, _, last) = moves(*begin(seed=seed))
        pairs += pairwise(spell.name.split()[0] for spell in last.completed)
    assert len(pairs) > 5 and all(one != other for one, other in pairs)


def test_no_spell_is_named_for_an_adverb():
    assert suggest("Remedy for", ["so", "preposterously"]) == ""
    assert suggest("Remedy for", ["such", "folly"]) == "Remedy for Folly"
