"""What would be installed on each system, and the oldest libraries that we allow."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.heavy

ROOT = Path(__file__).parents[2]
OPTIONAL = {"typst", "xllamacpp", "onnxruntime"}
WINDOWS_ON_ARM, INTEL_MAC = "aarch64-pc-windows-msvc", "x86_64-apple-darwin"
OTHERS = ("x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-manylinux_2_28")
SYSTEMS = [
    *((system, python, set()) for system in (INTEL_MAC, *OTHERS) for python in ("3.11", "3.13")),
    ("aarch64-manylinux_2_28", "3.13", set()),
    (WINDOWS_ON_ARM, "3.13", {"typst", "xllamacpp"}),
    (INTEL_MAC, "3.14", {"onnxruntime"}),
]
# Between them, these put each library to work.
THROUGH_EVERY_LIBRARY = [
    "tests/books/test_documents.py",
    "tests/books/test_encodings.py",
    "tests/install/test_shortcut.py",
    "tests/manual/test_example.py",
    "tests/muse/test_download.py",
    "tests/muse/test_models.py",
    "tests/press/test_pictures.py",
    "tests/screen/test_keyboards.py",
    "tests/screen/test_terminal.py",
    "tests/web/test_writing.py",
]


def run(*command):
    settings = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0", "PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(command, cwd=ROOT, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def uv(tmp_path_factory):
    cache = tmp_path_factory.mktemp("uv")
    return lambda *words: run(sys.executable, "-m", "uv", "--cache-dir", cache, *words)


def resolved(uv, *options):
    """With wheels alone: a player has no compiler."""
    return uv("pip", "compile", "pyproject.toml", "--extra=muse", "--only-binary=:all:", *options)


@pytest.mark.parametrize("pins", [["-c", "constraints.txt"], []], ids=["pinned", "newest"])
@pytest.mark.parametrize(("system", "python", "lacking"), SYSTEMS)
def test_every_system_has_wheels_for_all_that_it_is_given(uv, system, python, lacking, pins):
    listed = resolved(uv, "--python-platform", system, "--python-version", python, *pins)
    assert OPTIONAL - set(re.findall(r"^([\w-]+)==", listed, re.MULTILINE)) == lacking


def test_the_oldest_libraries_that_we_allow_work(uv, tmp_path):
    oldest = tmp_path / "oldest.txt"
    oldest.write_text(resolved(uv, "--resolution=lowest-direct"), encoding="utf-8")
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    python = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    tools = "pytest", "hypothesis", "pypdf", "gguf"
    uv("pip", "install", "--python", python, "-r", oldest, "-e", ".", *tools)
    run(python, "-m", "pytest", "-q", "--tb=short", "-m", "", *THROUGH_EVERY_LIBRARY)
