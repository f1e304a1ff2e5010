"""What the game inside a browser loads before its first page."""

import subprocess
import sys

import pytest

from pocket import build


@pytest.mark.heavy
def test_starting_imports_no_library_that_comes_later_or_never():
    script = "import sys, companion.ui.web.pocket.serving; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=build.ROOT, text=True)
    later = {name for names in build.LATER_LIBRARIES.values() for name in names}
    assert not {*later, "PIL", "numpy", "cryptography", "rich", "typst"} & set(loaded.split())
