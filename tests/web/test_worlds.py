"""Worlds in the browser: made, changed, sent, inherited, and their prompts added and struck out."""

import pytest

from companion import GamePlan
from companion.app.play import own_world
from companion.app.story import worlds
from companion.app.story.world_maker import KEYS, WorldMaker
from companion.glyph.location_emblems import _centre
from tests.web.driving import press
from tests.web.scenes import PROSE, play

ODD = "<b>{{ x }}</b> 海"


@pytest.fixture
def world(home):
    return worlds.keep(WorldMaker(1, {"name": "Patience"}))


def test_a_world_is_made_a_question_at_a_time(client):
    page = client.get("/new").send("/new", go="own")
    page = page.send("/worlds/new", answer="bleak").send("/worlds/new", answer=ODD)
    page = page.send("/worlds/new", answer="a %%secret%%")
    assert "no private text" in page.text and page.value("answer") == "a %%secret%%"
    page = page.send("/worlds/new", answer="", do="back")
    assert page.value("answer") == ODD
    for _ in KEYS[1:]:
        assert worlds.listing() == [] and b"<b>" not in page.body
        page = page.send("/worlds/new")
    (made,) = worlds.listing()
    assert (made.name, made.answers["voice"]) == (ODD, "bleak")
    assert page.value("location") == made.id


def test_a_world_is_changed_and_a_refused_line_is_given_back(client, world):
    page = client.get("/world/patience").send(
        "/world/patience", threat="x" * 200, power="Ada (she)"
    )
    assert page.value("power") == "Ada (she)" and worlds.find("patience") == world
    page.send("/world/patience", threat="The Damp")
    changed = {"threat": "the Damp", "power": "Ada (she)"}
    assert worlds.find("patience").answers == world.answers | changed


@pytest.mark.heavy
def test_a_prompt_added_in_play_is_dealt_in_that_game(client, library, world):
    session = library.new_game(GamePlan(seed=1, location="patience")).begin()
    session.answer("I sleep by the beans.")
    address = f"/g/{session.id}/world"
    client.get(address).send(address, prompt="Who waters the beans?")
    while session.decision.prompt != "Who waters the beans?":
        session.answer(PROSE if session.decision.prose else session.decision.default)
    assert session.state.asking.table == "research"


@pytest.mark.heavy
def test_an_heir_is_offered_the_ancestors_world_and_may_leave_it(client, library, world):
    ancestor = play(library.new_game(GamePlan(seed=1, location="patience")).begin(), None)
    client.get("/new?location=farness")
    page = client.get(f"/new?book=heir:{ancestor.id}")
    assert page.value("location") == "patience"
    page.send("/new", go="").send("/new")
    assert library.open().state.ancestor and library.open().table.location is None


@pytest.mark.heavy
def test_on_a_phone_a_prompt_is_struck_out_and_the_world_is_sent(browse, library, world, tmp_path):
    page = browse("phone")
    page.goto(page.url.partition("/new")[0] + "/new?location=patience")
    press(page, "text=Begin >> nth=-1")
    page.locator("textarea[name=text]").fill("I sleep by the beans.")
    struck = own_world.strikable(library.open())
    press(page, "text=This world’s prompts")
    press(page, "text=Strike it out for good")
    page.get_by_role("main").get_by_text("struck out of this world").wait_for()
    assert worlds.find("patience").struck == (struck,)
    assert "I sleep by the beans." in page.content()

    page.goto(page.url.partition("/g/")[0] + "/world/patience")
    with page.expect_download() as download:
        press(page, "text=Save it as a file")
    download.value.save_as(sent := tmp_path / download.value.suggested_filename)
    press(page, "text=Remove this world")
    press(page, "text=Take it off")
    press(page, "text=Add a friend’s world")
    assert worlds.listing() == []
    page.set_input_files("input[type=file]", sent)
    press(page, "text=Add the world")
    press(page, "summary:has-text('Struck out')")
    press(page, "text=Put back")
    page.get_by_role("main").get_by_text("may be dealt again").wait_for()
    assert worlds.listing() == [world]


def test_a_name_that_begins_with_the_has_a_capital_where_it_opens_a_line(client, library):
    made = worlds.keep(WorldMaker(1, {"name": "the Cortege"}))
    assert "The Cortege" in client.get("/new").text and "The Cortege" in client.get("/worlds").text
    session = library.new_game(GamePlan(seed=1, location=made.id)).begin()
    session.answer("I sleep by the beans.")
    assert "The Cortege · Act I" in client.get(f"/g/{session.id}").text


def test_the_initial_on_a_seal_is_not_that_of_the():
    assert _centre("initial", "the Cortege") == _centre("initial", "Cortege")
