import os

import pytest


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    """These tests save thousands of times. The order of the flushes has a test of its own."""
    monkeypatch.setattr(os, "fsync", lambda handle: None)
