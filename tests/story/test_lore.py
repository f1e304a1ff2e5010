"""Lore, scenes and the oracle, through the commands that a player types."""

import json
import shutil
from dataclasses import replace
from datetime import date
from itertools import pairwise
from pathlib import Path

import pytest
from pypdf import PdfReader

from companion import Library
from companion.app.lore_list import sentence_about
from companion.app.lore_suggestions import suggest
from companion.app.noticing import NewName, new_names, offers
from companion.journal.entries import Entry
from companion.rules.story_state import Lore
from tests.press.reading import squeezed
from tests.press.test_export import export
from tests.story.telling import location, naming, opened
from tests.support import Player, grimoire, pages


def lore():
    return {card["name"]: card for card in grimoire("lore", "--json").json}


def edit_pages(journals, old, new):
    for page in journals.glob("*.md"):
        page.write_text(page.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def prompts(lines):
    return [line["decision"]["prompt"] for line in lines if line["decision"]]


def until_turn(turn):
    return lambda line: line["table"]["turn"] >= turn


def test_only_a_person_who_names_no_seed_is_offered_a_location():
    for options in (["--quick"], ["--seed", 4], ["--json"], ["--location", "classic"]):
        assert grimoire("new", *options, input="\n").code == 0
        assert grimoire("status", "--json").json["location"] is None
    assert "It leans on" in grimoire("new", input="\n").out
    table = grimoire("status", "--json").json
    assert table["location"] and (table["act"], table["lore"]) == (1, [])
    grimoire("new", input="1\nYsolde\nl\nclassic\n\n")
    table = grimoire("status", "--json").json
    assert (table["location"], table["wizard"]["name"]) == (None, "Ysolde")
    assert "Did you mean `athanasia`?" in grimoire("new", "--location", "athanasi").err


def test_a_name_is_suggested_from_the_entry_and_comes_with_its_sentence():
    player = Player.begin("--location", "athanasia")
    decision = player.send("It is cold. I sleep in a dry attic over the dyer.")["decision"]
    assert (decision["id"], decision["kind"], decision["default"]) == (
        "lore.name",
        "text",
        "the dry attic",
    )
    (place,) = player.send(decision["default"])["table"]["lore"]
    assert (place["name"], place["kind"], place["part"]) == ("the dry attic", "place", "home")
    assert lore()["the dry attic"]["sentence"] == "I sleep in a dry attic over the dyer."
    assert len(player.send("For nobody.", "")["table"]["lore"]) == 1


@pytest.mark.parametrize(
    ("kind", "prose", "name"),
    [
        ("person", "They came for Ilse Varga in March. Ilse had done nothing.", "Ilse Varga"),
        ("person", "Pell said so. It was my sister who paid.", "my sister"),
        ("person", "I asked [[Old Tam|him]] twice.", "Old Tam"),
        ("place", "She put them down, in a pile, with the water climbing round the brim.", ""),
        ("promise", "I swore never to sing again.", "never to sing again"),
        ("promise", "She begged me not to tell him.", "not to tell him"),
        ("promise", "She could not ask to my face.", ""),
        ("place", "We meet at the Eel Steps, at night.", "the Eel Steps"),
        ("thing", "It is my father's razor, with the split handle.", "my father's razor"),
        ("thing", "That morning I bought a brass key from a man.", "the brass key"),
        ("promise", "I swore to bring her son home, and I will.", "to bring her son home"),
        ("thing", "A box of lighthouse matches, with four left.", "the box of lighthouse matches"),
        ("thing", "The ticket. On the back is the word later.", "the ticket"),
        ("person", "Dear Ishbel, all is well.", "Ishbel"),
        ("person", "It was Amber who rowed.", "Amber"),
        ("thing", "Nothing much. %%A brass key.%%", ""),
    ],
)
def test_suggestions(kind, prose, name):
    assert suggest(prose, kind, ["Pell"]) == name


@pytest.mark.parametrize("title", ["Miss", "Sergeant", "Frau"])
def test_a_title_that_two_people_share_brings_back_only_the_right_one(title):
    opened()
    grimoire("write", f"{title} Vi was out in the garden all day. I saw Enid at the window again.")
    grimoire("lore", "add", f"{title} Enid", "--kind", "person")
    assert lore()[f"{title} Enid"]["sentence"] == "I saw Enid at the window again."


def test_what_is_said_of_an_edit_begins_with_a_capital():
    opened()
    assert "The marrow is remembered." in grimoire("lore", "add", "the marrow").out
    assert "The marrow will come back" in grimoire("lore", "pin", "the marrow").out


def test_lore_comes_back_with_the_sentence_as_the_page_now_has_it(journals):
    player = opened()
    edit_pages(journals, "Under the board lies", "Behind the stove lies")
    asked = [p for p in prompts(player.play(until=until_turn(25), answer=naming)) if "razor" in p]
    assert "your father's razor" in asked[0]
    assert "“Behind the stove lies my father's razor.”" in asked[0]
    assert "Behind the stove" not in next(journals.glob("games/*/*.jsonl")).read_text("utf-8")


def test_a_trial_shows_the_players_own_description_of_each_spell():
    def describing(shown):
        effect = shown["decision"]["id"] == "spell.effect"
        return "It turns any lock to butter." if effect else naming(shown)

    player = opened()
    options = player.play(until="trial.spell", answer=describing)[-1]["decision"]["options"]
    assert "“It turns any lock to butter.”" in options[0]["note"] and options[-1]["id"] == "none"
    assert "⟦" not in json.dumps(options, ensure_ascii=False)
    assert "any lock to butter" in player.send(options[0]["id"])["decision"]["prompt"]


def test_a_wikilink_makes_lore_also_when_typed_later_and_not_when_private(journals):
    player = opened()
    grimoire("write", "[[Old Pell]] said no. %%[[The Heron]] knows.%% `[[code]]` ![[map.png]]")
    edit_pages(journals, "over the dye works", "over [[Crake Yard]]")
    found = lore()
    assert set(found) == {"the attic", "Ilse", "my father's razor", "Old Pell", "Crake Yard"}
    assert (found["Old Pell"]["kind"], found["Crake Yard"]["kind"]) == ("person", "place")
    assert len(grimoire("status", "--json").json["lore"]) == 5
    assert any("Crake Yard" in p for p in prompts(player.play(until=until_turn(30), answer=naming)))


def test_mending_a_wikilink_leaves_no_twin(journals):
    player = opened()
    grimoire("write", "I met [[Old Pel]].")
    player.send("research")
    edit_pages(journals, "[[Old Pel]]", "[[Old Pell]]")
    assert [name for name in lore() if "Pel" in name] == ["Old Pell"]


def test_a_name_that_is_hidden_later_stops_coming_back(journals):
    player = opened()
    edit_pages(
        journals,
        "They took Ilse Varga in March. Ilse never lied.",
        "%%They took Ilse Varga in March. Ilse never lied.%%",
    )
    lines = player.play(answer=naming)
    outputs = [grimoire(*command).out for command in (["lore"], ["recap"], ["status", "--json"])]
    assert "Ilse" not in json.dumps(lines) + "".join(outputs)
    assert "private text" in grimoire("lore", "add", "Ilse").err


def test_undo_takes_lore_back_with_its_move():
    player = opened()
    assert len(player.send({"undo": True})["table"]["lore"]) == 2
    player.send("my razor", "research", "", "")
    player.play(until="entry")
    assert "Wick" in json.dumps(player.send("I met [[Wick]].")["table"]["lore"])
    assert "Wick" not in json.dumps(player.send({"undo": True})["table"]["lore"])


@pytest.mark.parametrize(
    "name", ["Кошка", "古い鍵", "مفتاح", "<b>*x*</b> {{ 1 }} | # [y](z)", "🔑"]
)
def test_a_name_in_any_script_or_full_of_markup_is_text(name, tmp_path):
    player = Player.begin("--location", "athanasia")
    player.send("Home.", "", "Why.", "", "It.", name)
    assert list(lore()) == [name]
    assert any(name in prompt for prompt in prompts(player.play()))
    assert grimoire("export", "-o", tmp_path / "book.html").code == 0
    assert "<b>" not in (tmp_path / "book.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("x" * 121, "120 characters"),
        ("...", "needs a letter"),
        ("a %%b%%", "private"),
        ("a\x07", "control"),
    ],
)
def test_a_bad_name_is_refused_with_a_reason(name, why):
    player = Player.begin("--location", "athanasia")
    shown = player.send("Home.", name)
    assert why in shown["error"] and shown["decision"]["id"] == "lore.name"
    assert why in grimoire("lore", "add", name).err


def test_a_name_in_another_case_is_the_same_lore():
    player = Player.begin("--location", "athanasia")
    assert len(player.send("Home.", "the Mill", "Why.", "MILL")["table"]["lore"]) == 1
    assert "in the lore already" in grimoire("lore", "add", "mill").err
    assert "cannot be empty" in grimoire("lore", "add", " ").err


def test_lore_can_be_added_renamed_joined_pinned_and_retired():
    player = opened()
    for words in (
        ("add", "Varga", "--kind", "person"),
        ("join", "varga", "Ilse"),
        ("rename", "attic", "Crake House"),
        ("pin", "Ilse"),
        ("retire", "my father's razor"),
    ):
        assert grimoire("lore", *words).code == 0
    found = lore()
    assert (found["Ilse"]["aliases"], found["Ilse"]["pinned"]) == (["Varga"], True)
    assert found["Crake House"]["sentence"] == "The attic leaks."
    assert not any("razor" in p for p in prompts(player.play(answer=naming))[:-1])
    assert "No lore is called" in grimoire("lore", "pin", "nobody").err


def test_lore_scenes_and_the_oracle_in_json_play_use_no_turn(journals):
    player = opened()
    before = player.last["decision"]
    assert player.send({"lore": {"edit": "kind", "name": "Ilse", "to": "other"}})["error"] is None
    (scene,) = player.send({"scene": {"with": "ilse", "text": "We sat."}})["events"]
    (oracle,) = player.send({"oracle": "likely"})["events"]
    assert oracle["answer"] in ("yes", "no") and player.last["decision"] == before
    assert "## A scene · Ilse" in pages(journals) and scene["text"] in pages(journals)
    for bad in (
        {"lore": "x"},
        {"lore": {"edit": "burn", "name": "Ilse"}},
        {"scene": {}},
        {"oracle": "no"},
    ):
        assert player.send(bad)["error"]


def test_lore_scenes_and_the_oracle_in_plain_play(journals):
    Player.begin("--location", "athanasia")
    typed = "In the attic.\n.\n-\nFor [[Ilse]].\n.\n\n/lore\nrename 1\nIlse Varga\n"
    typed += "/scene\nilse\nWe sat.\n.\n/oracle\nname\n"
    result = grimoire("--plain", input=typed)
    assert result.err == "" and "The oracle: " in result.out
    assert list(lore()) == ["Ilse Varga"] and "A scene · Ilse Varga" in pages(journals)


def test_a_scene_can_be_written_in_the_classic_game_too(journals):
    friend = Player.begin().send()["table"]["slots"]["H"]["name"]
    assert friend in grimoire("scene").out
    assert grimoire("scene", friend, input="We sat.").code == 0 and "We sat." in pages(journals)
    assert "Choose from" in grimoire("scene", "nobody", "Words.").err


def test_the_oracle_keeps_its_odds_and_needs_no_game():
    def yeses(odds):
        asked = (grimoire("oracle", "--json", "--odds", odds, "--seed", n) for n in range(60))
        return sum(result.json["answer"] == "yes" for result in asked)

    assert yeses("remote") < 12 and 20 < yeses("even") < 40 and yeses("near-certain") > 48
    assert len(grimoire("oracle", "--words", "--json").json["answer"].split()) == 2
    assert grimoire("oracle", "--name", "--json").json["answer"]
    assert "Choose from" in grimoire("oracle", "--odds", "long").err


@pytest.mark.parametrize("harm", ["remove", "manifest", "prompts", "template"])
def test_a_location_edited_or_removed_in_mid_game_leaves_it_playable(tmp_path, harm):
    grimoire("packs", "new", "salt", "--location")
    player = opened("--rules", "one-evening", where="./salt")
    player.play(until=until_turn(6), answer=naming)
    if harm == "remove":
        shutil.rmtree(tmp_path / "salt")
    for file in (tmp_path / "salt").glob("location.toml" if harm == "manifest" else "[aor]*.toml"):
        broken = file.read_text("utf-8").replace("{{", "{{ (") if harm == "template" else "[[["
        file.write_text(broken, encoding="utf-8")
    assert player.play(answer=naming)[-1]["decision"] is None
    assert ("is gone or cannot be read" in grimoire("status").err) == (
        harm in ("remove", "manifest")
    )


def test_an_heir_finds_the_ancestors_lore_and_spells(journals):
    old = opened("--rules", "one-evening").play(answer=naming)[-1]["table"]
    heir = Player.begin("--location", location(), "--inherit", old["wizard"]["name"], seed=2)
    spells = {spell["name"] for spell in old["finished"] if spell["fate"] == "complete"}
    assert spells and spells | {"the attic", "Ilse"} <= set(lore())
    asked = " ".join(prompts(heir.play(until=until_turn(20), answer=naming)))
    assert f"{old['wizard']['name']} wrote: “" in asked and any(name in asked for name in spells)
    edit_pages(
        journals,
        "They took Ilse Varga in March. Ilse never lied.",
        "%%They took Ilse Varga in March. Ilse never lied.%%",
    )
    assert "Ilse" not in lore()


def test_what_an_ancestor_called_mine_is_not_the_heirs_own():
    own = Lore(1, "my father's ring", "thing", "link", 0, 0)
    assert own.addressed == "your father's ring"
    assert replace(own, origin="heir").addressed == "the last wizard's father's ring"


def test_a_person_is_recalled_by_a_sentence_about_them_and_not_their_house():
    texts = (
        "Peter Flett had a ticket, and did not use it.",
        "It is a mile from Peter's house.",
    )
    entries = [Entry(str(n), date(2026, 1, 1), Path(), prose=text) for n, text in enumerate(texts)]
    peter = Lore(1, "Peter Flett", "person", "link", 0, 0)
    assert sentence_about(peter, entries, latest=True)[1] == texts[0]
    assert sentence_about(peter, entries[1:], latest=True)[1] == texts[1]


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


@pytest.mark.parametrize(
    ("sentence", "name", "kind"),
    [
        ("I sleep in {}.", "the Oil Store", "place"),
        ("I was born in {}.", "Marlby", "place"),
        ("It was in {}'s hand.", "Idris", "person"),
        ("{} laughed.", "Dot", "person"),
        ("I confided in {}.", "Marta", "person"),
        ("I ran into {} at the well.", "Marta", "person"),
        ("I met {}.", "April", "person"),
        ("It was in {}.", "April", "other"),
        ("I live in {}.", "the Settlement", "place"),
        ("I wrote to {}.", "my sister", "person"),
        ("I carried {} home.", "the theorbo", "thing"),
        ("It is in {}.", "the kettle", "thing"),
        ("She hides ashes in {}.", "the Blue Teapot", "thing"),
        ("We drank at {}.", "the Blue Teapot", "place"),
        ("Do not come at {}.", "Yule", "other"),
        ("It came with {}.", "Compliments", "other"),
        ("I had a first in {}.", "Hydromancy", "other"),
    ],
)
def test_a_link_and_a_bare_name_are_given_the_same_kind(sentence, name, kind):
    opened()
    grimoire("write", sentence.format(f"[[{name}]]"))
    assert {each["name"]: each["kind"] for each in grimoire("lore", "--json").json}[name] == kind
    offered = new_names(sentence.format(name), [], {})
    assert offered == [NewName(name, kind)] * (kind != "other" and not name.islower())


def test_a_name_from_any_entry_of_the_last_turn_is_offered():
    opened()
    session, texts = Library().open(), ["I met Mrs Tuckwell.", "It rained."]

    def take_a_turn(action):
        session.answer(action)
        while (decision := session.decision).id != "action":
            usual = "" if decision.id == "lore.name" else decision.default
            session.answer((texts.pop(0) if texts else "So.") if decision.prose else usual)

    take_a_turn("quest")
    assert not texts and offers(session) == [NewName("Mrs Tuckwell", "person")]
    take_a_turn("perform")
    assert offers(session) == []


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
