"""“Fit it to my story”: a server's model recasts the prompt, and the player picks."""

import re

import pytest

from companion import Library
from tests.support import Player, grimoire, pages
from tests.web.conftest import client  # noqa: F401

FITTED = "Osla is at the door with your lantern, and will not come in. Write what you tell her."
MARKED = f"*Muse: What if it were about Osla? {FITTED}*"


@pytest.fixture
def at_a_prompt(mock):
    player = Player.begin()
    grimoire("write", "I lent my lantern to Osla. %%Maren is alive.%%")
    player.play(until="entry")
    mock.replies = [{"prompt": FITTED}]
    return player


def test_both_are_shown_and_the_game_is_as_it_was(at_a_prompt, mock):
    before = Library().open().state
    found = grimoire("muse", "fit", "--json").json
    assert (found["fitted"], found["marked"]) == (FITTED, MARKED)
    assert found["first"] == at_a_prompt.last["decision"]["prompt"]
    assert "lantern to Osla" in mock.last() and "Maren" not in str(mock.requests)
    assert Library().open().state == before and Library().open().draft() == ""


@pytest.mark.parametrize(("key", "picked"), [("2", True), ("", False)])
def test_only_the_one_that_is_picked_is_on_the_page(at_a_prompt, mock, journals, key, picked):
    mock.replies = ["Who has the lantern?", {"prompt": FITTED}]
    grimoire("play", "--plain", input=f"/muse\nf\n{key}\nGo home.\n.\n")
    assert (MARKED in pages(journals)) == picked and "Go home." in pages(journals)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot help with that.",
        {"prompt": ["Osla"]},
        {"prompt": "You meet Lord Nobody at the door, with Osla. What do you say?"},
        {"prompt": "Osla is at the door, and you gain +3 Coin. What do you say?"},
        {"prompt": "Osla is at the door, and you " + "wait and " * 60 + "wait."},
        {"prompt": "Osla is at the door, and you cannot think what"},
        (500, "{}"),
    ],
)
def test_a_bad_reply_leaves_the_first_prompt_standing(at_a_prompt, mock, reply):
    mock.replies = [reply]
    result = grimoire("muse", "fit")
    assert result.code == 1 and "Ask again" in result.err and result.out == ""
    assert Library().open().decision.prompt == at_a_prompt.last["decision"]["prompt"]


def test_nothing_is_sent_without_consent_or_a_prompt(at_a_prompt, mock, monkeypatch):
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "scripted-cloud")
    assert "would leave this machine" in grimoire("muse", "fit").err
    at_a_prompt.play(until="action")
    assert "none to fit" in grimoire("muse", "fit", "--yes").err
    monkeypatch.delenv("GRIMOIRE_MUSE_URL")
    assert "needs a model on a server" in grimoire("muse", "fit").err and mock.requests == []


def test_the_book_leaves_it_out_once_a_name_in_it_is_private(at_a_prompt, journals):
    at_a_prompt.send(f"{grimoire('muse', 'fit', '--json').json['marked']}\n\nGo home.")
    assert FITTED in grimoire("share").out
    page = next(journals.glob("*.md"))
    text = page.read_text(encoding="utf-8").replace("lantern to Osla.", "lantern to %%Osla%%.")
    page.write_text(text, encoding="utf-8")
    shared = grimoire("share").out
    assert "Osla" not in shared and "Go home." in shared


def test_in_the_browser_it_heads_the_draft(at_a_prompt, mock, client):  # noqa: F811
    muse = f"/g/{Library().open().id}/muse"
    panel = client.finished(client.get("/").send(to=muse, text="So far. %%Hush.%%", help="fit"))
    assert "As it was dealt" in panel.text and FITTED in panel.text
    assert "So far" not in str(mock.requests) and "Hush" not in str(mock.requests)
    take = re.search(r'formaction="([^"]*/take)"', panel.html)[1]
    assert panel.send("take", to=take, take="0").value("text") == f"{MARKED}\n\nSo far. %%Hush.%%"
