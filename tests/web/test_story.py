"""Locations, lore, scenes, trials and the oracle, through the pages' own forms."""

import html
import re
from urllib.parse import quote, urlencode

import pytest

from companion import GamePlan
from companion.app.writing.editor_drafts import EditorDrafts
from companion.rules.grimoire.story.lore_edits import LoreChange
from tests.support import pages
from tests.web import scenes

ODD = "Pell & <b>Sons</b>/Daughters? #1"


@pytest.fixture
def story(library):
    """A located game at its second prompt, in which the Salt Loft has been named."""
    return scenes.located(library, lambda session: session.table.lore)


def lore(session):
    session.refresh()
    return {card.name: card for card in session.lore()}


def test_a_location_is_offered_and_another_is_chosen_with_what_was_typed_kept(client, library):
    page = client.get("/")
    assert page.value("location") in [place.id for place in library.locations()]
    for place in library.locations():
        page = page.send("/new", go=place.id, name="Ysolde")
        assert page.value("goal") in place.goals and page.value("name") == "Ysolde"
        assert place.description.replace("'", "’") in page.text
        emblem = re.search(r'class="seal" src="([^"]*)"', page.html)[1]
        assert f"The emblem of {html.escape(place.name)}" in client.get(emblem).html
    opening = page.send("/new")
    session = library.open()
    assert (session.table.location.id, session.state.book) == (place.id, place.book)
    assert f"Act I {place.acts[0]}".replace("'", "’") in opening.text


def test_the_classic_game_can_be_chosen_and_no_folder_can(client, library, tmp_path):
    library.packs.begin(tmp_path / "mine", location=True)
    page = client.get("/new")
    for field in ("location", "go"):
        assert "not on offer" in page.send("/new", **{field: str(tmp_path / "mine")}).text
    page.send("/new", go="").send("/new")
    assert library.open().table.location is None


def test_a_location_of_ones_own_is_uploaded_and_played(client, library, tmp_path):
    names = library.packs.begin(tmp_path / "mine", location=True)
    files = [(name, (tmp_path / "mine" / name).read_bytes()) for name in names]
    assert "is on the shelf" in client.get("/shelf").send("/shelf/packs", files, name="Fen").text
    client.get("/new").send("/new", go="fen").send("/new")
    assert library.open().table.location.id == "fen"


def test_lore_is_named_after_an_entry_or_skipped(client, library):
    session = scenes.located(library, scenes.at("entry"))
    naming = client.get("/").send(text="I live over the chandler's, in the Salt Loft.")
    assert naming.value("line") == "the Salt Loft"
    naming.send().send(text="For Old Pell.").send(do="nothing")
    assert list(lore(session)) == ["the Salt Loft"]
    assert "your home I live over the chandler’s" in client.get(f"/g/{session.id}/lore").text


def test_lore_comes_back_with_the_players_sentence(client, library):
    scenes.located(library, lambda s: s.decision and "“The Salt Loft was" in s.decision.prompt)
    shown = re.findall(r'class="recalled".*?</figure>', client.get("/").html)
    assert any(">The Salt Loft was cold.<" in figure for figure in shown)


def test_lore_is_added_renamed_pinned_retired_and_joined_and_the_draft_stays(story, client):
    client.get("/").send(text="Half a thought", do="picture")
    listing = client.get(f"/g/{story.id}/lore")
    refused = listing.send("add", edit="add", add="salt loft")
    assert "in the lore already" in refused.text and refused.value("add") == "salt loft"
    listing = refused.send("add", edit="add", add="Pell", kind="person")
    piece = client.get(next(link for link in listing.parsed.links if "name=Pell" in link))
    assert "needs a letter" in piece.send("rename", edit="rename", rename="…").text
    piece = piece.send("rename", edit="rename", rename=ODD)
    assert ODD in piece.text and "Also called Pell" in piece.text and "<b>" not in piece.html
    piece = piece.send("kind", edit="kind", kind="thing").send("edit", edit="pin")
    assert (lore(story)[ODD].kind, lore(story)[ODD].pinned) == ("thing", True)
    piece = piece.send("edit", edit="retire")
    assert lore(story)[ODD].retired
    assert "Choose what" in piece.send("join", edit="join").text
    piece.send("join", edit="join", join="the Salt Loft")
    assert [ODD in card.aliases for card in lore(story).values()] == [True]
    assert client.get("/").value("text") == "Half a thought"
    assert "not in the lore" in client.get(f"/g/{story.id}/lore?name=Nobody").text


def test_a_scene_keeps_its_own_draft_and_is_written_once(story, client, journals):
    story.change_lore(LoreChange("add", ODD, "person"))
    address = f"/g/{story.id}/scene?{urlencode({'with': ODD})}"
    links = client.get(f"/g/{story.id}/scene").parsed.links
    page = client.get(next(link for link in links if "Daughters" in link))
    draft = {"place": page.value("place"), "text": "We shared a pe"}
    client.post(f"/g/{story.id}/draft", draft)
    assert client.get(f"/g/{story.id}/write").value("text") == ""
    assert address in client.get(f"/g/{story.id}/unsaved").parsed.links
    asked = story.scene_with(ODD)
    page = client.get(address)
    for _ in range(2):
        page.send("place", text="We shared a pear.", was=asked.prompt)
    story.refresh()
    entry = story.entries()[-1]
    assert (entry.about["kind"], entry.prompt) == ("scene", asked.prompt)
    assert pages(journals).count("We shared a pear.") == 1 and not EditorDrafts(story).waiting()


def test_a_scene_with_someone_who_has_left_keeps_its_text(story, client):
    page = client.get(f"/g/{story.id}/scene?with={quote('the Salt Loft')}")
    story.change_lore(LoreChange("retire", "the Salt Loft"))
    kept = page.send("place", text="The stairs had gone.")
    assert "not in the story now" in kept.text and "The stairs had gone." in kept.text


def test_a_trial_shows_what_the_player_wrote_of_each_spell(client, library):
    session = scenes.located(library, scenes.at("trial.spell"))
    spell = session.table.finished[-1]
    page = client.get("/")
    choice = re.search(rf'value="{spell.face}".*?</button>', page.html, re.DOTALL)[0]
    assert spell.name in choice and "not spoken to" in choice and "<img" in choice
    assert "The spell is cast" in page.send(answer=spell.face).html


def test_the_oracle_answers_with_a_game_and_without(story, client, library):
    for base, oracle in (("", library.oracle), (f"/g/{story.id}", story.oracle)):
        for ask in ("remote", "near-certain", "words", "name"):
            shown = client.get(f"{base}/oracle?ask={ask}&seed=7").text
            assert oracle(ask, 7).text.replace("'", "’") in shown
        assert client.get(f"{base}/oracle?ask=maybe&seed=x").status == 200


@pytest.mark.heavy
def test_every_decision_of_a_short_game_in_each_location_is_played(client, library):
    for seed, place in enumerate(library.locations()):
        session = library.new_game(GamePlan(seed, "one-evening", location=place.id)).begin()
        page = client.get(f"/g/{session.id}")
        assert "two spells of one suit" in page.text
        while decision := session.decision:
            field = "text" if decision.prose else "answer"
            answer = scenes.PROSE if decision.prose else decision.default
            page = page.send(**{field: answer}, sure="yes")
            assert page.status == 200, page.text
            session.refresh()
        for each in ("cast", "lore", "recap", "journal", "spells", "scene"):
            assert client.get(f"/g/{session.id}/{each}").status == 200


def test_a_sketch_leads_back_to_the_scene_in_which_it_was_begun(story, client):
    pad = client.get(f"/g/{story.id}/sketch?{urlencode({'place': 'scene:the Salt Loft'})}")
    assert f"/g/{story.id}/scene?with=the+Salt+Loft" in pad.parsed.links


def test_a_spell_with_a_private_part_to_its_name_is_renamed(client, library):
    session = scenes.stopped_at(library, "spell.name")
    session.answer("Ember %%for Sam%%")
    spell = scenes.play(session, "action").table.finished[-1]
    key, page = f"{spell.face}.name", client.get(f"/g/{session.id}/spells/{spell.number}")
    page.send(key, **{key: page.value(key).replace("Ember", "Cinder")})
    session.refresh()
    assert session.table.finished[-1].name == "Cinder %%for Sam%%"


def test_a_win_in_one_evening_is_of_two_faces(client, library):
    plans = (GamePlan(seed, "one-evening") for seed in range(20))
    games = (scenes.play(library.new_game(plan).begin(), None) for plan in plans)
    won = next(game for game in games if game.table.ending == "win")
    assert "Two spells of one suit: the goal" in client.get(f"/g/{won.id}").text
