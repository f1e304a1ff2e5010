"""The editor's buttons, and what stays in sight on a small screen, in Chromium."""

import pytest

from companion import InterludePlan
from tests.web import scenes
from tests.web.driving import move

pytestmark = pytest.mark.heavy

_FRAMES = "new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))"
# The button, the text with its selection between ‹ and ›, and what it becomes if "+" is then typed.
MARKED = (
    ("Name", "I met ‹Old Pell ›there.", "I met [[Old Pell]] +there."),
    ("Name", "I met O’Dell‹›", "I met [[O’Dell]]+"),
    ("Name", "I met ‹›", "I met [[+]]"),
    ("Name", "I met [[Old ‹›Pell]].", "I met Old Pell+."),
    ("Mark", "One. Two is ‹›true. Three.", "One. ==Two is true.==+ Three."),
    ("Mark", "‹One.\n\nTwo.›", "==One.==\n\n==Two.==+"),
    ("Private", "‹One.\n\nTwo.›", "%%One.\n\nTwo.%%+"),
    ("Private", "%%Hush.‹›%%", "%%Hush.%%+"),
    ("Private", "A %%first ‹secret%% and a second› one", "A %%first secret and a second%%+ one"),
    ("Private", "Sure, 100%‹hush›", "Sure, 100% %%hush%%+"),
)


def test_the_buttons_put_signs_around_the_selection(browse, game):
    page = browse("phone")
    editor = page.locator("#text")
    editor.tap()
    page.set_viewport_size({"width": 320, "height": 320})
    page.locator(".typing").wait_for()
    for button, before, after in MARKED:
        editor.fill(before.replace("‹", "").replace("›", ""))
        ends = [before.index("‹"), before.index("›") - 1]
        editor.evaluate("(field, ends) => field.setSelectionRange(...ends)", ends)
        page.get_by_role("button", name=button, exact=True).tap()
        page.keyboard.insert_text("+")
        assert editor.input_value() == after
    done = page.locator("[data-done]").bounding_box()
    assert done["x"] + done["width"] <= 320
    page.locator("[data-status]", has_text="Saved").wait_for()
    assert game.draft() == after


def test_a_draft_keeps_its_pictures_while_the_server_is_away(browse, game):
    page = browse("phone")
    page.locator("#text").fill("A moth.")
    for count, name in enumerate(("moth.png", "wing.png")):
        file = {"name": name, "mimeType": "image/png", "buffer": scenes.PNG}
        page.set_input_files("[type=file]", file)
        page.locator("[name=attached]").nth(count).wait_for()
    wing = page.locator("[name=attached]").last.get_attribute("value")
    page.route("**/draft", lambda route: route.abort())
    page.get_by_label("Keep picture 1").uncheck()
    page.locator("#text").fill("A moth's wing.")
    page.reload()
    page.unroute("**/draft")
    page.locator("[data-status]", has_text="Saved").wait_for()
    assert page.locator("#text").input_value() == "A moth's wing."
    assert game.draft() == f"A moth's wing.\n\n![]({wing})"


def test_the_menu_cuts_through_nothing(browse, library):
    session = scenes.located(library, scenes.at("action"))
    page, scrolled = browse("phone", reduced_motion="reduce"), 0
    page.set_viewport_size({"width": 390, "height": 640})
    for _ in range(12):
        decision = session.decision
        if decision.prose:
            page.locator("#text").fill(scenes.PROSE)
        move(page, "[data-done]" if decision.kind == "text" else f"[value='{decision.default}']")
        session.refresh()
        scrolled += page.evaluate("scrollY") > 0
        edge = page.locator("#head").bounding_box()["height"]
        for thing in page.locator(".glance :is(dl, p), .tail, .happened, .asking").all():
            box = thing.bounding_box()
            assert not box or not box["y"] < edge < box["y"] + box["height"] - 2
    assert scrolled


def test_a_duels_questions_stay_in_sight_above_a_keyboard(browse, server, library):
    duel = scenes.play(library.new_duel(InterludePlan(seed=4), throw="sum"), "duel.school")
    page = browse("phone")
    page.goto(f"{server.origin}/g/{duel.id}")
    page.locator("#roleplay").tap()
    page.set_viewport_size({"width": 390, "height": 420})
    page.evaluate(_FRAMES)
    parts = ("[for=roleplay]", "#roleplay", ".bar")
    label, field, bar = (page.locator(part).bounding_box() for part in parts)
    assert label["y"] > 0 and field["y"] + field["height"] <= bar["y"]


def test_a_tablet_that_is_turned_gets_the_facing_page(browse, game):
    page = browse("phone")
    page.locator("#text").fill("Turned.")
    move(page, "[data-done]")
    assert not page.locator("#verso .owner").count()
    page.set_viewport_size({"width": 1180, "height": 820})
    assert game.title.upper() in page.locator("#verso .owner").inner_text()
