import pytest

from companion.host.computer import age_files


@pytest.fixture(autouse=True)
def quickly(monkeypatch, request):
    """Nothing waits for the disk, and but for the heavy tests a passphrase is cheap to try."""
    monkeypatch.setattr("os.fsync", lambda handle: None)
    if not request.node.get_closest_marker("heavy"):
        monkeypatch.setattr(age_files, "WORK_FACTOR", 2)
