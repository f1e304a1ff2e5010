import shutil

import pytest

from companion import Library
from tests.web import scenes
from tests.web.in_process import QuietComputer, in_this_process
from tests.web.serving import Server

SIZES = {
    "desk": {"viewport": {"width": 1440, "height": 900}},
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture
def server(home):
    with Server() as running:
        yield running
    assert not list(home.glob("data/reports/*")) and "Traceback" not in running.said


@pytest.fixture
def client(request, home):
    """Of the `server`, if the test has one."""
    if "server" in request.fixturenames:
        yield request.getfixturevalue("server").client()
        return
    with in_this_process(Library(host=QuietComputer())) as client:
        yield client
    assert not list(home.glob("data/reports/*"))


@pytest.fixture
def library(journals):
    return Library(journals)


@pytest.fixture
def game(library):
    """A game that waits at its first prompt, as another program sees it."""
    return scenes.stopped_at(library, "entry")


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def browse(chromium, server):
    """Opens a page that is let in. A script's error, or a request elsewhere, fails the test."""
    contexts, faults = [], []

    def open_page(size="desk", **options):
        contexts.append(context := chromium.new_context(**SIZES[size], **options))
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        context.on("request", lambda r: r.url.startswith(server.origin) or faults.append(r.url))
        page = context.new_page()
        page.goto(server.url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
