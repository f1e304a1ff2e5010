"""Brunch and the duel through their forms."""

import json
import re

import pytest

from companion import GamePlan, InterludePlan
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
    assert "Extra dice: a new spell, role-play" in page.text and "on no page yet" not in page.text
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


def at_brunch(library, seed):
    session = library.new_game(GamePlan(seed, "gentle")).begin()
    return scenes.play(session, "bluff.move", action="bluff")


@pytest.mark.parametrize(("seed", "challenging"), [(3, True), (4, False)])
def test_the_last_challenge_in_a_game_shows_its_dice(client, library, seed, challenging):
    session = at_brunch(library, seed)
    while session.decision.id == "bluff.move":
        before = session.table.interlude
        move = "challenge" if challenging and before.standing else session.decision.default
        session.answer(move)
    events = last_move(session).events
    at = next(at for at, event in enumerate(events) if event.type == "bluff.shown")
    boasts = [Boast(e.data["count"], e.data["face"]) for e in events[:at] if "face" in e.data]
    shown, page = events[at].data, client.get(f"/g/{session.id}")
    first = re.search(r'<section class="reckoning".*?</section>', page.html, re.DOTALL)[0]
    assert first.count('class="counts"') == shown["found"]
    assert first.count('class="idle"') == before.in_play - shown["found"]
    assert f"claimed {[before.standing, *boasts][-1]}." in first
    assert not re.search(r" has (one|two|three) (goblin|human|orc|troll|giant|dragon)", page.text)
    unwatched = any(event.type == "bluff.shown" and not event.text for event in events)
    assert ("The others play on without you" in page.text) == unwatched
    assert page.text.count("reputation at Wizard Tower") == 1 and "By evening" not in page.text


def test_the_odds_leave_the_talk_on_the_table(client, library):
    def talk(page):
        return re.findall(r'<p dir="auto".*', page.html.partition("data-decision")[0])

    session = at_brunch(library, 3)
    while not session.table.interlude.standing:
        session.answer(session.decision.default)
    page = client.get(f"/g/{session.id}")
    asked = page.send(answer="odds")
    assert "The chance that it is true" in asked.text and "The claim is that at least" in asked.text
    assert talk(asked) and talk(asked) == talk(page)[-len(talk(asked)) :]


def test_a_boasters_name_opens_its_sentence_with_a_capital(client, library):
    session = library.new_bluff(InterludePlan(["the Miller", "the Reeve"], seed=1), rivals=0)
    scenes.play(session, "bluff.move").answer("1 orc")
    page = client.get(f"/g/{session.id}")
    page = page.send(do="take") if 'value="take"' in page.html else page
    assert re.search(r"The (Miller|Reeve) boasts of one orc", page.html.partition('"question"')[2])


def at_the_terms(client, library):
    session = scenes.located(library, scenes.at("action"))
    return session, client.get(f"/g/{session.id}").send(answer="duel").send(answer="C")


def test_a_located_duels_terms_are_one_screen(client, library):
    session, page = at_the_terms(client, library)
    assert "What do you cast?" in page.send(answer="usual", **{"duel.second": "H"}).text
    session.refresh()
    you = session.state.interlude.seats[0]
    assert you.second and you.deadly is False


def test_a_duel_to_the_death_is_asked_about_before_any_term_is_settled(client, library):
    session, page = at_the_terms(client, library)
    asking = page.send(answer="usual", **{"duel.death": "yes"})
    session.refresh()
    assert "the game ends" in asking.text and session.decision.id == "duel.rules"
    asking.send(sure="yes")
    session.refresh()
    assert session.state.interlude.seats[0].deadly


def test_variants_can_be_had_from_the_screen_of_terms(client, library):
    _, page = at_the_terms(client, library)
    assert "Which variant" in page.send(answer="variants").text
