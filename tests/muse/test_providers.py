"""Replies and faults in the forms that real services give them."""

import json
import shutil
import ssl
import subprocess
import time
from email.utils import formatdate
from http.server import ThreadingHTTPServer
from threading import Thread

import pytest

from companion.base.errors import UserError
from companion.base.progress import Cancelled
from companion.muse.calls import Call
from companion.muse.models import chat, server_errors
from companion.muse.models.local_model import LocalModel
from companion.muse.models.server import Server
from companion.muse.spells import model_ideas
from tests.muse.conftest import Handler
from tests.support import grimoire

REQUEST = model_ideas.request(["bitter", "root"], "Justice")
IDEA = {"name": "Root", "effect": "A bitter root binds thieves."}


def choice(content, reason="stop"):
    return 200, json.dumps(
        {"choices": [{"message": {"content": content}, "finish_reason": reason}]}
    )


def error(status, **about):
    return status, json.dumps({"error": about})


@pytest.fixture
def server(mock):
    return Server(f"{mock.url}/v1", "m", "")


@pytest.mark.parametrize(
    "cut",
    [choice("", "length"), choice("{}", "length"), choice('{"name": "Ro'), choice("<think>Hm, a")],
)
def test_a_reply_cut_short_is_tried_again_without_thinking(mock, server, cut):
    mock.replies = [cut, IDEA]
    assert [json.loads(server.complete(REQUEST, Call())) for _ in range(2)] == [IDEA, IDEA]
    assert [r.get("reasoning_effort") for r in mock.requests] == [None, "none", "none"]


def test_a_model_that_must_think_is_given_no_limit(mock, server):
    mock.replies = [choice("", "length"), error(400, param="reasoning_effort"), IDEA]
    assert json.loads(server.complete(REQUEST, Call())) == IDEA
    assert set(mock.requests[-1]) == {"model", "messages"}
    mock.replies = [choice("", "length")]
    with pytest.raises(UserError, match="cut short each time"):
        server.complete(REQUEST, Call())


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (error(429, type="insufficient_quota"), "no credit left"),
        (error(429, code="project_spend_limit_exceeded"), "no credit left"),
        (error(400, message="Your credit balance is too low"), "no credit left"),
        (error(402), "no credit left"),
        ((400, '[{"error": {"message": "API key not valid."}}]'), "refused the key"),
        ((400, '{"error": "Incorrect API key provided"}'), "refused the key"),
        (error(400, code="context_length_exceeded"), "context length"),
        (error(200, code=429), "too many requests"),
        (error(200, code=402), "no credit left"),
        ((200, '{"error": "out of memory"}'), "smaller one"),
        ((200, '{"error": "the runner stopped"}'), "failed"),
        (
            (500, '{"error": {"message": "model requires more system memory (9 GiB) than is"}}'),
            "too little memory for this model. Choose a smaller one",
        ),
        ((200, '{"choices": [{"error": {"code": 502}}]}'), r"failed \(502\)"),
        (choice("Half", "error"), "failed"),
    ],
)
def test_each_fault_has_its_remedy_and_is_not_sent_twice(mock, server, reply, said):
    mock.replies = [reply]
    with pytest.raises(UserError, match=said):
        server.complete(REQUEST, Call())
    assert len(mock.requests) == 1


def test_content_in_parts(mock, server):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    mock.replies = [choice([thought, {"type": "text", "text": "{"}, {"type": "text", "text": "}"}])]
    assert server.complete(REQUEST, Call()) == "{}"


def test_a_short_wait_is_sat_out_and_a_long_one_is_told(mock, server, monkeypatch):
    slept = []
    monkeypatch.setattr(Call, "pause", lambda _, seconds: slept.append(seconds))
    mock.replies = [(429, "", [("Retry-After", "19")]), IDEA, (503, "", [("Retry-After", "600")])]
    assert json.loads(server.complete(REQUEST, Call())) == IDEA and 0 < slept[0] <= 19
    for _ in range(2):
        with pytest.raises(UserError, match="Ask again in 10 minutes"):
            server.complete(REQUEST, Call())
    assert len(mock.requests) == 3


def test_a_wait_can_be_cancelled(mock, server):
    mock.replies = [(429, "", [("Retry-After", "19")])]
    call = Call(lambda doing, _: call.cancel() if "wait" in doing else None)
    with pytest.raises(Cancelled):
        server.complete(REQUEST, call)
    assert len(mock.requests) == 1


def test_the_forms_of_retry_after():
    assert 500 < server_errors.seconds_to_wait(formatdate(time.time() + 600, usegmt=True)) <= 600
    waits = [server_errors.seconds_to_wait(text) for text in ("", "soon", "nan", "-3")]
    assert waits == [None, None, None, 0]


def test_ideas_already_received_are_kept(mock):
    mock.replies = [IDEA, (429, "")]
    found = grimoire("muse", "spell", "bitter root", "--lens", "Justice", "--json").json
    assert found["ideas"] == [IDEA | {"nature": ""}] and "too many requests" in found["note"]


@pytest.mark.skipif(not shutil.which("openssl"), reason="it makes the certificate")
def test_a_certificate_is_refused_until_the_system_trusts_it(tmp_path, monkeypatch):
    pem = tmp_path / "own.pem"
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=own"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", f"{pem}.key", "-out", pem]
    (config := tmp_path / "openssl.cnf").write_text("[req]\ndistinguished_name = req\n")
    files += ["-config", config]
    subprocess.run(["openssl", *make.split(), *files], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem, f"{pem}.key")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as secure:
        secure.socket, secure.models = context.wrap_socket(secure.socket, server_side=True), ["m"]
        Thread(target=secure.serve_forever, args=(0.01,), daemon=True).start()
        endpoint = chat.Endpoint(f"https://127.0.0.1:{secure.server_port}/v1")
        try:
            with pytest.raises(UserError, match="certificate that this computer does not accept"):
                endpoint.send("models", None, Call())
            monkeypatch.setenv("SSL_CERT_FILE", str(pem))
            assert endpoint.send("models", None, Call()) == {"data": [{"id": "m"}]}
        finally:
            secure.shutdown()


def test_an_old_engine_is_not_blamed_on_the_download(tmp_path, monkeypatch):
    (tmp_path / "xllamacpp.py").write_text("")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    model = LocalModel(tmp_path / "model.gguf", "m")
    with pytest.raises(UserError, match=r"no attribute 'CommonParams'.*Upgrade xllamacpp"):
        model.complete(REQUEST, Call())
    model.close()
