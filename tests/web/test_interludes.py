"""Brunch and the duel through their forms."""

import json

import pytest

from companion import InterludePlan
from companion.app.play.last_move import last_move
from companion.rules.bluff.boasts import VICTIMS, Boast
from tests.web import scenes

BOAST = "I turned two orcs into my own mother-in-law"


def test_a_wizard_is_offered_and_a_boast_is_worded(client, library):
    page = client.get("/new/bluff")
    assert all(page.value(field) for field in ("name", "pronouns", "school"))
    page = page.send("name", name="Yenifrael", school="Necromancer").send(answer="1")
    refused = page.send(part=["90", "orc"], text="I sold them a bridge")
    assert "too high" in refused.text and "them a bridge" in refused.html
    heard = refused.send(part=["2", "orc"], text=BOAST).text
    assert heard.count("my own mother-in-law”") >= 2  # as it was said, and as a rival takes it up
    [entry] = library.open(library.latest_id()).entries()
    assert entry.prose.strip() == BOAST and "You open with two orcs." in entry.prompt
    assert "Yenifrael (Necromancer)" in entry.prompt


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("For nine long years I have been the terror of dragons", {}),
        ("I once turned a troll into a hatstand", {}),
        ("Liar! I sold ninety orcs a bridge", {}),
        ("Four big orcs carry me", {"count": 4, "face": 3}),
    ],
)
def test_the_bid_is_the_buttons_whatever_the_words_say(client, library, words, offered):
    session = scenes.play(library.new_bluff(InterludePlan(["Ash"], seed=1), rivals=5), "bluff.move")
    while not session.view.standing or session.view.standing < Boast(1, 4):
        session.answer(session.decision.default)
    page = client.get(f"/g/{session.id}")
    count, victim = (value for name, value in page.form("head")["values"] if name == "part")
    assert json.loads(client.post(f"/g/{session.id}/boast", {"words": words}).body) == offered
    assert page.send(text=words).status == 200
    session.refresh()
    made = next(event for event in last_move(session).events if event.type == "bluff.boast")
    assert (made.data["count"], VICTIMS[made.data["face"]]) == (int(count), victim)
    assert words in [entry.prose.strip() for entry in session.entries()]


def test_a_round_is_one_form_whose_words_outlast_a_refusal(client, library):
    session = library.new_duel(InterludePlan(seed=1), throw="sum")
    page = client.get(f"/g/{session.id}").send(answer="no")
    page.send(school="fire", text=["Stone Fist", "Every hearth pays.", "I bow."])
    page = client.get(f"/g/{session.id}")
    assert "Every hearth pays." in page.html and "on no page yet" not in page.text
    page = page.send(school="fire", text=["Ember Tax", "Every hearth pays.", "I bow."])
    assert "Extra dice: a new spell, writing" in page.text and "on no page yet" not in page.text
    session.refresh()
    assert [entry.prose.strip() for entry in session.entries()] == ["Every hearth pays.", "I bow."]


def test_leaving_the_table_asks_first(client, library):
    session = scenes.stopped_at(library, "bluff.move", action="bluff")
    asked = client.get("/").send(answer="interrupt")
    session.refresh()
    assert "stake is lost" in asked.text and session.decision.id == "bluff.move"
    asked.send(sure="yes")
    session.refresh()
    assert session.decision.id != "bluff.move"
