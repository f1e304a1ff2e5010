"""A short game inside Safari's engine and inside Firefox, with the host stopped."""

import sys

import pytest

from tests.pocket.hosting import FETCHED, SITE, unasked_files
from tests.pocket.test_play import photograph
from tests.web.driving import outwait_double_tap

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.skipif(sys.platform != "linux", reason="It drives Debian's browsers"),
]

WORDS = "The heron had my hat."


def move(browser, control):
    before = browser.find("[name=head]").get_attribute("value")
    outwait_double_tap()
    browser.press(control)
    browser.find(f"[name=head]:not([value='{before}'])")


def reload(browser):
    """WebDriver's own is a forced one, which goes past the service worker."""
    browser.driver.execute_script(
        "delete document.documentElement.dataset.ready; location.reload()"
    )
    browser.find("html[data-ready]")


@pytest.mark.parametrize("engine", ["webkit", "firefox"])
def test_a_short_game_the_muse_a_reload_a_picture_and_a_book(engine, host, tmp_path):
    from tests.web import other_browsers

    (downloads := tmp_path / "downloads").mkdir()
    (picture := tmp_path / "gull.jpg").write_bytes(photograph()["buffer"])
    with getattr(other_browsers, engine)(downloads) as browser:
        run = browser.driver.execute_script
        browser.driver.get(host.url)
        browser.press("#begin:not([hidden]) button")
        browser.find("html[data-ready]")
        files = unasked_files(SITE)
        browser.until(lambda: run(f"return (async () => {FETCHED})()") >= files)
        outwait_double_tap()
        browser.press(".bar .primary")
        browser.find("#text").send_keys(WORDS)
        base = browser.driver.current_url.partition("#")[2]
        browser.press("[data-muse]")
        browser.press(".muse [value=yes]")
        browser.find(".muse .offer")
        assert not browser.all(".muse .note")  # which would say that no model is in use
        host.stop()

        reload(browser)
        browser.until(lambda: browser.find("#text").get_property("value") == WORDS)
        run("document.querySelector('[type=file]').className = ''")
        browser.find("[type=file]").send_keys(str(picture))
        browser.until(
            lambda: browser.find("[data-manuscript] img").get_property("naturalWidth") == 200
        )
        move(browser, "[data-done]")
        for _ in range(4):
            for editor in browser.all("#text"):
                editor.send_keys("And so it went.")
            move(browser, (browser.all("[data-done]") or browser.all("[name=answer]:enabled"))[0])

        reload(browser)
        run("location.hash = arguments[0]", f"{base}/journal")
        browser.until(
            lambda: "/journal" in browser.find("#head [aria-current]").get_attribute("href")
        )
        assert WORDS in browser.find("main").text
        run("location.hash = arguments[0]", f"{base}/book")
        browser.press("[name=format][value=epub]")
        browser.press(".bar .primary")
        assert browser.download("a[download]").stat().st_size > 10_000
