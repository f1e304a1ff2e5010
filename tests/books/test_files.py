"""Writing a file whole."""

import os
import stat
import sys
from pathlib import Path

import pytest

from companion.base.files import write_whole


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_a_file_is_no_more_open_to_others_than_its_owner_chose(tmp_path):
    def mode(name, **options):
        write_whole(tmp_path / name, b"moth", **options)
        return stat.S_IMODE((tmp_path / name).stat().st_mode)

    before = os.umask(0o077)
    try:
        assert mode("closed") == 0o600
        os.umask(0o022)
        assert (mode("closed"), mode("open"), mode("open", private=True)) == (0o600, 0o644, 0o600)
    finally:
        os.umask(before)


def test_on_windows_a_file_that_is_held_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError()]

    def held(part, path):
        if refusals:
            raise refusals.pop()
        return replace(part, path)

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(Path, "replace", held)
        write_whole(tmp_path / "shelf" / "book", b"moth")
    assert [path.read_bytes() for path in (tmp_path / "shelf").iterdir()] == [b"moth"]
