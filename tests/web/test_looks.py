"""Every page in Chromium: axe-core finds nothing serious, and nothing runs off the screen."""

from pathlib import Path

import pytest

from tests.web import scenes
from tests.web.driving import press

pytestmark = pytest.mark.heavy

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
_RUN = """async (rules) => {
    const only = rules ? { runOnly: rules } : {};
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false, ...only });
    return violations.filter((each) => ["serious", "critical"].includes(each.impact))
        .map((each) => `${each.id}: ${each.nodes[0].html.slice(0, 120)}`);
}"""
_LARGE_TEXT = """() => {
    const words = [...document.querySelectorAll("#head nav a")].map((link) => {
        const range = document.createRange();
        range.selectNodeContents(link);
        return range.getBoundingClientRect();
    });
    const touch = (a, b) => a.top === b.top && b.left - a.right < 8;
    const wide = [...document.querySelectorAll("#page *")]
        .findLast((each) => each.getBoundingClientRect().right > 391);
    return [
        parseFloat(getComputedStyle(document.documentElement).fontSize) < 32 && "text is not large",
        words.slice(1).some((word, at) => touch(words[at], word)) && "the menu runs together",
        document.documentElement.scrollWidth > 390 && `too wide: ${wide?.outerHTML.slice(0, 90)}`,
    ].filter(Boolean);
}"""
_CONTRAST = ["color-contrast", "link-in-text-block"]
# All the rules are run once for each layout, and those that depend on colour for each theme.
_VIEWS = ((1440, "light", None), (1440, "dark", _CONTRAST), (390, "dark", None))
_VIEWS += ((390, "light", _CONTRAST),)


def faults_of(page):
    page.evaluate(AXE.read_text(encoding="utf-8"))
    page.evaluate("document.querySelectorAll('details').forEach(each => { each.open = true })")
    # axe cannot judge text over a gradient, and would pass it.
    page.evaluate("""() => document.querySelectorAll(".book, .verso, .editor")
        .forEach((each) => { each.style.backgroundImage = "none" })""")
    found = []
    for width, theme, rules in _VIEWS:
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(color_scheme=theme)
        found += [f"{width} {theme} {fault}" for fault in page.evaluate(_RUN, rules)]
    for width in (320, 390, 768, 1024, 1440):
        page.set_viewport_size({"width": width, "height": 900})
        if page.evaluate("document.documentElement.scrollWidth") > width:
            found.append(f"wider than {width}")
    return found + faults_with_large_text(page)


def faults_with_large_text(page):
    """On a phone whose text is set to twice the usual size."""
    browser = page.context.new_cdp_session(page)
    browser.send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
    page.set_viewport_size({"width": 390, "height": 900})
    found = page.evaluate(_LARGE_TEXT)
    browser.send("Page.setFontSizes", {"fontSizes": {"standard": 16}})
    browser.detach()
    page.set_viewport_size({"width": 1440, "height": 900})
    return found


def test_every_page(journals, browse, server, library):
    library.change_setting("muse_model", "none")
    addresses = scenes.every_page(journals)
    page, found = browse(reduced_motion="reduce"), {}
    for name, address in addresses.items():
        page.goto(server.origin + address)
        found[name] = faults_of(page)
    for name, control, shown in (
        ("action", "[value=retire]", ".confirm"),
        ("entry", "[data-muse]", ".muse .offer"),
        ("entry", "[data-done]", ".error"),
        ("backup", "[action='/zip'] button", "[download]"),
    ):
        page.goto(server.origin + addresses[name])
        press(page, control)
        page.locator(shown).first.wait_for()
        found[shown] = faults_of(page)
    page.context.clear_cookies()
    for address in ("/", "/pair"):
        page.goto(server.origin + address)
        found[address] = faults_of(page)
    assert {name: faults for name, faults in found.items() if faults} == {}
