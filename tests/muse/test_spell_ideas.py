"""Spell ideas from the written images and lenses."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.muse.spells import model_ideas, written_ideas
from companion.muse.spells.idea import lens_phrases
from companion.muse.text import model_prompts
from companion.rules.grimoire.spell import NATURES
from companion.rules.wizard import VALUES
from tests.support import grimoire

IMAGES = model_prompts.table("images")


def test_with_no_model_an_idea_has_the_words_the_lens_and_a_nature():
    found = grimoire("muse", "spell", "book", "drown", "--lens", "Greed", "--json").json
    assert (found["model"], found["large_on_offer"]) == ("", True)
    assert found["ideas"][0]["name"] == "The Drowned Book"
    assert all("your greed" in idea["effect"] for idea in found["ideas"])
    assert len({idea["nature"] for idea in found["ideas"]} & set(NATURES)) == 3


def test_every_value_fills_every_spell_and_all_eight_natures_are_there():
    spells = [spell for image in IMAGES.values() for spell in image["spells"]]
    assert {spell["nature"] for spell in spells} == set(NATURES)
    assert all(re.search("{(foe|friend|prize|hurt)}", spell["effect"]) for spell in spells)
    assert {value.lower() for value in VALUES} < model_prompts.table("lenses").keys()
    for value in (*VALUES, "Spite"):
        phrases = lens_phrases(value) | {"it": "owl"}
        assert len(set(phrases["purposes"])) == 3
        assert all(spell["effect"].format_map(phrases).endswith(".") for spell in spells)
    assert model_ideas.request(["salt"], "Spite").messages[-1][1].endswith("someone's spite")


@pytest.mark.parametrize(
    ("word", "said"), [("owls", "an owl"), ("wolves", "a wolf"), ("Xyzzy", "‘xyzzy’")]
)
def test_a_word_is_used_in_a_form_that_reads(word, said):
    assert any(said in idea.effect.lower() for idea in written_ideas.suggest([word], "Duty"))


def test_asking_again_gives_others():
    rounds = (written_ideas.suggest(["raven", "salt"], "Duty", again) for again in range(3))
    assert len({idea.effect for ideas in rounds for idea in ideas}) == 9


@given(st.lists(st.text()), st.text(), st.integers(0, 30))
def test_any_words_and_lens_give_three_ideas(words, lens, again):
    ideas = written_ideas.suggest(["{0}", "the", "salt", *words], f"{{x}} {lens}", again)
    assert len(ideas) == 3 and all(idea.name and idea.effect for idea in ideas)
