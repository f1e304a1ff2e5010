"""The muse's settings, on their page and from the terminal."""

import re
from pathlib import Path

import pytest

import companion
from companion.base import settings
from tests.support import grimoire
from tests.web.conftest import client  # noqa: F401


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("muse_url", "not an address"),
        ("muse_url", "localhost:11434"),
        ("muse_url", "http://localhost:port/v1"),
        ("muse_key", "kéy"),
        ("night_turns", "teatime"),
    ],
)
def test_one_bad_field_saves_nothing_and_says_so(client, name, typed):  # noqa: F811
    page = client.post("/settings", {"language": "de", "veils": "drink", name: typed})
    assert page.status >= 400 and "Nothing was saved" in page.text and name not in page.text
    assert page.value("language") == "de" and re.search('value="drink"[^>]* checked', page.html)
    assert grimoire("settings", name, typed).code == 1
    assert not settings.settings_file().exists()


def test_a_bad_address_that_a_release_saved_opens_and_can_be_mended(client):  # noqa: F811
    settings.change("muse_url", "not an address")
    assert client.get("/settings").value("muse_url") == "not an address"
    client.post("/settings", {"muse_url": "http://localhost:11434/v1"})
    assert settings.load().muse_url == "http://localhost:11434/v1"


def test_no_message_of_the_muses_names_a_setting_as_only_the_terminal_does():
    sources = (Path(companion.__file__).parent / "muse").rglob("*.py")
    lines = (line for path in sources for line in path.read_text(encoding="utf-8").splitlines())
    assert not [line for line in lines if '"' in line and " muse_" in line]


def test_the_muse_that_is_off_is_not_in_the_contents(player, client):  # noqa: F811
    client.get("/")
    assert "asks and recalls" in client.get("/contents").text
    client.post("/settings", {"muse": "off"})
    assert "asks and recalls" not in client.get("/contents").text
