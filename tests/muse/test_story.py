"""A capable model: what it is told, how its reply is read, and the consent that this needs."""

import json
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion import Library
from companion.muse.models import model_store, server
from companion.muse.questions import story_requests
from companion.muse.questions.scene import Scene, StorySoFar
from companion.muse.recall.recall_index import Passage
from companion.muse.text import model_prompts
from tests.support import Player, grimoire
from tests.web.serving import Server

THREE = ["„Ich schlug ihn.“ – was wolltest du sagen?", "“Not for me”: why not?", "灯是谁点的？"]


def stream(*parts):
    """A reply as server-sent events. A function among the parts is called at that point."""

    def send(handler):
        handler.send_response(200)
        handler.send_header("Content-Type", "text/event-stream; charset=utf-8")
        handler.end_headers()
        for part in parts:
            if callable(part):
                part()
            else:
                data = (
                    {"choices": [{"delta": {"content": part}}]} if isinstance(part, str) else part
                )
                handler.wfile.write(f": busy\n\ndata: {json.dumps(data)}\n\n".encode())
        handler.wfile.write(b"data: [DONE]\n\n")

    return send


def test_it_is_told_the_story_and_nothing_private(mock):
    Player.begin("--location", "athanasia").play(until="action")
    grimoire("write", "I met [[Old Pell]] at the weir. %%[[Maren]] is alive.%%")
    grimoire("write", "I lit the brass lantern. %%Hush.%% It smoked.")
    mock.replies = ["Here are three:\n1. {}\n2. **{}**\n- {}\nAnd then he wept.".format(*THREE)]
    answer, view = grimoire("muse", "ask", "--json").json, Library().open().table
    assert answer == {
        "question": THREE[0],
        "questions": THREE,
        "model": f"scripted at {mock.url}/v1",
        "note": "",
    }
    told = [view.wizard.goal, view.location.name, "Act I", "Friend: ", "Foe: ", "Old Pell (person)"]
    told += [") I met Old Pell at the weir.", "Entry: I lit the brass lantern. It smoked."]
    assert [each for each in told if each not in mock.last()] == []
    assert "Maren" not in str(mock.requests) and "Hush" not in str(mock.requests)
    assert "response_format" not in mock.requests[0]


def test_each_question_comes_as_its_line_ends_and_outlasts_a_fault(mock, player):
    heard, waited, muse = threading.Event(), [], Library().open().muse
    mock.replies = [
        stream(
            "<think>Is it so?\n",
            "</think>Who lit",
            " it?\nWhy",
            lambda: waited.append(heard.wait(30)),
            {"error": {"code": 502}},
        ),
        stream("Who lit it?\nWho put it out?"),
    ]
    found = muse.ask("", "A lantern.", None, lambda _: heard.set())
    assert waited == [True] and found.questions == ("Who lit it?",) and "502" in found.note
    assert muse.ask("", "A lantern.").questions == ("Who put it out?",)
    assert "Asked already: Who lit it?" in mock.last()


@pytest.mark.parametrize("filler", ["word ", "1234 ", "魔法"])
def test_the_budget_holds(filler):
    long = filler * 1200
    passages = tuple(Passage(str(n), "2026-01-01", "", long, 0) for n in range(12))
    story = StorySoFar(*[(long,) * 12] * 3, passages, passages)
    told = story_requests.interview(Scene(long, long), story, [long] * 9).messages[-1][1]
    assert 0.8 < model_prompts.size(told) / story_requests.BUDGET < 1.1


@given(st.text(), st.text())
def test_no_request_holds_private_text(before, after):
    text = f"{before.replace('%', '')}%%xyzzy%%{after.replace('%', '')}"
    passages = (Passage("1", "2026-01-01", "", text, 0),)
    scene, story = Scene(text, text), StorySoFar((text,), (text,), (text,), passages, passages)
    sent = story_requests.interview(scene, story, [text]), story_requests.rereading(scene, story)
    assert "xyzzy" not in repr(sent)


def test_a_yes_to_less_than_the_story_is_asked_for_again(mock, player, monkeypatch):
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "big:Cloud")
    monkeypatch.setattr(model_store, "can_embed", lambda: False)
    server.agree(f"the cloud behind {mock.url}/v1")
    for text in ("Soup again.", "I lit the brass lantern."):
        grimoire("write", text)
    for command in (["ask"], ["reread"], ["spell", "salt", "--lens", "Duty"], ["setup", "--json"]):
        refused = grimoire("muse", *command)
        assert refused.code == 1 and "would leave this machine" in refused.out + refused.err
    shown = grimoire("play", "--plain", input="/muse\nn\n\n").out
    assert ") Soup again." in shown and "Nothing was sent" in shown
    assert mock.requests == []
    grimoire("muse", "ask", "--yes")
    assert grimoire("muse", "ask", "--json").json["note"] == "" and "Soup again" in mock.last()


def test_a_stored_yes_to_the_story_holds(mock, player, monkeypatch):
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "big:cloud")
    server.agreements_file().parent.mkdir(parents=True, exist_ok=True)
    server.agreements_file().write_text(f"the cloud behind {mock.url}/v1 (with the story)\n")
    assert grimoire("muse", "ask").out == "Who gave you the lantern?\n"


def test_a_rereading_quotes_only_what_the_player_wrote(mock, player):
    grimoire("write", "Pell can’t swim. Somebody has the other key.", "--night", "2026-03-01")
    grimoire("write", "Pell swam the weir.", "--night", "2026-03-02")
    clash = {"now": "Pell swam the weir", "earlier": "Pell can't swim.", "question": "Since when?"}
    threads = [{"quote": "Somebody has the other key.", "question": "It was Maren."}, "x"]
    mock.replies = [
        {"contradictions": [clash | {"earlier": "Pell hates water."}, clash], "threads": threads}
    ]
    found = grimoire("muse", "reread", "--json").json["findings"]
    assert [
        (f["kind"], f["question"], [(q["night"], q["text"]) for q in f["quotes"]]) for f in found
    ] == [
        (
            "contradiction",
            "Since when?",
            [("2026-03-01", "Pell can’t swim."), ("2026-03-02", "Pell swam the weir.")],
        ),
        ("thread", "", [("2026-03-01", "Somebody has the other key.")]),
    ]
    assert "These seem to disagree" in grimoire("play", "--plain", input="/reread\n").out


def test_rereading_without_a_server_says_what_it_needs(player):
    assert "Give the server's address" in grimoire("muse", "reread").err


def test_the_browser_offers_a_name_and_shows_a_rereading(mock):
    Player.begin("--location", "athanasia").play(until="action")
    grimoire("write", "I met Zebedee Crake. Somebody has the <b>other</b> key.")
    mock.replies = [{"threads": [{"quote": "I met Zebedee Crake.", "question": "Why?! <i>"}]}]
    with Server() as web:
        client, home = web.client(), f"/g/{Library().open().id}"
        page = client.get(home)
        assert "Remember Zebedee Crake" in page.text
        page = page.send(f"{home}/offer", reply="yes")
        assert page.text.count("Zebedee Crake is remembered") == 1
        assert "Remember Zeb" not in page.text
        read = client.finished(client.get(f"{home}/muse").send(f"{home}/muse", help="reread"))
        assert "A loose thread" in read.text and "I met Zebedee Crake." in read.text
