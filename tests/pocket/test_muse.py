"""The muse inside Chromium: its real small model, and a server that the player names."""

import json

import pytest

from companion import GamePlan, Library
from companion.app.muse.game_muse import with_consent
from companion.muse.models import model_store
from tests.muse.conftest import Handler, serve  # noqa: F401
from tests.muse.test_small_model import PARTING
from tests.pocket.playing import begin, game_address, restore, tap, visit
from tests.web.driving import outwait_double_tap, press

pytestmark = pytest.mark.heavy

ENTRIES = (
    "Flames took my notebook, and the café’s naïve cat 🐈 watched. 月が出た。",
    "A goose bit me.",
    "The ferry sank under me. " + "I swam past reeds, eels and unrecognisable furniture. " * 30,
)
SOUGHT = ("When was there a blaze?", "a shipwreck")


def reply(page, button=None):
    """Call the muse, or press a button in its panel, and give the panel that follows."""
    page.evaluate("document.querySelector('.muse')?.classList.add('old')")
    press(page, page.get_by_role("button", name=button) if button else "[data-muse]")
    (panel := page.locator(".muse:not(.old)")).wait_for()
    return panel


def offers(panel, part):
    return [each.replace("’", "'") for each in panel.locator(f".offer {part}").all_inner_texts()]


def test_it_asks_downloads_and_offline_answers_as_a_computer_does(phone, host, journals, tmp_path):
    twin = Library(journals).new_game(GamePlan(5)).begin()
    for text in ENTRIES:
        twin.write(text)
    page = phone.first_visit()
    visit(restore(page, Library(journals).backup(tmp_path).path), f"/g/{twin.id}/write")
    page.locator("#text").fill(PARTING)
    assert "MB), to choose questions" in reply(page).inner_text()
    assert not [path for _, path in host.asked if "/wanted/" in path]

    host.cut = "model.5"
    panel = reply(page, "Yes")
    assert "could not be downloaded" in panel.inner_text() and len(offers(panel, "em")) == 3
    host.cut = ""
    visit(page, "/settings")
    assert "Download now?" in reply(page, "Get the muse ready now").inner_text()
    assert model_store.EMBEDDER in reply(page, "Yes").inner_text()
    assert sum("model.4" in path for _, path in host.asked) == 1
    phone.go_offline(page)
    phone.close()

    page = visit(phone.open(), f"/g/{twin.id}/write")
    page.locator("#text").fill(PARTING)
    with_consent(twin.muse, lambda: twin.muse.recall(PARTING), lambda _: True)  # it downloads
    expected = twin.muse.ask("", PARTING)
    assert expected.model == model_store.EMBEDDER
    assert offers(reply(page), "em") == [each.replace("’", "'") for each in expected.questions]
    visit(page, f"/g/{twin.id}/muse")
    for query in SOUGHT:
        page.locator("[name=query]").fill(query)
        passages = [each.text.replace("’", "'") for each in twin.muse.recall(query).passages]
        assert passages and offers(reply(page, "Recall"), "blockquote") == passages


class Allowing(Handler):
    """It lets a page call it once its server `allows`."""

    def do_OPTIONS(self):
        self.send(204, "", [("Access-Control-Allow-Headers", "authorization, content-type")])

    def end_headers(self):
        if self.server.allows:
            self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()


def test_a_server_is_asked_only_with_consent_and_a_refusal_is_explained(phone, serve):  # noqa: F811
    server = serve(Allowing)
    server.requests, server.keys, server.allows = [], [], False
    server.replies = ["1. Who gave you the lantern?\n2. What did it cost?\n3. Why carry it unlit?"]
    phone.allowed.append(server.url)
    page = begin(phone)
    phone.go_offline(page)
    base = game_address(page)
    visit(page, "/settings").get_by_text("Its model").tap()
    typed = {"muse_url": f"{server.url}/v1", "muse_model": "big-cloud", "muse_key": "a key"}
    for name, text in typed.items():
        page.locator(f"[name={name}]").fill(text)
    visit(tap(page, "Save"), base).locator("#text").fill("I took the lantern. %%I stole it.%%")
    outwait_double_tap()  # the muse's button is where Save was
    assert "Send it there" in reply(page).inner_text()
    refusal = reply(page, "Yes").inner_text()
    assert "CORS" in refusal and f"127.0.0.1:{phone.host.port}" in refusal and not server.requests

    server.allows = True
    assert "Who gave you the lantern?" in offers(reply(page), "em")
    sent = json.dumps(server.requests)
    assert "took the lantern" in sent and "stole" not in sent and server.keys[0] == "Bearer a key"

    server.requests.clear()
    server.replies = [(307, "", [("Location", f"{server.url}/elsewhere")])]
    assert "points to another address" in reply(page).inner_text() and len(server.requests) == 1

    server.replies = [lambda handler: handler.rfile.read(1)]  # until the browser hangs up
    press(page, "[data-muse]")
    page.locator(".at-work", has_text="asking its server").get_by_role("button").tap()
    page.locator(".muse", has_text="It was stopped").wait_for()
    assert "I took the lantern." in page.locator("#text").input_value()
