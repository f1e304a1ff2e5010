"""No word lost, in Chromium: closed tabs, a stopped server, stale tabs and double taps."""

import signal
from contextlib import contextmanager

import pytest

from companion import GamePlan
from companion.app.writing.editor_drafts import EditorDrafts
from tests.support import pages
from tests.web.driving import move, press
from tests.web.scenes import PNG

pytestmark = pytest.mark.heavy

HALF = "The heron turned, and I saw that it was wear"


def saved(page):
    page.locator("[data-status]", has_text="Saved").filter(has_not_text="Not").wait_for()


@pytest.mark.parametrize("editor", ["", "/write"])
@pytest.mark.parametrize("mishap", ["reloaded", "closed"])
def test_text_is_there_again_though_the_server_never_had_it(game, browse, server, editor, mishap):
    page = browse()
    url = page.url + editor
    page.goto(url)
    page.context.route("**/draft", lambda route: route.abort())
    page.locator("#text").press_sequentially(HALF)
    if mishap == "closed":
        server.stop(kill=True)  # no route holds back what a closing page sends
        page.close()
        server.start()
        page = page.context.new_page()
    page.goto(url)
    assert page.locator("#text").input_value() == HALF
    assert page.locator("[data-status]").inner_text() != "Saved"
    page.context.unroute("**/draft")
    saved(page)
    assert (game.drafts.unfinished_entry() if editor else game.draft()) == HALF
    assert page.evaluate("localStorage.length") == 0


def test_a_draft_is_sent_within_two_seconds_though_the_typing_never_pauses(game, browse):
    page = browse()
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))
    with page.expect_response("**/draft"):
        for letter in HALF[:15]:
            page.locator("#text").press_sequentially(letter)
            page.clock.run_for(100)
    assert game.draft().startswith("The h")


def test_a_phone_that_goes_to_sleep_sends_its_draft_at_once(game, browse):
    page = browse("phone")
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))
    page.locator("#text").fill(HALF)
    with page.expect_response("**/draft"):
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert game.draft() == HALF


@pytest.mark.parametrize("outage", ["server", "network"])
def test_the_player_is_told_of_an_outage_and_writes_on(game, browse, server, journals, outage):
    page = browse()
    page.locator("#text").fill("Before. ")
    saved(page)
    server.stop(kill=True) if outage == "server" else page.context.set_offline(True)
    page.locator("#text").press_sequentially("During.")
    page.locator("#offline", has_text="Write on").wait_for()
    assert page.locator("[data-status]").inner_text() == "Not saved"
    press(page, "[data-done]")
    page.locator("form[aria-busy=false]").wait_for()
    page.locator("#text").press("End")
    page.keyboard.type(" Still.")
    assert game.draft() == "Before. "

    server.start() if outage == "server" else page.context.set_offline(False)
    saved(page)
    assert game.draft() == "Before. During. Still." and page.locator("#offline").is_hidden()
    move(page, "[data-done]")
    assert pages(journals).count("Before. During. Still.") == 1


def test_a_stale_tab_is_refused_and_its_text_offered(game, browse, journals):
    old = browse()
    new = old.context.new_page()
    new.goto(old.url)
    old.locator("#text").fill("From the old tab.")
    new.locator("#text").fill("From the new tab.")
    move(new, "[data-done]")
    move(old, "[data-done]")
    assert "moved on" in old.inner_text("main") and "From the old tab." in old.inner_text(".stray")
    assert "From the new tab." in pages(journals) and "old tab" not in pages(journals)
    old.get_by_role("link", name="Decide where it goes").click()
    old.get_by_role("button", name="Add it to the journal").click()
    old.locator("[data-sought]").wait_for()
    assert pages(journals).count("From the old tab.") == 1


def test_text_left_in_a_closed_tab_is_offered_after_the_terminal_plays_on(game, browse):
    page = browse()
    page.context.route("**/draft", lambda route: route.abort())
    page.locator("#text").fill(HALF)
    url = page.url
    page.goto("about:blank")
    page.context.unroute("**/draft")
    game.answer("Written in the terminal.")
    page.goto(url)
    page.locator(".stray").wait_for()
    assert [stray.text for stray in EditorDrafts(game).strays()] == [HALF]


def test_a_double_tap_is_one_move_even_where_the_next_page_has_a_button(library, browse):
    session = library.new_game(GamePlan(seed=3)).begin()
    page = browse()
    page.evaluate("""async () => {
        const tap = (button, timeStamp) => {
            const event = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 });
            button.dispatchEvent(Object.defineProperty(event, "timeStamp", { value: timeStamp }));
        };
        tap(document.querySelector("[value=research]"), 1000);
        tap(document.querySelector("[value=research]"), 1050);
        while (!document.querySelector("[value=refuse]")) await new Promise(requestAnimationFrame);
        tap(document.querySelector("[value=refuse]"), 1250);
    }""")
    page.wait_for_timeout(500)
    session.refresh()
    assert session.decision.id == "research.place" and not page.locator(".notice").count()


@pytest.mark.parametrize("scripts", [True, False])
def test_a_form_that_is_sent_again_after_a_restart_is_one_entry(
    game, browse, server, journals, scripts
):
    page = browse(java_script_enabled=scripts)
    page.goto(f"{page.url}/write")
    page.locator("#text").fill("Only the once.")
    fields = {name: page.input_value(f"[name={name}]") for name in ("place", "replaces", "text")}
    url = page.url
    page.locator("[data-done]").click()
    page.locator("[data-sought]").wait_for()
    server.stop()
    server.start()
    assert page.request.post(url, form=fields, headers={"Origin": server.origin}).ok
    page.go_back()
    assert page.locator("#text").input_value() == ""
    assert pages(journals).count("Only the once.") == 1


@pytest.mark.parametrize("scripts", [True, False])
def test_a_picture_is_refused_beside_its_field_or_added(game, browse, scripts):
    page = browse(java_script_enabled=scripts)
    page.locator("#text").fill(HALF)

    def upload(name, data):
        page.set_input_files("[type=file]", {"name": name, "mimeType": "image/png", "buffer": data})
        if not scripts:
            page.locator("[value=picture]").click()

    for data, said in ((PNG + bytes(15_000_000), "over 10 MB"), (b"<svg/>", "is not a PNG")):
        upload("moth.png", data)
        page.locator(".picture-field .error", has_text=said).wait_for()
        assert page.locator("#text").input_value() == HALF
    upload("moth.png", PNG)
    page.locator(".thumbnails img").wait_for()
    saved(page)
    assert game.draft().startswith(f"{HALF}\n\n![](pictures/moth-")


def test_an_svg_in_the_journals_cannot_run(game, browse, journals):
    script = "<script>window.ran = 1</script>"
    (journals / "sly.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{script}</svg>')
    game.write(f"![A sly one](sly.svg) {script} <img src=x onerror=alert(1)>")
    page = browse()
    page.goto(f"{page.url}/journal")
    assert script in page.inner_text("main") and not page.evaluate("window.ran")
    page.goto(page.locator(".picture img").evaluate("image => image.src"))
    assert page.locator("svg").count() and not page.evaluate("window.ran")


def on_disk(game):
    game.refresh()
    return [draft.text() for draft in game.journal.unsaved_drafts()]


@contextmanager
def stalled(server):
    server.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        server.process.send_signal(signal.SIGCONT)


def test_a_deleted_paragraph_comes_back_only_by_the_editors_undo(game, browse, journals):
    page = browse("phone")
    editor, whole = page.locator("#text"), f"{HALF}\n\nI was glad of the flood."
    editor.fill(whole)
    saved(page)
    editor.evaluate("(field, at) => field.setSelectionRange(at, 999)", len(HALF))
    editor.press("Backspace")
    saved(page)
    assert on_disk(game) == [HALF]
    page.reload()
    page.get_by_role("button", name="Undo typing").tap()
    assert editor.input_value() == whole
    page.get_by_role("button", name="Redo").tap()
    move(page, "[data-done]")
    assert "flood" not in page.content() + pages(journals) and on_disk(game) == []
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0


def test_a_stalled_server_is_left_with_one_draft(game, browse, server):
    page = browse()
    with stalled(server):
        page.locator("#text").fill(HALF)
        page.locator("#offline", has_text="Write on").wait_for()
        with page.expect_request("**/draft"):
            page.locator("#text").fill("Quite another beginning.")
        page.locator("#text").fill("And a third.")
    saved(page)
    assert on_disk(game) == ["And a third."] and page.locator("#offline").is_hidden()


def test_what_a_closed_tab_left_does_not_cover_a_newer_draft(game, browse):
    desk = browse()
    desk.locator("#text").fill(HALF)
    left = desk.evaluate("({ ...localStorage })")
    saved(desk)
    desk.evaluate("left => Object.assign(localStorage, left)", left)  # its reply never came
    phone = browse("phone")
    phone.locator("#text").fill("Rewritten on the phone.")
    saved(phone)
    desk.reload()
    saved(desk)
    assert left and desk.locator("#text").input_value() == "Rewritten on the phone."
    desk.locator("#text").fill("And again at the desk.")
    saved(desk)
    assert on_disk(game) == ["And again at the desk."]


@pytest.mark.parametrize("control", ["[value=pass]", "[data-muse]"])
def test_the_banner_goes_when_the_server_is_back(game, browse, server, control):
    page = browse()
    server.stop(kill=True)
    press(page, control)
    page.locator("#offline", has_text="cannot be reached").wait_for()
    server.start()
    page.locator("#offline").wait_for(state="hidden")


@pytest.mark.parametrize("more", ["", " More."])
def test_a_move_that_is_made_late_is_never_called_undone(game, browse, server, journals, more):
    page = browse()
    page.locator("#text").fill(HALF)
    saved(page)
    page.clock.install()
    with stalled(server):
        press(page, "[data-done]")
        page.clock.run_for(30_000)
        assert "will be done" in page.inner_text("#offline")
        page.locator("#text").press_sequentially(more)
    if more:
        saved(page)
        assert page.locator("#text").input_value() == HALF + more == on_disk(game)[0]
        assert "kept" in page.inner_text("#offline")
    else:
        page.locator(".earlier", has_text=HALF).wait_for()
        assert page.locator("#offline").is_hidden() and pages(journals).count(HALF) == 1


def test_a_browser_that_is_too_old_gets_plain_forms(game, browse, journals):
    page = browse()
    page.add_init_script(
        "delete AbortSignal.timeout; delete HTMLFormElement.prototype.requestSubmit"
    )
    page.reload()
    assert "Safari 16" in page.inner_text("main")
    page.locator("#text").fill(HALF)
    move(page, "[data-done]")
    assert HALF in pages(journals)
