import os
import random
import shutil
from datetime import date
from functools import cache

import pytest
import typer
from hypothesis import settings

from companion.content.books import shelf

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

# Typer builds every command anew for each call, which would be a third of the tests' time.
typer.main.get_command = cache(typer.main.get_command)


@pytest.fixture(scope="session")
def read_books(tmp_path_factory):
    """A cache of the bundled books, read once for the whole run."""
    home = tmp_path_factory.mktemp("books")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRIMOIRE_HOME", str(home))
        for book in shelf.books():
            shelf.length(book)
    return home / "cache"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, read_books):
    """Every test has its own home, working folder and journals folder, and no settings."""
    for name in list(os.environ):
        if name.startswith(("GRIMOIRE_", "XDG_")) or name in ("VISUAL", "EDITOR", "NO_COLOR"):
            monkeypatch.delenv(name)
    home = tmp_path / "home"
    shutil.copytree(read_books, home / "cache", copy_function=os.link)
    for name in ("HOME", "USERPROFILE", "GRIMOIRE_HOME"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("GRIMOIRE_JOURNALS", str(tmp_path / "journals"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.chdir(tmp_path)
    return home


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    """The order of the flushes has a test of its own, and a real command's process does flush."""
    monkeypatch.setattr(os, "fsync", lambda handle: None)


@pytest.fixture
def journals(tmp_path):
    return tmp_path / "journals"


@pytest.fixture
def same_pages(monkeypatch, request):
    """One date and the same ids at every run: both sway the guess at a short page's encoding."""
    ids = random.Random(request.node.nodeid)
    monkeypatch.setattr("companion.journal.disk.random_id", lambda: ids.randbytes(4).hex())
    for module in ("library", "reading.game_reader"):
        monkeypatch.setattr(f"companion.app.{module}.night_of", lambda *_: date(2026, 12, 25))
