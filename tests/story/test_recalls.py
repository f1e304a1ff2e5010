"""How the player's own sentences come back: in prompts, echoes, the recap and the index."""

import json
from datetime import date
from itertools import pairwise
from pathlib import Path

import pytest
from pypdf import PdfReader

from companion.app.library import Library
from companion.app.lore.telling_sentences import reminder
from companion.app.story.story_chart import story_chart
from companion.journal.entries.entry import Entry
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.story.lore_edits import LoreChange
from tests.press.reading import squeezed
from tests.press.test_export import export
from tests.story.telling import naming, opened
from tests.story.watching import edit_pages, lore, prompts, until_turn
from tests.support import Player, grimoire


@pytest.mark.parametrize("title", ["Miss", "Sergeant", "Frau"])
def test_a_title_that_two_people_share_brings_back_only_the_right_one(title):
    opened()
    grimoire("write", f"{title} Vi was out in the garden all day. I saw Enid at the window again.")
    grimoire("lore", "add", f"{title} Enid", "--kind", "person")
    assert lore()[f"{title} Enid"]["sentence"] == "I saw Enid at the window again."


def test_lore_comes_back_with_the_sentence_as_the_page_now_has_it(journals):
    player = opened()
    edit_pages(journals, "Under the board lies", "Behind the stove lies")
    asked = [p for p in prompts(player.play(until=until_turn(25), answer=naming)) if "razor" in p]
    assert "your father's razor" in asked[0]
    assert "“Behind the stove lies my father's razor.”" in asked[0]
    assert "Behind the stove" not in next(journals.glob("games/*/*.jsonl")).read_text("utf-8")


def test_a_trial_shows_the_players_own_description_of_each_spell():
    def describing(shown):
        if shown["decision"]["id"] == "spell.limit":
            return ""
        effect = shown["decision"]["id"] == "spell.effect"
        return "It turns any lock to butter." if effect else naming(shown)

    player = opened()
    options = player.play(until="trial.spell", answer=describing)[-1]["decision"]["options"]
    assert "“It turns any lock to butter.”" in options[0]["note"] and options[-1]["id"] == "none"
    assert "⟦" not in json.dumps(options, ensure_ascii=False)
    assert "any lock to butter" in player.send(options[0]["id"])["decision"]["prompt"]


def test_a_person_is_recalled_by_a_sentence_about_them_and_not_their_house():
    texts = (
        "Peter Flett had a ticket, and did not use it.",
        "It is a mile from Peter's house.",
    )
    entries = [Entry(str(n), date(2026, 1, 1), Path(), prose=text) for n, text in enumerate(texts)]
    peter = Entity("1", "Peter Flett", "person", "link")
    assert reminder(peter, entries) == texts[0]
    assert reminder(peter, entries[1:]) == ""


@pytest.mark.heavy
def test_an_echo_rests_four_turns():
    player = opened()
    grimoire("write", " ".join(f"==Line {n} of mine.==" for n in range(20)))
    lines = player.play(answer=naming)[:-1]
    turns = [
        line["table"]["turn"] for line in lines if "You marked this" in line["decision"]["prompt"]
    ]
    assert len(turns) > 1 and all(b - a > 4 for a, b in pairwise(turns))


def test_the_recap_tells_of_acts_arcs_and_lore():
    opened().play(until=lambda line: line["table"]["act"] == 2, answer=naming)
    recap = grimoire("recap", "--json").json
    assert recap["acts"] == ["Act I: The Lists", "Act II: The Knock"] and recap["arcs"][0]["quote"]
    told = grimoire("recap").out
    assert all(
        part in told for part in ("Act I: The Lists", "Friends and foes", "The attic leaks.")
    )


def test_the_recap_keeps_a_mothers_death_among_many_entries():
    player = Player.begin(seed=3)
    player.play(until=until_turn(8))
    grimoire("write", "It rained. The post was late again, and wet. My mother died on Tuesday.")
    player.play(until=until_turn(30))
    assert "“My mother died on Tuesday.”" in grimoire("recap").out


def test_lore_is_quoted_with_a_whole_speech_and_never_by_its_bare_name():
    opened()
    grimoire("write", 'I said, "Stop. Put down the [[lamp]]," and he did. It was [[Osk]]. He wept.')
    quoted = {each["name"]: each["sentence"] for each in grimoire("lore", "--json").json}
    assert quoted["lamp"] == 'I said, "Stop. Put down the lamp," and he did.'
    assert quoted["Osk"] == "It was Osk. He wept."


@pytest.mark.heavy
def test_a_quotation_of_a_speech_has_one_pair_of_marks():
    player = Player.begin("--location", "athanasia")
    said = "No person shall keep bees in the attic of the dye works."
    player.send(f"“{said}”", "the attic")
    prompts = []
    player.play(answer=lambda shown: prompts.append(shown["decision"]["prompt"]) or naming(shown))
    quoting = [each for each in prompts if said in each]
    assert quoting and all(f"“{said}”" in each and "““" not in each for each in quoting)


def test_lore_that_the_prose_never_names_has_the_page_of_the_entry_that_made_it():
    player = Player.begin("--location", "athanasia")
    player.send("It leaks, and I would live nowhere else.", "Gull House")
    pages = [squeezed(page.extract_text()) for page in PdfReader(export()).pages]
    first = next(n for n, page in enumerate(pages, 1) if "nowhereelse" in page)
    assert any(f"gullhouseplace{first}itleaks" in page for page in pages)


def test_a_place_is_not_recalled_by_another_of_its_kind():
    texts = ("I slept under the hearse.", "They gave me the spare hearse, which follows behind.")
    entries = [Entry(str(n), date(2026, 1, 1), Path(), prose=text) for n, text in enumerate(texts)]
    hearse = Entity("1", "the Hearse", "place", "link")
    assert reminder(hearse, entries) == texts[0]
    assert reminder(hearse, entries[1:]) == ""


def test_a_parting_quotes_the_sentence_that_told_of_it():
    player = opened()
    slots = player.play("action")[-1]["table"]["slots"].values()
    name = next(each["name"] for each in slots if each)
    player.send("research")
    player.play("entry")
    told = "She died before the kettle boiled."
    player.send({"lore": {"edit": "pronouns", "name": name, "to": "she/her"}})
    player.send(f"{name} is a great one for burying bulbs. {name} sat down. {told}")
    player.send({"lore": {"edit": "condition", "name": name, "to": "dead"}})
    asked = [each for each in prompts(player.play(until=until_turn(4))) if name in each]
    assert f"“{told}”" in asked[0]


def test_the_chart_has_lore_that_was_named_after_an_entry_and_never_in_one():
    player = Player.begin("--location", "athanasia")
    player.send("I live over the dye works.", "the Dry Ark")
    (row,) = story_chart(Library().open()).rows
    assert (row.name, row.mentions) == ("the Dry Ark", (0,))


def test_the_chart_puts_a_change_at_the_last_mention_in_its_turn():
    player = Player.begin("--location", "athanasia")
    player.send("[[Pell]] lets me the room.", "", "Pell mends the roof.", "", "Pell fell from it.")
    player.send({"lore": {"edit": "condition", "name": "Pell", "to": "dead"}})
    (row,) = (row for row in story_chart(Library().open()).rows if row.name == "Pell")
    assert row.changed == row.mentions[-1] == 2


def test_one_who_has_been_freed_is_not_recalled_as_they_were_before():
    player = Player.begin("--location", "athanasia")
    player.send("[[Tomas]] is in the Annex, and so I must go back each night.", "")
    player.send({"lore": {"edit": "condition", "name": "Tomas", "to": "held"}})
    player.play(lambda shown: shown["table"]["turn"] == 5 and shown["decision"]["id"] == "action")
    session = Library().open()
    session.write("I walk beside Tomas at last, along the top of the wall.")
    session.change_lore(LoreChange("condition", "Tomas", "here"))
    (tomas,) = (each for each in session.table.lore if each.name == "Tomas")
    assert "Annex" not in reminder(tomas, session.public_entries())


def test_each_stop_but_the_last_says_to_leave_the_quests_end_for_later(journals):
    def is_open_quest(option):
        return option["id"] == "quest" and option["enabled"]

    player = opened()
    player.play("action")
    player.play(lambda shown: any(map(is_open_quest, shown["decision"]["options"])))
    lines = [player.send("quest"), *player.play("action")]
    stops = [each["decision"]["prompt"] for each in lines if each["decision"]["id"] == "entry"]
    assert len(stops) > 1
    assert ["More stops" in each for each in stops] == [True] * (len(stops) - 1) + [False]
    assert not any("More stops" in each.read_text("utf-8") for each in journals.glob("*.md"))


@pytest.mark.parametrize(
    ("prose", "is_hers"),
    [
        ("Barnaby Okafor died on the bridge, and nobody came.", False),
        ("They say that the Lesser Okafor died on the bridge.", False),
        ("On Sunday Okafor died on the bridge, and nobody came.", True),
        ("Poor Mrs Okafor died on the bridge, and nobody came.", True),
    ],
)
def test_a_surname_after_another_given_name_is_a_relatives(prose, is_hers):
    player = opened()
    player.play("entry")
    grimoire("lore", "add", "Adaeze Okafor", "--kind", "person")
    offers = [each["name"] for each in player.send(prose)["offers"] if each["to"] == "dead"]
    assert offers == (["Adaeze Okafor"] if is_hers else [])
    assert ("on the bridge" in grimoire("lore").out) == is_hers
