"""The web application on a host with no threads, no processes, no Typst and no models."""

import io
import multiprocessing.process
import re
import subprocess
import threading
import zipfile
from contextlib import nullcontext
from pathlib import Path

import pytest
from PIL import Image

import companion
from companion import Library
from tests.web.in_process import in_this_process

SIDE_PAGES = ("spells", "cast", "lore", "journal", "recap", "book")


class Pictures:
    """A decoder of the host's own, which notes what it was given."""

    def __init__(self):
        self.opened = []

    def saved_again(self, picture):
        self.opened.append(picture)
        return picture

    without_metadata = verify = saved_again

    def on_white(self, picture):
        return None


class Threadless:
    """Its files are in memory, as it were: only what `make_durable` has seen would outlast it."""

    typesetter, embedder, requester, runs_models = None, None, None, False

    def __init__(self, journals):
        self.journals, self.durable, self.pictures = journals, {}, Pictures()

    def start(self, work):
        work()

    def prepare(self, work):
        pass

    async def run_blocking(self, work):
        return work()

    def in_process(self, work, progress=None):
        return work(progress=progress) if progress else work()

    def show_progress(self, doing, done):
        pass

    def locked(self, game):
        return nullcontext()

    def make_durable(self):
        self.durable = self.files()

    def files(self):
        stored = (*self.journals.glob("*.md"), *self.journals.glob("games/*/*.jsonl"))
        return {path: path.stat().st_size for path in stored}


@pytest.fixture
def host(journals):
    return Threadless(journals)


@pytest.fixture
def client(journals, host, monkeypatch):
    started = []

    def refuse(*what, **_):
        started.append(what)
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", refuse)
    monkeypatch.setattr(subprocess.Popen, "__init__", refuse)
    with in_this_process(Library(journals, host=host)) as client:
        yield client
    assert started == []


def downloaded(client, page):
    return client.get(next(link for link in page.parsed.links if link.endswith("/file"))).body


def test_a_whole_game_is_played_and_made_a_book(client, host, journals):
    page = client.get("/new").send("/new", go="farness").send("/new", rules="one-evening")
    watcher, written = Library(journals).open(), []
    while decision := watcher.decision:
        if decision.prose:
            written.append(f"Entry {len(written)} is of the tide.")
            page = page.send(text=written[-1])
        else:
            page = page.send(answer=decision.default or "")
        assert page.status == 200 and host.durable == host.files()
        watcher.refresh()
    assert watcher.table.ending and len(written) > 10
    base = f"/g/{watcher.id}"
    assert {client.get(f"{base}/{name}").status for name in SIDE_PAGES} == {200}
    assert "Entry 3 is of the" in client.get("/search?q=tide").text
    book = downloaded(client, client.get(f"{base}/book").send("format", format="html")).decode()
    assert all(each in book for each in written)
    packed = zipfile.ZipFile(io.BytesIO(downloaded(client, client.post("/zip"))))
    assert any(name.endswith(".jsonl") for name in packed.namelist())
    assert client.get("/no-such-page").status == 404


def test_the_muse_a_picture_and_a_book_of_ones_own_need_no_thread(client, host, journals):
    page = client.get("/new").send("/new", go="farness").send("/new")
    base, picture = f"/g/{Library(journals).open().id}", io.BytesIO()
    Image.effect_noise((1500, 1500), 90).save(picture, "PNG")
    assert len(picture.getvalue()) > 2**20  # which Starlette would spool to a file, in a thread
    page = page.send(text="A gull.", do="picture", files=[("gull.png", picture.getvalue())])
    assert "pictures/gull-" in page.html and host.pictures.opened
    asked = page.send(text="The gull stole my bread.", to=f"{base}/muse")
    assert "No model is in use" in client.finished(asked).text
    text = " ".join(f"The tide came in for the {n}th time, and went out." for n in range(200))
    added = client.post("/shelf/books", {"title": "Tides"}, [("tides.txt", text.encode())])
    assert "Tides is on the shelf" in added.text


def test_below_the_front_ends_only_the_host_starts_a_thread_or_a_process():
    package = Path(companion.__file__).parent
    starts = re.compile(
        r"threading\.(Thread|Timer)|Popen\(|import multiprocessing|Executor|threadpool"
    )
    starting = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        if starts.search(path.read_text("utf-8"))
    }
    assert starting == {
        "host/computer/computer.py",
        "host/computer/processes.py",
        "muse/models/engine.py",  # which is itself the child process
        "tools/simulator.py",  # these three are commands of a computer
        "ui/cli/web.py",
        "ui/web/listener.py",
    }
