"""The editor's buttons, and what stays in sight on a small screen, in Chromium."""

from datetime import date

import pytest

from companion import InterludePlan, Library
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
    ("Private", "==One.== Two.‹›", "==One.== %%Two.%%+"),
    ("Mark", "%%One.%% Two.‹›", "%%One.%% ==Two.==+"),
    ("Private", "==One.==‹›", "%%==One.==%%+"),
    ("Private", "==One ‹two.== Three›.", "%%==One two.== Three%%+."),
    ("Mark", "‹One %%two› three.%%", "==One== %%==two==+ three.%%"),
    ("Mark", "I met [[Mr. ‹Pell]] there›.", "I met ==[[Mr. Pell]] there==+."),
    ("Mark", "One. I met [[Pell]]‹›", "One. ==I met [[Pell]]==+"),
    ("Name", "==I met Pell==‹›", "==I met [[Pell]]+=="),
    ("Private", "==月が出た。==雨だ。‹›", "==月が出た。==%%雨だ。%%+"),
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
        signs = {"Name": "[[ and ]]", "Mark": "== and ==", "Private": "%% and %%"}[button]
        assert signs in page.locator("[data-about-signs]:visible").inner_text()
    done = page.locator("[data-done]").bounding_box()
    assert done["x"] + done["width"] <= 320
    page.locator("[data-status]", has_text="Saved").wait_for()
    assert game.draft() == after


def test_signs_that_were_opened_and_left_empty_are_not_saved(browse, game):
    page = browse("phone")
    page.locator("#text").fill("I typed ==== myself. ")
    for button in ("Name", "Private"):
        page.get_by_role("button", name=button, exact=True).tap()
        page.keyboard.press("Control+End")
        page.keyboard.insert_text("So. ")
    assert page.locator("#text").input_value() == "I typed ==== myself. [[]]So. %%%%So. "
    with page.expect_response(lambda response: "draft" not in response.url):
        page.locator("[data-done]").tap()
    game.refresh()
    assert [e.prose.strip() for e in game.entries() if e.prose][
        -1
    ] == "I typed ==== myself. So. So."


def test_a_draft_keeps_its_pictures_while_the_server_is_away(browse, game):
    page = browse("phone")
    page.locator("#text").fill("A moth.")
    for count, name in enumerate(("moth.png", "wing.png")):
        file = {"name": name, "mimeType": "image/png", "buffer": scenes.PNG}
        page.set_input_files("[type=file]", file)
        page.locator(".thumbnails").nth(count).wait_for()
    wing = page.locator("[name=attached]").last.get_attribute("value")
    page.route("**/draft", lambda route: route.abort())
    page.get_by_role("button", name="Take it out").first.tap()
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


_SEND_FILE = """async (field, [kind, bytes, text]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], "moth.png", { type: "image/png" }));
    if (text) data.setData("text/plain", text);
    const how = { bubbles: true, cancelable: true };
    return field.dispatchEvent(kind === "paste"
        ? new ClipboardEvent(kind, { clipboardData: data, ...how })
        : new DragEvent(kind, { dataTransfer: data, ...how }));
}"""


def put_caret(field, at):
    field.evaluate("(field, at) => { field.focus(); field.setSelectionRange(at, at) }", at)


def words_in(page):
    return page.locator(".editor").evaluate_all("fields => fields.map((each) => each.value)")


@pytest.mark.parametrize("way", ["paste", "drop", "choose"])
def test_a_picture_lands_at_the_caret_and_shows_among_the_words(browse, game, way):
    page = browse(permissions=["clipboard-read", "clipboard-write"])
    page.locator("#text").fill("Above it. Below it.")
    put_caret(page.locator("#text"), 9)
    if way == "paste":
        page.evaluate("""async () => {
            const canvas = document.createElement("canvas");
            const picture = await new Promise((resolve) => canvas.toBlob(resolve));
            await navigator.clipboard.write([new ClipboardItem({ "image/png": picture })]);
        }""")
        page.keyboard.press("Control+v")
    elif way == "drop":
        assert not page.locator(".asking").evaluate(_SEND_FILE, [way, list(scenes.PNG), ""])
    else:
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Picture").click()
        chooser.value.set_files({"name": "m.png", "mimeType": "image/png", "buffer": scenes.PNG})
    page.locator(".thumbnails img").evaluate("image => image.decode()")
    page.keyboard.type("Here. ")
    assert words_in(page) == ["Above it.", "Here. Below it."]
    address = page.locator("[name=attached]").get_attribute("value")
    page.reload()
    assert words_in(page) == ["Above it.", "Here. Below it."]

    put_caret(page.locator("#text"), 9)
    for key in ("ArrowDown", "Backspace"):
        page.keyboard.press(key)
    assert words_in(page) == ["Above it.\n\nHere. Below it."]
    page.keyboard.press("Control+z")
    move(page, "[data-done]")
    game.refresh()
    assert game.entries()[-1].prose == f"Above it.\n\n![]({address})\n\nHere. Below it."


def test_words_that_are_copied_with_a_picture_of_them_are_pasted_as_words(browse, game):
    editor = browse().locator("#text")
    assert editor.evaluate(_SEND_FILE, ["paste", list(scenes.PNG), "From a word processor."])
    assert not editor.evaluate(_SEND_FILE, ["paste", list(scenes.PNG), "moth.png"])


def test_done_waits_for_a_picture_that_is_on_its_way(browse, game):
    page, held = browse(), []
    page.route("**/picture", lambda route: held.append(route))
    page.locator("#text").fill("A moth.")
    with page.expect_request("**/picture"):
        page.locator("#text").evaluate(_SEND_FILE, ["paste", list(scenes.PNG), ""])
    page.locator("[data-done]").click()
    held[0].continue_()
    page.locator(".earlier", has_text="A moth.").wait_for()
    game.refresh()
    assert game.entries()[-1].prose.startswith("A moth.\n\n![](pictures/moth-")


def key_down(page, key, code, number, modifiers=0):
    event = {"key": key, "code": code, "windowsVirtualKeyCode": number, "modifiers": modifiers}
    page.context.new_cdp_session(page).send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown"} | event
    )


def test_undo_is_the_same_key_under_any_layout(browse, game):
    page, control, alt = browse(), 2, 1
    editor = page.locator("#text")
    for key, code, modifiers, undoes in (
        ("я", "KeyZ", control, True),  # Russian
        ("z", "KeyY", control, True),  # German
        ("z", "KeyW", control, True),  # French
        (";", "KeyZ", control, False),  # Dvorak
        ("ż", "KeyZ", control + alt, False),  # Polish, with AltGr on Windows
    ):
        editor.fill("Kept.")
        editor.evaluate("field => field.select()")
        editor.press("Delete")
        key_down(page, key, code, 0, modifiers)
        assert editor.input_value() == ("Kept." if undoes else ""), key


def test_undo_gives_back_all_that_was_typed_over_in_one_burst(browse, game):
    page = browse()
    page.locator("#text").press_sequentially("Ink.")
    for key in ("Control+a", "x", "Control+z"):
        page.keyboard.press(key)
    assert page.locator("#text").input_value() == "Ink."
    page.keyboard.press("Control+Shift+Z")
    assert page.locator("#text").input_value() == "x"


def test_the_enter_that_confirms_a_composed_word_sends_nothing(browse, library):
    scenes.located(library, scenes.at("lore.name"))
    page = browse()
    page.locator("#line").fill("")
    page.evaluate("addEventListener('submit', () => { window.sent = true })")
    keys = page.context.new_cdp_session(page)
    keys.send("Input.imeSetComposition", {"text": "つき", "selectionStart": 2, "selectionEnd": 2})
    key_down(page, "Enter", "Enter", 229)  # Chrome's comes before the word,
    keys.send("Input.insertText", {"text": "月"})
    key_down(page, "Enter", "Enter", 229)  # and Safari's after it
    assert not page.evaluate("window.sent") and page.locator("#line").input_value() == "月"
    page.keyboard.press("Enter")
    assert page.evaluate("window.sent")


@pytest.mark.parametrize("asked", ["spell.name", "slot.name"])
def test_enter_in_a_name_does_not_settle_the_rest_of_its_form(browse, library, asked):
    if asked == "spell.name":
        scenes.located(library, scenes.at(asked))
    else:
        scenes.located_meeting(library)
    page = browse()
    page.evaluate("addEventListener('submit', () => { window.sent = true })")
    page.locator("#line").fill("Mulberry")
    page.keyboard.press("Enter")
    assert not page.evaluate("window.sent") and page.locator("#line").input_value() == "Mulberry"
    assert page.locator("[name='spell.nature']:focus, [name^='slot.']:focus").count() == 1


# As on iOS: the window keeps its size, and the visual viewport shrinks and may slide down over it.
_COVER = """([height, offsetTop]) => {
    for (const [name, value] of Object.entries({ height, offsetTop }))
        Object.defineProperty(visualViewport, name, { value, configurable: true });
    for (const type of ["resize", "scroll"]) visualViewport.dispatchEvent(new Event(type));
}"""
_LINES = "Yes.\n" * 30 + f"{scenes.PROSE}\n\n" * 6


def raise_keyboard(page, kind, height):
    """Gives the top and the foot of what is left in sight."""
    top = 0 if kind == "shrinks" else 120
    if kind == "shrinks":
        page.set_viewport_size({"width": page.viewport_size["width"], "height": height})
    else:
        page.evaluate(_COVER, [height, top])
    page.evaluate(_FRAMES)
    return top, top + height


def is_between(page, selector, top, foot):
    box = page.locator(selector).last.bounding_box()
    return top - 1 <= box["y"] and box["y"] + box["height"] <= foot + 1


@pytest.mark.parametrize("kind", ["shrinks", "covers"])
@pytest.mark.parametrize(("width", "tall", "left"), [(320, 568, 300), (430, 932, 600)])
def test_prompt_caret_status_and_done_are_in_sight(browse, game, kind, width, tall, left):
    page = browse("phone")
    page.set_viewport_size({"width": width, "height": tall})
    editor = page.locator("#text")
    editor.fill(_LINES)
    put_caret(editor, len("Yes.\n" * 30))
    space = raise_keyboard(page, kind, left)
    page.locator(".typing").wait_for()
    for part in (".asking", "#text", "[data-status]", "[data-done]"):
        assert is_between(page, part, *space), part
    status, done = (page.locator(each).bounding_box() for each in (".status", "[data-done]"))
    assert status["y"] + status["height"] <= done["y"] + 1 and done["x"] + done["width"] <= width
    top, height, line = editor.evaluate(
        "f => [f.scrollTop, f.clientHeight, parseFloat(getComputedStyle(f).lineHeight)]"
    )
    assert top - 2 <= 30 * line and 31 * line <= top + height + 2
    raise_keyboard(page, kind, tall)
    assert page.locator(".typing").count() == 0


def test_a_new_picture_and_its_error_are_in_sight(browse, game):
    page = browse("phone")
    page.locator("#text").fill(_LINES)
    for data, shown in ((b"<svg/>", ".error"), (scenes.PNG, ".thumbnails")):
        page.evaluate("scrollTo(0, 0)")
        page.set_input_files(
            "[type=file]", {"name": "m.png", "mimeType": "image/png", "buffer": data}
        )
        page.locator(shown).wait_for()
        assert is_between(page, shown, 44, page.locator(".bar").bounding_box()["y"])
    page.locator(".editor").last.tap()
    space = raise_keyboard(page, "covers", 420)
    page.keyboard.type("One.\nTwo.\nThree.")
    assert is_between(page, ".editor", space[0], page.locator(".bar").bounding_box()["y"])


def test_a_short_answer_and_its_button_stand_above_a_covering_keyboard(browse, library):
    scenes.located(library, scenes.at("lore.name"))
    page = browse("phone")
    page.locator("#line").tap()
    top, foot = raise_keyboard(page, "covers", 380)
    assert is_between(page, "[data-done]", top, foot)
    assert is_between(page, "#line", top, page.locator(".bar").bounding_box()["y"])


def test_the_button_does_not_promise_to_remember_an_empty_name(browse, library):
    scenes.located(library, scenes.at("lore.name"))
    page = browse("phone")
    for typed, said in (("", "go on without a name"), ("the loft", "remember it")):
        page.locator("#line").fill(typed)
        assert page.locator("[data-done]").inner_text().lower() == said


def test_a_player_who_comes_back_sees_the_editor(browse, journals):
    library = Library(journals, night=date(2026, 11, 3))
    scenes.located(library, lambda s: scenes.at("entry")(s) and s.table.turn > 1)
    page = browse("phone")
    page.set_viewport_size({"width": 390, "height": 660})
    page.reload()
    page.evaluate(f"document.fonts.ready.then(() => {_FRAMES})")
    prompt, text, bar = (page.locator(p).bounding_box() for p in (".asking", "#text", ".bar"))
    assert "Welcome back" in page.locator(".earlier").text_content()
    assert prompt["y"] > 44 and bar["y"] - text["y"] > 100
