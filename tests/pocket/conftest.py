import shutil

import pytest

from tests.pocket.hosting import HAS_SNAPSHOT, SITE, Phone, StaticHost, until


@pytest.fixture(scope="session")
def downloaded(tmp_path_factory):
    """A phone that has fetched the game and not yet begun, so that few tests wait for that."""
    from playwright.sync_api import sync_playwright

    assert (SITE / "index.html").exists(), "Run `make site` first."
    with sync_playwright() as playwright:
        phone = Phone(playwright, tmp_path_factory.mktemp("profile"), StaticHost())
        page = phone.tab()
        page.locator("#begin button").wait_for()
        until(page, HAS_SNAPSHOT)
        page.evaluate("navigator.serviceWorker.controller.postMessage('fetch the rest')")
        phone.go_offline(page)
        phone.close()
    assert phone.faults == []
    return phone


@pytest.fixture
def host(request):
    assert (SITE / "index.html").exists(), "Run `make site` first."
    known = "phone" in request.fixturenames  # a browser keeps what it has under the port
    host = StaticHost(port=request.getfixturevalue("downloaded").host.port if known else 0)
    yield host
    host.stop()
    # The host is asked for the site's own files, and is told nothing.
    assert [each for each in host.asked if each[0] != "GET" or "?" in each[1]] == []


@pytest.fixture
def new_phone(host, tmp_path):
    """One that has never been to the site."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        phone = Phone(playwright, tmp_path / "profile", host)
        yield phone
        phone.close()
    assert phone.faults == []


@pytest.fixture
def phone(downloaded, new_phone):
    shutil.copytree(downloaded.profile, new_phone.profile, symlinks=True)
    yield new_phone
    new_phone.close()
    shutil.rmtree(new_phone.profile, ignore_errors=True)  # it is large
