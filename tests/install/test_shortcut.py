"""`grimoire shortcut`, and starting what it writes."""

import json
import os
import subprocess
import sys

import platformdirs
import pytest

from companion.ui import launcher
from tests.support import grimoire

WINDOWS = sys.platform == "win32"
# Wine's cmd reads only its own code page, and ignores the `chcp` that other letters need.
AWKWARD = "Zoë's 100% (true) $HOME & %PATH%" + ("" if WINDOWS else ' 魔法 "`\\')
# In place of the server, this tells what it was started with.
REPORTER = """import json, os, sys
print(json.dumps([os.environ["GRIMOIRE_HOME"], *sys.argv[1:]]))
"""


@pytest.fixture(autouse=True)
def places(home, monkeypatch):
    """Windows looks these up in its registry, and would give the real ones."""
    monkeypatch.setattr(platformdirs, "user_desktop_dir", lambda: str(home / "desktop"))
    monkeypatch.setattr(platformdirs, "user_applications_dir", lambda: str(home / "menu"))


def exec_line(entry):
    """A desktop entry's command. Inside its quotation marks the escapes are the shell's."""
    value = next(line[5:] for line in entry.splitlines() if line.startswith("Exec="))
    return ["sh", "-c", value.replace("\\\\", "\\").replace("%%", "%")]


@pytest.mark.parametrize("system", ["win32"] if WINDOWS else ["darwin", "linux"])
def test_it_starts_the_browser_game_on_its_own_journals(system, home, tmp_path):
    (tmp_path / "fake").mkdir()
    (tmp_path / "fake" / "companion.py").write_text(REPORTER)
    path = launcher.install(tmp_path / AWKWARD, system=system)
    assert path.parent.name == ("menu" if system == "linux" else "desktop")
    command = exec_line(path.read_text("utf-8")) if system == "linux" else [path]
    settings = os.environ | {"PYTHONPATH": str(tmp_path / "fake"), "GRIMOIRE_HOME": "elsewhere"}
    told = subprocess.run(command, env=settings, input=b"", capture_output=True, check=True)
    assert json.loads(told.stdout) == [str(home), "web", "--journals", str(tmp_path / AWKWARD)]


@pytest.mark.parametrize("place", ["desktop", "menu"])
def test_it_goes_where_it_is_told_and_replaces_only_itself(place, home, journals):
    grimoire("shortcut", f"--{place}", "--journals", "earlier")
    told = grimoire("shortcut", f"--{place}", "--json").json
    (path,) = (home / place).iterdir()
    assert told == {"shortcut": str(path), "journals": str(journals)}
    assert str(journals) in path.read_text("utf-8")

    path.write_text("My own notes.")
    refused = grimoire("shortcut", f"--{place}")
    assert refused.code == 1 and "Rename it" in refused.err
    assert path.read_text() == "My own notes."


def test_a_place_that_cannot_be_written_names_the_other(home):
    (home / "desktop").touch()
    refused = grimoire("shortcut", "--desktop")
    assert refused.code == 1 and "Try --menu" in refused.err


@pytest.mark.skipif(not WINDOWS, reason="only Windows has code pages for cmd")
def test_a_batch_file_turns_to_utf8_for_letters_that_its_code_page_lacks(tmp_path):
    first, _, rest = launcher.install(tmp_path / "魔法 ϗ").read_bytes().partition(b"chcp 65001")
    assert first == b"@echo off\r\n" and "魔法 ϗ" in rest.decode()
