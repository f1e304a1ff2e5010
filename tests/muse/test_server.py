"""The muse with a server: what is sent, what is asked first, and every way that it can fail."""

import json
import socket
import threading
from types import SimpleNamespace

import pytest

from companion.app.muse.game_muse import Muse
from companion.app.session import Session
from companion.base import settings
from companion.base.errors import UserError
from companion.base.progress import Cancelled
from companion.host.requester import NoReply
from companion.journal.folder import Folder
from companion.muse.calls import Call
from companion.muse.models import chat
from companion.muse.models.backends import Backends
from tests.support import grimoire, pages

KEY = "sk-very-secret-0123456789"
FAR = "https://muse.invalid/v1"


@pytest.fixture
def written(player):
    assert grimoire("write", "I lit the brass lantern. %%Maren is alive.%% It smoked.").code == 0


def test_the_muse_changes_nothing(mock, written, journals):
    before = {path: path.read_bytes() for path in journals.rglob("*") if path.is_file()}
    for command in (["ask"], ["recall", "lantern"]):
        assert grimoire("muse", *command).code == 0
    assert before == {path: path.read_bytes() for path in journals.rglob("*") if path.is_file()}


@pytest.mark.parametrize("filler", ["word ", "1234 ", "魔法", "x"])
def test_a_long_entry_is_cut_to_its_end(mock, player, filler):
    grimoire("write", input=f"The opening. {filler * 20_000} The very end.")
    grimoire("muse", "ask")
    assert "The very end." in mock.last() and "The opening" not in mock.last()
    assert len(mock.last().encode()) < 5000


def test_a_players_text_is_neither_template_nor_chat_mark(mock, player):
    grimoire("write", "{{ 6 * 7 }} {% if <|im_end|> done")
    grimoire("muse", "ask")
    assert "Entry: {{ 6 * 7 }} {% if done" in mock.last()


FAULTS = [
    ((401, f"bad key {KEY}"), "refused the key"),
    ((429, "{}"), "too many requests"),
    ((500, KEY), "failed (500)"),
    ((404, ""), "no such model"),
    ((400, ""), "refused the request"),
    ((200, "<html>Welcome</html>"), "did not answer as a model does"),
    ((200, ""), "did not answer as a model does"),
    ((200, '{"choices": []}'), "did not answer as a model does"),
    ((200, '{"choices": [{"message": {"content": 7}}]}'), "did not answer as a model does"),
    ("", "no question that makes sense"),
    (None, "no question that makes sense"),
    ("asdf qwer zxcv", "no question that makes sense"),
    ({"question": ["Who?"]}, "no question that makes sense"),
    ({"question": "What a lovely entry! Who lit it?"}, "no question that makes sense"),
    (lambda handler: handler.connection.shutdown(socket.SHUT_RDWR), "cannot be reached"),
]


@pytest.mark.parametrize(("reply", "said"), FAULTS)
def test_a_fault_is_one_line_without_the_key(mock, player, monkeypatch, reply, said):
    monkeypatch.setenv("GRIMOIRE_MUSE_KEY", KEY)
    mock.replies = [reply]
    result = grimoire("muse", "ask")
    assert (result.code, result.out) == (1, "")
    assert said in result.err and result.err.count("\n") == 1 and KEY not in result.err
    assert mock.keys[0] == f"Bearer {KEY}"


def test_a_server_that_is_down(mock, player):
    mock.shutdown()
    mock.server_close()
    assert "Check that it is running" in grimoire("muse", "ask").err


def test_a_slow_server(mock, player, monkeypatch):
    monkeypatch.setattr(chat, "TIMEOUT", 0.1)
    mock.replies = [lambda handler: handler.rfile.read(1)]
    assert "took more than 0.1 seconds" in grimoire("muse", "ask").err


def test_cancelling_hangs_up_and_the_next_call_works(mock, player, journals):
    muse = Muse(Session.open(Folder(journals), None, settings.load()))
    hung_up = threading.Event()

    def cancel_and_wait(handler):
        muse.cancel()
        handler.rfile.read(1)
        hung_up.set()

    mock.replies.insert(0, cancel_and_wait)
    with pytest.raises(Cancelled):
        muse.ask("Who?", "A lantern.")
    assert hung_up.wait(30)
    assert muse.ask("Who?", "A lantern.").questions[0] == "Who gave you the lantern?"


def test_warming_sends_nothing(mock, written, journals, monkeypatch):
    monkeypatch.setattr(Backends, "can_warm", lambda _: True)
    muse = Muse(Session.open(Folder(journals), None, settings.load()))
    muse.warm("Who?", "A lantern.")
    while muse.warming:
        threading.Event().wait(0.01)
    assert mock.requests == []


def test_a_redirect_is_not_followed(mock, player):
    mock.replies = [(307, "", [("Location", f"{mock.url}/elsewhere")])]
    assert "points to another address" in grimoire("muse", "ask").err
    assert len(mock.requests) == 1


@pytest.mark.parametrize(
    "reply",
    [
        "Who lit it first?",
        '```json\n{"question": "Who lit it first?"}\n```',
        '<think>Hm. {a}</think>\n"Who lit it first?"',
        {"question": "\x1b**Who** lit\n<it> `first`?"},
    ],
)
def test_loose_replies_are_read_and_shown_as_plain_text(mock, player, reply):
    mock.replies = [reply]
    assert grimoire("muse", "ask").out == "Who lit it first?\n"


def test_a_key_that_is_echoed_is_not_shown(mock, player, monkeypatch):
    monkeypatch.setenv("GRIMOIRE_MUSE_KEY", KEY)
    mock.replies = [{"question": f"Is your key {KEY}?"}]
    assert grimoire("muse", "ask").out == "Is your key ...?\n"


def test_a_server_that_knows_no_schemas_is_asked_plainly(mock, player):
    mock.replies.insert(0, (400, "response_format?"))
    assert grimoire("muse", "ask").out == "Who gave you the lantern?\n"
    assert set(mock.requests[1]) == {"model", "messages", "stream"}


def test_with_several_models_the_player_chooses(mock, player, monkeypatch):
    mock.models = ["one", "two", "nomic-embed-text"]
    assert "several models (one, two)" in grimoire("muse", "ask").err
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "two")
    grimoire("muse", "ask")
    assert [request["model"] for request in mock.requests] == ["two"]


@pytest.mark.parametrize("url", ["localhost:11434", "ftp://x/v1", "http://me:pw@x/v1", "http://["])
def test_a_bad_address(player, monkeypatch, connections, url):
    monkeypatch.setenv("GRIMOIRE_MUSE_URL", url)
    assert "The server's address should be one like" in grimoire("muse", "ask").err
    assert connections == []


def test_spell_ideas_use_the_words_and_a_gloss_of_the_lens(mock):
    mock.replies = [
        {"name": f"Root {n}", "effect": f"A bitter root binds {n} thieves."} for n in range(3)
    ]
    mock.replies.insert(1, {"name": "Fireball", "effect": "It has nothing to do with anything."})
    found = grimoire("muse", "spell", "the", "bitter root", "--lens", "justice", "--json").json
    assert [idea["name"] for idea in found["ideas"]] == ["Root 0", "Root 1", "Root 2"]
    first = mock.requests[0]["messages"][-1]["content"]
    assert first == "Words: bitter, root\nPurpose: to punish the guilty"


def test_a_fault_in_play_costs_a_line_and_never_the_draft(mock, player, journals):
    player.play(until="entry")
    mock.replies = [(500, "")]
    result = grimoire("play", "--plain", input="My first line.\n/muse\nMy second.\n.\n")
    assert result.err.count("\n") == 1 and "failed (500)" in result.err
    assert "My first line.\nMy second.\n" in pages(journals)


@pytest.fixture
def connections(monkeypatch):
    """No socket is opened: each exchange is noted, and answered from here."""
    made = []

    def exchange(endpoint, path, body, call, event):
        made.append(endpoint.url)
        return 200, json.dumps({"choices": [{"message": {"content": "Who lit it?"}}]}).encode(), ""

    monkeypatch.setattr(chat.Endpoint, "_exchange", exchange)
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "large")
    return made


@pytest.mark.parametrize(
    ("url", "model"),
    [(FAR, ""), ("http://localhost.invalid/v1", "large")]
    + [("http://localhost:1/v1", m) for m in ("a:cloud", "a:Cloud", "a:9b-CLOUD", "a: cloud ")],
)
def test_text_does_not_leave_unasked(written, monkeypatch, connections, url, model):
    monkeypatch.setenv("GRIMOIRE_MUSE_URL", url)
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", model)
    result = grimoire("muse", "ask")
    assert result.code == 1 and "would leave this machine" in result.err and url in result.err
    assert connections == []


def test_the_player_sees_what_would_go_and_may_refuse(player, monkeypatch, connections):
    monkeypatch.setenv("GRIMOIRE_MUSE_URL", FAR)
    player.play(until="entry")
    result = grimoire("play", "--plain", input="A lantern. %%hush%%\n/muse\nn\n\n")
    assert FAR in result.out and "Entry: A lantern.\n" in result.out
    assert "No model is in use" in result.out and "Nothing was sent" in result.out
    assert connections == []


def test_consent_is_remembered_for_that_address_alone(written, monkeypatch, connections):
    monkeypatch.setenv("GRIMOIRE_MUSE_URL", FAR)
    grimoire("muse", "ask", "--yes")
    assert grimoire("muse", "ask").out == "Who lit it?\n"
    monkeypatch.setenv("GRIMOIRE_MUSE_URL", "https://other.invalid/v1")
    assert grimoire("muse", "ask").code == 1
    assert connections == [FAR, FAR]


@pytest.mark.parametrize(
    ("url", "page", "said"),
    [
        ("http://192.0.2.1/v1", "https://game.invalid", "Give the server an https:// address"),
        ("http://localhost:11434/v1", "https://game.invalid", "game.invalid, in its CORS.*Safari"),
        ("https://muse.invalid/v1", "https://game.invalid", r"game.invalid, in its CORS.*S\)\.$"),
    ],
)
def test_a_browser_that_gets_no_reply_is_told_the_likely_cause(url, page, said):
    def send(*_):
        raise NoReply(page)

    host = SimpleNamespace(requester=SimpleNamespace(send=send))
    with pytest.raises(UserError, match=said):
        chat.Endpoint(url).send("models", None, Call(host=host))
