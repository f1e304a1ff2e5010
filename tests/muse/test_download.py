"""Downloads, from a hub on loopback."""

import hashlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import pytest

from companion import Library
from companion.base import paths
from companion.base.progress import Cancelled
from companion.host.computer.computer import COMPUTER
from companion.muse.calls import Call
from companion.muse.models import model_store
from companion.muse.models.local_model import LocalModel
from tests.support import grimoire

pytestmark = pytest.mark.heavy  # for huggingface_hub, which comes with the muse extra

PIECE = 10 * 2**20  # huggingface_hub writes a download in pieces of this size
DATA = b"GGUF" + bytes(range(256)) * (3 * PIECE // 256)
DIGEST = hashlib.sha256(DATA).hexdigest()


class Hub(BaseHTTPRequestHandler):
    """Lists its server's `repositories`, and serves its `data` as any file of theirs."""

    def do_HEAD(self):
        self.head(self.server.file_status, len(DATA))

    def do_GET(self):
        if self.path.startswith("/api/models/"):
            self.list_files("/".join(self.path.split("/")[3:5]))
        else:
            self.send_file()

    def list_files(self, repository):
        names = self.server.repositories.get(repository, 401)
        if isinstance(names, int):
            status, listing = names, {"error": "No."}
        else:
            status = 200
            listing = {"id": repository, "siblings": [{"rfilename": name} for name in names]}
        body = json.dumps(listing).encode()
        self.head(status, len(body))
        self.wfile.write(body)

    def send_file(self):
        wanted = self.headers["Range"]
        self.server.asked.append((self.path.replace("/resolve/main", ""), wanted))
        start = int(wanted[6:-1]) if wanted and self.server.resumes else 0
        self.head(206 if start else 200, len(DATA) - start)
        self.wfile.write(self.server.data[start : self.server.breaks_at])
        self.server.after_sending()

    def head(self, status, length):
        self.send_response(status)
        self.send_header("Content-Length", length)
        self.send_header("ETag", DIGEST)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(serve, monkeypatch):
    from huggingface_hub import HfApi, constants, hf_hub_url

    server = serve(Hub)
    server.repositories = {
        "a/b": ["model.safetensors"],
        "a/b-GGUF": ["b-f16.gguf", "b-Q8_0.gguf", "mmproj-Q4_K_M.gguf", "b-it-Q4_K_M.gguf"],
    }
    server.data, server.file_status, server.asked = DATA, 200, []
    server.resumes, server.breaks_at, server.after_sending = True, None, lambda: None
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    assert HfApi().endpoint == server.url and hf_hub_url("a/b", "c").startswith(server.url)
    monkeypatch.setattr(model_store, "can_embed", lambda: False)
    monkeypatch.setattr(LocalModel, "complete", lambda *_: "")
    monkeypatch.setattr(type(COMPUTER), "in_process", lambda _, work: work())
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "a/b")
    return server


def set_up():
    return grimoire("muse", "setup", "--yes")


def failure():
    """What the player is told, after the line that says what would be downloaded."""
    result = set_up()
    assert result.code == 1 and not list(paths.models_dir().glob("*.gguf"))
    return result.err.partition("leaves this machine.")[2]


def downloaded():
    return model_store.source_of("a/b").path.read_bytes()


@pytest.mark.parametrize(
    ("setting", "repository", "file"),
    [
        ("a/b", "a/b-GGUF", "b-it-Q4_K_M.gguf"),
        ("a/b-GGUF", "a/b-GGUF", "b-it-Q4_K_M.gguf"),
        ("a/b:q8_0", "a/b-GGUF", "b-Q8_0.gguf"),
    ],
)
def test_the_publishers_gguf_is_fetched_once(hub, monkeypatch, setting, repository, file):
    hub.repositories.setdefault(repository, [file])
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", setting)
    assert set_up().code == set_up().code == 0
    assert hub.asked == [(f"/{repository}/{file}", None)]
    assert model_store.source_of(setting).path.read_bytes() == DATA


def test_the_large_model_comes_only_when_asked_for_at_spell_and_is_kept(hub, monkeypatch):
    repository, file = f"{model_store.LARGE}-GGUF", "smollm2-1.7b-instruct-q4_k_m.gguf"
    hub.repositories |= {model_store.LARGE: ["model.safetensors"], repository: [file]}
    monkeypatch.delenv("GRIMOIRE_MUSE_MODEL")
    reply = json.dumps({"name": "Brine", "effect": "Salt keeps a guard awake."})
    monkeypatch.setattr(LocalModel, "complete", lambda *_: reply)
    spell = ("muse", "spell", "salt", "--lens", "Duty", "--json")
    assert set_up().code == 0 and grimoire(*spell, "--yes").json["large_on_offer"]
    assert grimoire(*spell, "--large").json["model"] == "" and hub.asked == []
    assert grimoire(*spell, "--large", "--yes").json["model"] == model_store.LARGE
    assert hub.asked == [(f"/{repository}/{file}", None)]
    kept = grimoire(*spell).json
    assert (kept["ideas"][0]["name"], kept["large_on_offer"]) == ("Brine", False)


@pytest.mark.parametrize("resumes", [True, False])
def test_a_broken_download_goes_on_later(hub, resumes):
    hub.breaks_at = PIECE + 1000
    assert "goes on from where it stopped" in failure()
    hub.asked, hub.breaks_at, hub.resumes = [], None, resumes
    assert set_up().code == 0
    assert [wanted for _, wanted in hub.asked] == [f"bytes={PIECE}-"] and downloaded() == DATA


def test_it_shows_progress_and_can_be_stopped_and_goes_on_later(hub):
    from companion.muse.models import download

    def stop_once_begun(doing, done):
        if done:
            raise Cancelled

    source, fractions = model_store.source_of("a/b"), []
    with pytest.raises(Cancelled):
        download.download_model(source, Call(stop_once_begun))
    download.download_model(source, Call(lambda _, done: fractions.append(round(done, 2))))
    assert [each for each in fractions if each] == [0.33, 0.33, 0.67, 1]
    assert [wanted for _, wanted in hub.asked] == [None, f"bytes={PIECE}-"]
    assert downloaded() == DATA


def test_it_can_be_stopped_when_it_stalls(hub, player):
    muse, stopped = Library().open().muse, threading.Event()
    muse.decide(model_store.download_consent(model_store.source_of("a/b"), False), True)

    def stall():
        hub.breaks_at, hub.after_sending = None, lambda: None
        muse.cancel()
        stopped.wait(60)

    hub.breaks_at, hub.after_sending = 1000, stall
    with pytest.raises(Cancelled):
        muse.spell(["lantern"], "Duty")
    assert len(hub.asked) == 1
    stopped.set()
    assert set_up().code == 0 and downloaded() == DATA


def test_a_damaged_download_is_not_kept(hub):
    hub.data = DATA[::-1]
    assert "arrived damaged" in failure()
    assert not list(paths.models_dir().glob("*.gguf*"))


@pytest.mark.parametrize(
    ("setting", "cause", "advice"),
    [
        ("no/such", "serves no model", "Check the model's name"),
        ("only/weights", "is not published as one GGUF file", "or clear the model's name"),
        ("a/b:Q2", "no GGUF file with Q2", "such as a/b-GGUF:b-it-Q4_K_M.gguf"),
        ("not/allowed", "refused, with status 403", "a GGUF file on this machine"),
    ],
)
def test_a_setting_that_cannot_work_says_what_to_do(hub, monkeypatch, setting, cause, advice):
    hub.repositories |= {"only/weights": ["model.safetensors"], "not/allowed": 403}
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", setting)
    said = failure()
    assert cause in said and advice in said


@pytest.mark.parametrize(("status", "advice"), [(401, "set HF_TOKEN"), (503, "Ask again")])
def test_a_file_that_the_hub_does_not_give(hub, status, advice):
    hub.file_status = status
    said = failure()
    assert f"status {status}" in said and advice in said


def test_a_hub_that_cannot_be_reached(hub):
    hub.shutdown()
    hub.server_close()
    assert "(no connection, or it broke). Ask again" in failure()


def test_offline_mode(hub, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert "(HF_HUB_OFFLINE is set). Unset it" in failure()


def test_a_disk_without_room(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=PIECE))
    assert "needs 31 MB" in failure() and hub.asked == []


def test_a_folder_that_cannot_be_made(hub):
    paths.models_dir().write_text("A file is in the way.")
    assert "has room and can be written to" in failure()
