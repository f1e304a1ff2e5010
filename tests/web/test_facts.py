"""Saying what became of someone, a spell's finish and the last working, through the pages."""

import re

import pytest

from companion.app.writing.editor_drafts import EditorDrafts, at_head
from companion.rules.engine.percent import percent
from tests.support import pages
from tests.web import scenes

pytestmark = pytest.mark.usefixtures("journals")


def condition_of(session, name):
    session.refresh()
    return next(each.condition_word for each in session.table.entities if each.name == name)


def test_an_offer_quotes_the_sentence_and_takes_yes_or_no(client, library):
    session = scenes.located(library, scenes.at("action"))
    base = f"/g/{session.id}"
    session.write("We buried Old Pell today.")
    page = client.get(base)
    assert "We buried Old Pell today." in page.text and "Has Old Pell died?" in page.text
    assert "died?" not in page.send(f"{base}/offer", reply="no").text
    assert condition_of(session, "Old Pell") == "here"
    session.write("Old Pell is dead, I say.")
    assert "Old Pell is dead." in client.get(base).send(f"{base}/offer", reply="yes").text
    assert condition_of(session, "Old Pell") == "dead"


def test_that_is_no_longer_true_deals_another_and_keeps_what_was_typed(client, library):
    def names_pell(session):
        named = [each.name for each in session.table.callbacks]
        return scenes.at("entry")(session) and session.table.turn > 1 and "Old Pell" in named

    session = scenes.located(library, names_pell)
    base, asked = f"/g/{session.id}", session.decision.prompt
    page = client.get(base)
    assert re.search(r"Is this prompt wrong about \w.+\?", page.text)
    fields = {**dict(page.form("head")["values"]), "text": "Half a thought", "to": "dead"}
    page = client.post(f"{base}/condition?name=Old+Pell", fields)
    assert condition_of(session, "Old Pell") == "dead" and session.decision.prompt != asked
    assert "That prompt is withdrawn." in page.text
    assert EditorDrafts(session).text(at_head(session.head)) == "Half a thought"


def test_a_linked_name_is_no_person_if_an_earlier_entry_gave_it_to_an_animal(library):
    session = scenes.located(library, scenes.at("action"))
    session.write("I share it with a goose named Alderman.")
    session.write("Even [[Alderman]] will not hiss, and [[Ezra]] will not vote.")
    kinds = {each.name: each.kind for each in session.lore()}
    assert (kinds["Alderman"], kinds["Ezra"]) == ("other", "person")


def test_one_tap_in_the_cast_and_the_picture_of_the_story(client, library):
    session = scenes.located(library, scenes.at("action"))
    base, friend = f"/g/{session.id}", session.table.slots["H"].name
    session.write(f"I called on {friend}.")
    address = re.search(r'formaction="([^"]*condition[^"]*)"', client.get(f"{base}/cast").html)[1]
    page = client.post(address.replace("&amp;", "&"), {"to": "held"})
    assert f"{friend} is held captive." in page.text and condition_of(session, friend) == "held"
    assert f"{friend}: night 1; held." in client.get(f"{base}/lore").text


def test_a_spell_is_named_and_given_its_nature_limit_and_centre_on_one_screen(
    client, library, journals
):
    session = scenes.located(library, scenes.at("spell.name"))
    answers = {"spell.nature": "wards", "spell.limit": "Only on kin.", "glyph.centre": "key"}
    client.get(f"/g/{session.id}").send(line="Kinward", **answers)
    session.refresh()
    (spell,) = session.table.completed
    assert (spell.name, spell.nature, spell.centre) == ("Kinward", "wards", "key")
    assert "Only on kin." in pages(journals)
    scenes.play(session, "trial.spell").answer(spell.face)
    session.answer("It held.")
    shown = client.get(f"/g/{session.id}/spells/{spell.number}").text
    assert "Only on kin." in shown and "It wards" in shown and "Where it was cast" in shown


def test_a_new_friend_takes_one_screen(client, library):
    session = scenes.located(library, scenes.at("slot.name"))
    answers = {"slot.pronouns": "he/him", "slot.fragment": "We shared an oar."}
    client.get(f"/g/{session.id}").send(line="Hob", **answers)
    session.refresh()
    (hob,) = (each for each in session.table.slots.values() if each and each.name == "Hob")
    assert (hob.pronouns, hob.fragment) == ("he/him", "We shared an oar.")


@pytest.mark.parametrize(
    ("first", "answers"),
    [
        ("spell.name", {"spell.nature": "wards", "spell.limit": "On kin.", "glyph.centre": "key"}),
        ("spell.name", {"spell.nature": "wards", "spell.limit": "", "glyph.centre": ""}),
        ("slot.name", {"slot.pronouns": "he/him", "slot.fragment": "We shared an oar."}),
    ],
)
def test_undo_leads_back_to_a_shared_screen_as_it_was_filled_in(client, library, first, answers):
    session = scenes.located(library, scenes.at(first))
    page = client.get(f"/g/{session.id}").send(line="Hob", **answers).send(do="undo")
    session.refresh()
    assert session.decision.id == first
    fields = dict(page.form("head")["values"])
    given = {name: text for name, text in answers.items() if text} | {"line": "Hob"}
    assert {name: fields[name].strip() for name in given} == given
    page.send()
    assert not EditorDrafts(session).waiting()


def test_a_turn_that_finishes_a_spell_takes_at_most_eight_taps(client, library):
    def finishes_next(session):
        needs = [spell.needs for spell in session.table.spells if len(spell.cards) > 1]
        top = session.state.deck[0]
        return scenes.at("action")(session) and [top[:-1]] == [str(n) for n in needs]

    session = scenes.located(library, finishes_next)
    made, page, taps = len(session.table.completed), client.get(f"/g/{session.id}"), 0
    while len(session.table.completed) == made:
        decision = session.decision
        answer = "research" if decision.id == "action" else decision.default
        field = "text" if decision.prose else "answer" if decision.options else "line"
        page = page.send(**{field: "So." if decision.prose else answer})
        taps += 2 if decision.prose else decision.id not in ("consequence", "lore.name")
        session.refresh()
    assert taps <= 8


def test_the_last_working_shows_the_stakes_the_prices_and_the_odds(client, library):
    session = scenes.located(library, scenes.at("working.call"))
    page = client.get(f"/g/{session.id}")
    odds = percent(session.table.working.chance)
    assert "Old Pell" in page.html.partition("<dt>For</dt>")[2][:40]
    assert f"{odds} to win" in page.text and "a value ±1" in page.text
    assert ("a spell ±1" in page.text) == ("spell" in session.table.working.can_give)
    assert 'class="spent"' not in page.html
    assert "Your treasure is the thing that you named" in page.html


def test_a_new_person_is_remembered_with_how_they_stand_in_one_tap(client, library):
    session = scenes.located(library, scenes.at("action"))
    base = f"/g/{session.id}"
    session.write("I wrote to my sister Lettice.")
    page = client.get(base)
    assert "Remember Lettice as a person?" in page.text
    assert "Yes here Yes gone away Yes held captive Yes dead No" in page.text
    page.send(f"{base}/offer", reply="away")
    assert condition_of(session, "Lettice") == "away"
