"""Which classic prompts a location borrows: those in its voice, that hand the player no past."""

import re

import pytest

from companion.content.packs import location_files
from companion.content.packs.pack_files import TABLES, PackFolder
from companion.content.packs.storybook import LoadedStorybook
from tests.story.telling import MANIFEST, location, naming
from tests.support import Player, grimoire

PROMPTS = {
    prompt.id: prompt
    for name in TABLES
    for prompts in PackFolder.open().table(name).values()
    for prompt in prompts
}
PASTS = {
    "parent": r"your (mother|father)",
    "teacher": r"your (late|old|own) teacher",
    "familiar": r"your familiar",
    "childhood": r"you grew up|your childhood|your christening|who delivered you",
}


def borrowed(settings):
    book = LoadedStorybook(location_files.read(location(manifest=settings + MANIFEST)), None)
    return {s.prompt.id: s for t in TABLES for s in book.storylets(t) if s.prompt.id in PROMPTS}


def assumed(ids):
    return {what for name in ids for what in PROMPTS[name].assumes}


@pytest.mark.parametrize(
    ("voice", "lacks", "least"),
    [("wry", "", 150), ("grave", "", 20), ("bleak", "town", 15), ("mythic", "home, town", 30)],
)
def test_every_prompt_tagged_for_a_voice_can_be_borrowed_where_it_is_spoken(voice, lacks, least):
    found = borrowed(f'voices = "{voice}"\n' + f'lacks = "{lacks}"' * bool(lacks))
    assert set(found) == {name for name, prompt in PROMPTS.items() if voice in prompt.voices}
    assert len(found) >= least


def test_there_are_four_voices_and_a_location_with_none_borrows_nothing():
    voices = {voice for prompt in PROMPTS.values() for voice in prompt.voices}
    assert voices == {"wry", "grave", "bleak", "mythic"}
    assert borrowed("") == {}


@pytest.mark.parametrize(
    ("lacks", "left"), [([], {"home", "town"}), (["Town"], {"home"}), (["home", "town"], set())]
)
def test_nothing_borrowed_assumes_what_a_location_lacks(lacks, left):
    assert assumed(borrowed(f'voices = ["wry"]\nlacks = {lacks}')) == left


def test_a_location_that_lacks_an_unknown_thing_is_told_what_it_may_lack():
    result = grimoire("packs", "check", location(manifest='lacks = ["roof"]' + MANIFEST))
    assert result.code == 1 and re.search(r"lacks.*home.*town", result.out + result.err, re.S)


@pytest.mark.parametrize("past", PASTS)
def test_a_prompt_that_plainly_hands_over_a_past_says_so(past):
    touching = [p for p in PROMPTS.values() if re.search(rf"(?i)\b({PASTS[past]})\b", p.text)]
    assert touching and [p.id for p in touching if past not in p.assumes] == []


@pytest.mark.parametrize("table", ["neutral", "stranger", "echo"])
def test_the_tables_that_every_location_falls_back_on_assume_nothing(table):
    prompts = PackFolder.open().table(table).values()
    assert assumed(prompt.id for some in prompts for prompt in some) == set()


def test_a_friend_who_is_named_only_in_a_choice_is_needed():
    assert borrowed('voices = ["wry"]')["quest-ah-2"].needs == ("friend",)


@pytest.mark.heavy
def test_a_located_game_is_dealt_classic_prompts_in_its_voice_alone():
    where = location(manifest='voices = ["wry"]\nlacks = ["home"]' + MANIFEST)
    shown = Player.begin("--location", where, seed=3).play(answer=naming)
    events = [event for line in shown for event in line["events"]]
    dealt = {event["prompt"] for event in events if event["type"] == "dealt"} & set(PROMPTS)
    assert dealt and all("wry" in PROMPTS[name].voices for name in dealt)
    assert assumed(dealt) <= {"town"}
