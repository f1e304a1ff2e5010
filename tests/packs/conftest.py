import shutil

import pytest

from companion.base import paths


@pytest.fixture
def pack(tmp_path):
    """Writes files into a pack's folder, and gives the folder."""

    def write(**files):
        folder = tmp_path / "my pack"
        folder.mkdir(exist_ok=True)
        for name, text in files.items():
            (folder / f"{name.replace('_', '-')}.toml").write_text(text, encoding="utf-8")
        return folder

    return write


@pytest.fixture
def whole(tmp_path):
    """A copy of our pack, which stands alone."""
    return shutil.copytree(paths.bundled("prompts"), tmp_path / "whole")
