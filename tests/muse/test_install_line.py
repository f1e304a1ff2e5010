"""The README's line for uv finds wheels on the oldest Macs that it is for, and no large library."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.heavy
ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "system", ["x86_64-apple-darwin", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
)
def test_it_resolves_on_macos_12_and_windows(system, tmp_path_factory):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    python, extra = re.search(r'uv tool install --python (\S+) "\.\[(.+?)\]"', readme).groups()
    cache = tmp_path_factory.getbasetemp() / "uv-for-the-readme"
    command = [sys.executable, "-m", "uv", "--cache-dir", cache, "pip", "compile", "pyproject.toml"]
    command += [f"--extra={extra}", "--only-binary=:all:"]
    command += [f"--python-platform={system}", f"--python-version={python}"]
    variables = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "12.0"}
    done = subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "onnxruntime==" in done.stdout and "xllamacpp" not in done.stdout
