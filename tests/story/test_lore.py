"""Making, editing and inheriting lore, through the commands that a player types."""

import json
import shutil
from dataclasses import replace

import pytest

from companion.rules import games
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story.lore import find, with_links
from tests.story.telling import begin, location, naming, opened
from tests.story.watching import edit_pages, lore, prompts, until_turn
from tests.support import Player, grimoire, mostly_heavy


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


def test_what_is_said_of_an_edit_begins_with_a_capital():
    opened()
    assert "The marrow is remembered." in grimoire("lore", "add", "the marrow").out
    said = grimoire("lore", "add", "to be home by spring", "--kind", "promise").out
    assert "The promise is remembered: to be home by spring." in said
    assert "The marrow will come back" in grimoire("lore", "pin", "the marrow").out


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
    "name", mostly_heavy(["<b>*x*</b> {{ 1 }} | # [y](z)", "Кошка", "古い鍵", "مفتاح", "🔑"])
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


@pytest.mark.parametrize("harm", ["remove", "manifest", "prompts", "template"])
@pytest.mark.heavy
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


@pytest.mark.heavy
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
    own = Entity("1", "my father's ring", "thing", "link")
    assert own.addressed == "your father's ring"
    assert replace(own, origin="heir").addressed == "the last wizard's father's ring"


@pytest.mark.parametrize(
    ("name", "kind", "said"),
    [
        ("A chain of office", "thing", "the chain of office"),
        ("The tuning fork", "thing", "the tuning fork"),
        ("An old soldier", "person", "an old soldier"),
        ("The Hague", "place", "The Hague"),
        ("The long way round", "spell", "The long way round"),
    ],
)
def test_an_article_that_began_the_players_sentence_has_no_capital_in_ours(name, kind, said):
    assert Entity("1", name, kind, "link").addressed == said


def test_a_linked_thing_stays_one_when_a_prompt_that_takes_anything_names_it():
    state, pack = begin(seed=1)
    state = with_links(state, {"the blue jug": "thing"})
    state = state.changed(agenda=(Step("lore.name", gives="other"), *state.agenda))
    assert find(games.apply(state, "the blue jug", pack)[0], "the blue jug").kind == "thing"
