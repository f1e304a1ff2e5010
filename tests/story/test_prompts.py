"""The prompts of every bundled location, and the shared ones, as a player meets them."""

import re
from dataclasses import replace

import pytest

from companion.base import paths
from companion.base.settings import THEMES
from companion.content.packs import location_files
from companion.content.packs.storylet_files import STORY_TABLES, read_table
from companion.content.packs.templating import STORY_FACTS, render
from companion.rules.packs.pack import Facts
from companion.rules.wizard import Person, Wizard
from tests.prompts.test_prompts import BLEMISH
from tests.story.telling import BUNDLED
from tests.support import mostly_heavy

FOLDERS = {name: location_files.bundled_folder() / name for name in BUNDLED}
FOLDERS["shared"] = paths.bundled("prompts") / "story"
each_folder = pytest.mark.parametrize("where", FOLDERS)


def storylets(where):
    return [each for table in STORY_TABLES for each in read_table(FOLDERS[where], table, "")[0]]


def facts(name="Pell", pronouns="they/them"):
    person, story = Person(name, pronouns), dict.fromkeys(STORY_FACTS, "mill")
    wizard = Wizard("Ash", pronouns, "goal", {})
    return Facts(wizard, "Duty", person, person, "lantern", "Rite", "Osric", story)


def readings(storylet, known):
    """A prompt as it reads after each of its choices."""
    text = render(storylet.prompt.text, known)
    thens = [render(each.then, known) for each in storylet.prompt.consequences] or [""]
    return [f"{text} {then}".strip() for then in thens]


@each_folder
def test_every_prompt_is_at_most_sixty_words(where):
    long = [
        s.prompt.id for s in storylets(where) for r in readings(s, facts()) if len(r.split()) > 60
    ]
    assert long == []


@each_folder
@pytest.mark.parametrize(
    "who",
    mostly_heavy([("the Lamplighters", "they/them"), ("Pell", "she/her"), ("Pell", "they/them")]),
)
def test_every_prompt_renders_cleanly(where, who):
    texts = [text for each in storylets(where) for text in readings(each, facts(*who))]
    assert [text for text in texts if BLEMISH.search(text)] == []


@each_folder
def test_a_group_is_never_given_a_singular_verb(where):
    texts = [t for each in storylets(where) for t in readings(each, facts("the Lamplighters"))]
    adverb = r"(?:\w+ly |still |never |now )?"
    no_verb = r"(?!(?:as|this|unawares|across|perhaps|afterwards|yours|always)\b)"
    singular = rf"Lamplighters {adverb}{no_verb}\w*[^\Wsu]s\b|\b(?:is|was|has|does) the Lamp"
    second = r"|^The Lamplighters [^.?!:;]*, (?:and|but) (?:is|has|was|does)\b"
    assert [text for text in texts if re.search(singular + second, text)] == []


@each_folder
def test_three_in_ten_are_not_a_closing_question(where):
    endings = [text[-1] for each in storylets(where) for text in readings(each, facts())]
    assert sum(end != "?" for end in endings) >= 0.3 * len(endings)


@each_folder
def test_themes_are_ones_that_a_player_can_veil(where):
    assert {theme for each in storylets(where) for theme in each.prompt.themes} <= set(THEMES)


def test_no_two_prompts_have_the_same_text():
    texts = [each.prompt.text for where in FOLDERS for each in storylets(where)]
    assert len(set(texts)) == len(texts)


def test_a_name_that_opens_a_sentence_gets_its_capital_and_keeps_the_rest():
    known = replace(facts(), story={"place": "the Eel Steps", "thing": "iPod"})
    filled = render("{{ place }} is wet. {{ place }}, or “{{ place }}”; not {{ thing }}.", known)
    assert filled == "The Eel Steps is wet. The Eel Steps, or “The Eel Steps”; not iPod."


@pytest.mark.parametrize(
    "sentence",
    [
        *("In the seed vault", "In the Refectory", "In the Hall of Doors", "In Room 12"),
        *("In the cupboard under the stairs", "On Deck Nine", "On the roof", "On the back stairs"),
        *("At the Evening Fire", "At the tail of the line", "At the garden gate", "At 静かな海"),
        "At ?",
    ],
)
def test_a_place_has_the_preposition_that_suits_its_name(sentence):
    known = replace(facts(), story={"place": sentence.partition(" ")[2]})
    assert render("{{ place.at|capitalize }} {{ place }}", known) == sentence


def test_no_shared_prompt_puts_a_fixed_preposition_before_a_place():
    fixed = re.compile(r"\b(?i:at|in|on) \{\{ (?:commons|retreat|forbidden|place|home) \}\}")
    assert [each.prompt.id for each in storylets("shared") if fixed.search(each.prompt.text)] == []


@pytest.mark.parametrize(
    ("name", "pronouns", "sentence"),
    [
        ("Pell", "they/them", "Pell is here, tries and watches. They go."),
        ("Silas", "he/him", "Silas is here, tries and watches. He goes."),
        ("The Duchess", "they/them", "The Duchess is here, tries and watches. They go."),
        ("The Lamplighters", "they/them", "The Lamplighters are here, try and watch. They go."),
        ("Pell and Dov", "they", "Pell and Dov are here, try and watch. They go."),
        ("The Watch", "they/them, a group", "The Watch are here, try and watch. They go."),
    ],
)
def test_a_group_takes_plural_verbs(name, pronouns, sentence):
    text = (
        "{{ foe }} {{ foe.does('is') }} here, {{ foe.does('tries') }} "
        "and {{ foe.does('watches') }}."
        " {{ foe.they|capitalize }} {{ foe.verb('goes', 'go') }}."
    )
    assert render(text, replace(facts(name, pronouns), story=None)) == sentence
