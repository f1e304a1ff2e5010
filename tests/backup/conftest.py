import pytest

from companion.host.computer import age_files


@pytest.fixture(autouse=True)
def quickly(monkeypatch, request):
    """But for the heavy tests, a passphrase is cheap to try."""
    if not request.node.get_closest_marker("heavy"):
        monkeypatch.setattr(age_files, "WORK_FACTOR", 2)
