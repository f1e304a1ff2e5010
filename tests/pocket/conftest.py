import pytest

from tests.pocket.hosting import SITE, Phone, StaticHost


@pytest.fixture
def host():
    assert (SITE / "index.html").exists(), "Run `make site` first."
    host = StaticHost()
    yield host
    host.stop()
    # The host is asked for the site's own files, and is told nothing.
    assert [each for each in host.asked if each[0] != "GET" or "?" in each[1]] == []


@pytest.fixture
def phone(host, tmp_path):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        phone = Phone(playwright, tmp_path / "profile", host)
        yield phone
        phone.close()
    assert phone.faults == []
