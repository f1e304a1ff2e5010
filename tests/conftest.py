import os
import shutil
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


@pytest.fixture
def journals(tmp_path):
    return tmp_path / "journals"
