"""Faults that the game inside a browser must come through with every word."""

import zipfile

import pytest

from tests.pocket import later_build
from tests.pocket.hosting import HAS_SNAPSHOT, from_snapshot, ready, until
from tests.pocket.playing import (
    begin,
    journal,
    pictures_load,
    saved,
    tap,
    visit,
    write,
    write_freely,
)
from tests.web.driving import head, move, press

pytestmark = pytest.mark.heavy

_FETCH = """(path) => new Promise((onload) => {
    const request = Object.assign(new XMLHttpRequest(), { onload });
    request.open("GET", path);
    request.send();
}).then(() => {})"""
_REGISTRATION = "(await navigator.serviceWorker.getRegistration())"
_HOLD_BACK_THE_LOCK = """if (navigator.locks) {
    const request = navigator.locks.request.bind(navigator.locks);
    const allowed = new Promise((resolve) => { window.letStart = resolve });
    navigator.locks.request = (...asked) => allowed.then(() => request(...asked));
}"""


def test_a_download_cut_short_goes_on_and_an_old_browser_is_told(new_phone, host):
    phone, host.cut = new_phone, "game.archive"
    page = phone.tab()
    page.locator("[data-stopped=download]").wait_for()
    assert "You are a wizard" in page.inner_text("main")
    host.cut, host.asked[:] = "", []
    page.get_by_role("button", name="Try again").tap()
    page.locator("#begin button").wait_for()
    assert not [path for _, path in host.asked if "pyodide.asm.wasm" in path]
    page.locator("#begin button").tap()
    phone.go_offline(ready(page))  # the rest comes unasked
    tap(page, "Begin").locator("#text").wait_for()

    phone.context.add_init_script("delete Navigator.prototype.locks")
    phone.tab().get_by_text("It needs Safari").wait_for()


def test_a_second_tab_a_stopped_service_worker_and_a_kill(phone):
    first = begin(phone)
    phone.go_offline(first)
    first.locator("#text").fill("Begun in one tab.")
    second = phone.tab()
    second.locator("#text").wait_for()
    first.locator("[data-stopped=elsewhere]").wait_for()
    until(ready(second), "document.querySelector('#text').value === 'Begun in one tab.'")

    tools = phone.context.new_cdp_session(second)
    tools.send("ServiceWorker.enable")
    tools.send("ServiceWorker.stopAllWorkers")
    move(second, "[data-done]")
    assert pictures_load(visit(second, "/new"))

    first.get_by_role("button", name="Play here").tap()
    second.locator("[data-stopped=elsewhere]").wait_for()
    processes = phone.processes()
    write_freely(ready(first), "Acknowledged, and then killed.")
    phone.kill(processes)
    written = journal(phone.open())
    assert written.count("Begun in one tab.") == written.count("and then killed.") == 1


def test_the_last_page_takes_typing_and_a_move_before_the_game_has_started(phone):
    page = begin(phone)
    page.locator("#text").fill("Before the night.")
    page.get_by_text("Saved", exact=True).wait_for()
    phone.close()
    phone.launch()
    phone.context.add_init_script(_HOLD_BACK_THE_LOCK)
    page = phone.tab()
    assert page.locator("#text").input_value() == "Before the night."
    page.locator("#text").fill("Before the night. And after.")
    before = head(page)
    press(page, "[data-done]")
    assert not page.locator("html[data-ready]").count()
    page.evaluate("letStart()")
    page.locator(f"[name=head]:not([value='{before}'])").wait_for(state="attached")
    assert journal(page).count("Before the night.") == 1 and "And after." in page.inner_text("main")
    assert "Before" not in visit(
        page, page.url.partition("#")[2].replace("journal", "unsaved")
    ).inner_text("main")


def test_full_storage_refuses_a_move_and_keeps_its_words(phone, host, tmp_path):
    page = begin(phone)
    phone.go_offline(page)
    phone.close()  # Chromium remembers how much room it had
    page = phone.tab("icon-180.png")
    tools, origin = phone.context.new_cdp_session(page), f"http://127.0.0.1:{host.port}"
    tools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    phone.open().get_by_text("storage is").first.wait_for()  # said before anything is written
    page = phone.context.pages[-1]
    before = head(page)
    page.locator("#text").fill("No room for this.")
    press(page, "[data-done]")
    page.locator("#offline", has_text="storage is full").wait_for()
    assert head(page) == before and page.locator("#text").input_value() == "No room for this."
    copy = saved(page, page.get_by_role("button", name="Save a copy"), tmp_path)
    assert zipfile.is_zipfile(copy)

    tools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    move(page, "[data-done]")
    phone.close()
    page = phone.open()
    assert journal(page).count("No room for this.") == 1


@pytest.fixture
def later_site(tmp_path):
    return later_build.make(tmp_path / "later")


def test_an_update_comes_whole_or_not_at_all_and_never_within_an_entry(later_site, phone, host):
    page = begin(phone)
    release = page.locator("html").get_attribute("data-release")
    write(page, "Under the old build.")
    visit(page, page.url.partition("#")[2] + "/write").locator("#text").fill("In mid-sentence")

    page.evaluate(_FETCH, later_build.WANTED)
    host.folder, host.cut = later_site, "imports.archive"
    page.evaluate(f"async () => {{ await {_REGISTRATION}.update() }}")
    until(page, f"async () => !{_REGISTRATION}.installing")
    assert page.evaluate(f"async () => {_REGISTRATION}.waiting") is None
    host.cut = ""
    page.evaluate(f"async () => {{ await {_REGISTRATION}.update() }}")
    until(page, f"async () => Boolean({_REGISTRATION}.waiting)")
    host.stop()
    # Of the parts that come when wanted, an update brings only those that the player has.
    assert [
        path.endswith(f"{later_build.WANTED}.packed")
        for _, path in host.asked
        if "/wanted/" in path
    ] == [True] * 2
    assert page.locator("html").get_attribute("data-release") == release
    assert page.locator("#text").input_value() == "In mid-sentence"
    tap(page, "Save")

    visit(page, "/keeping").get_by_role("button", name="Change to it now").tap()
    page.locator(f"html[data-ready]:not([data-release='{release}'])").wait_for()
    assert "Guard your journal" in page.title() and "Later Python" in page.inner_text("main")
    assert page.evaluate("window.isLater")
    written = journal(visit(page, "/"))
    assert written.count("Under the old build.") == written.count("In mid-sentence") == 1

    until(page, HAS_SNAPSHOT)
    phone.close()
    page = write_freely(phone.open(), "Under the new build.")
    assert from_snapshot(page) and "Under the new build." in journal(page)
    assert "Later Python" in visit(page, "/keeping").inner_text("main")
