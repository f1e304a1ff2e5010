"""What a newcomer is told, and where their unfinished writing goes."""

import pytest

from companion import GamePlan
from companion.app.play.last_move import last_move
from companion.app.writing import repair
from companion.app.writing.editor_drafts import EditorDrafts, at_entry
from companion.rules.grimoire.story.lore_edits import LoreChange
from tests.web import scenes


def test_a_new_device_offers_to_restore_a_backup(client):
    assert '<a href="/backup">Restore a backup</a>' in client.get("/").html


@pytest.mark.heavy
def test_consort_says_what_its_card_means_and_how_to_correct_a_prompt(client, library):
    session = scenes.located(library, scenes.at("action"))
    page = client.get(f"/g/{session.id}").send(answer="consort")
    assert "suit says whom you meet" in page.text
    seen = []
    for _ in range(5):  # the three hints on writing come first
        session = scenes.located(library, lambda s: s.decision.prose and s.table.callbacks)
        seen.append("If this prompt contradicts your story" in client.get(f"/g/{session.id}").text)
    assert seen.count(True) == 1


def test_a_late_answers_draft_is_recovered_under_its_prompt(library):
    session = scenes.stopped_at(library, "entry")
    while len(session.waiting()) < 2:
        scenes.play(session, "entry").answer("")
    first, second = session.waiting()
    EditorDrafts(session).keep(at_entry(first.id), "The heron, at last.")
    mending = library.repair()
    [finding] = repair.chosen(mending.check(), [], forgetting=False)
    mending.mend(finding)
    session.refresh()
    [entry] = [each for each in session.entries() if "The heron, at last." in each.prose]
    assert (entry.heading, entry.prompt) == (first.heading, first.prompt)
    assert [each.id for each in session.waiting()] == [second.id] and mending.check() == []


def test_an_emptied_slot_is_explained(client, library):
    session = scenes.located(library, scenes.at("action"))
    session.change_lore(LoreChange("condition", session.table.slots["D"].name, "dead"))
    while not last_move(session).event("slot.emptied"):
        session.answer(scenes.PROSE if session.decision.prose else session.decision.default)
    assert "Meet fills one that is empty" in client.get(f"/g/{session.id}").text


def test_the_limit_on_brunch_is_told_beforehand(client, library):
    library.new_game(GamePlan(seed=3)).begin()
    assert "The next must wait until a spell" in client.get("/").send(answer="bluff").text
