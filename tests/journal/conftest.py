import os
from functools import cache

import pytest
import typer

build_commands = cache(typer.main.get_command)


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    """These tests run a thousand commands. The order of the flushes has a test of its own."""
    monkeypatch.setattr(os, "fsync", lambda handle: None)
    monkeypatch.setattr(typer.main, "get_command", build_commands)
