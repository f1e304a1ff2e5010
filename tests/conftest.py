import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own home, working folder and journals folder, and no settings."""
    for name in list(os.environ):
        if name.startswith(("GRIMOIRE_", "XDG_")) or name in ("VISUAL", "EDITOR", "NO_COLOR"):
            monkeypatch.delenv(name)
    home = tmp_path / "home"
    home.mkdir()
    for name in ("HOME", "USERPROFILE", "GRIMOIRE_HOME"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("GRIMOIRE_JOURNALS", str(tmp_path / "journals"))
    monkeypatch.chdir(tmp_path)
    return home


@pytest.fixture
def journals(tmp_path):
    return tmp_path / "journals"
