"""Every page that a computer serves must work inside a browser too, offline."""

import re
import shutil
from urllib.parse import quote

import pytest
from pypdf import PdfReader

from companion import GamePlan, Library
from companion.app.shelf import uploads
from companion.app.writing.attachments import Attachment
from companion.ui.web.pages import ROUTES
from tests.pocket.hosting import until
from tests.pocket.playing import pictures_load, restore, result, saved, tap, visit
from tests.web import scenes

pytestmark = pytest.mark.heavy

OF_A_COMPUTER = re.compile(r"/pair|/devices|.*/paper")
# These are files, or are reached only from another page's form.
NOT_VISITED = re.compile(
    r"/(static|images|jobs|muse|set-aside)/\{.*|.*(/file|\.zip|\.pdf|/book/page|\}/picture|/seen/.*)"
)
SHARE_SHEET = """
    window.sent = [];
    navigator.canShare = () => true;
    navigator.share = async ({ files: [file] }) => {
        if (sent.push(file.name) === 1) throw new DOMException("", "AbortError");
    }"""


def test_each_page_opens_and_a_world_a_book_and_a_copy_are_sent(phone, journals, tmp_path):
    shutil.copytree(scenes.WON, journals)
    library = Library(journals)
    won = library.open("Idris Fenugreek")
    located = scenes.play(library.new_game(GamePlan(1, location="own")).begin(), "action")
    located.write("[[Old Pell]] said 한국어 🐈, and 月が出た。")
    parts = {
        "number:int": next(each.number for each in won.table.finished if each.fate == "complete"),
        "entry": next(each.id for each in won.entries() if each.prose and not each.loose),
        "book": uploads.add_book(Attachment("ferry.txt", scenes.PROSE.encode())).id,
        "world": located.table.location.id,
        **{"game": won.id, "kind": "duel", "topic": "story", "edge": "begin"},
    }
    phone.launch()
    phone.context.add_init_script(SHARE_SHEET)
    page = phone.first_visit()
    restore(page, library.backup(tmp_path).path)
    base = f"/g/{located.id}"
    visit(page, f"{base}/book").locator("#preview[aria-busy=false] img").wait_for(state="attached")
    phone.go_offline(page)

    paths = [route.path for route in ROUTES if "GET" in (route.methods or ())]
    others = (f"{base}/lore?name=Old%20Pell", f"{base}/lore", f"{base}/world", base, "/keeping")
    for path in (*others, *(path for path in paths if not NOT_VISITED.fullmatch(path))):
        address = re.sub(r"\{(.*?)\}", lambda part: quote(str(parts[part[1]])), path)
        visit(page, address.replace(f"/g/{won.id}/book", f"{base}/book"))  # the shorter book
        assert ("A snag" in page.title()) == bool(OF_A_COMPUTER.fullmatch(path)), path
        assert pictures_load(page), path
        assert not page.locator("a[href$='/paper'], a[href$='/devices']").count(), path

    visit(page, f"{base}/write").locator("#text").fill("ภ")
    tap(page, "Save")
    book = PdfReader(result(tap(visit(page, f"{base}/book"), "Bind it"), tmp_path))
    printed = "".join(each.extract_text() for each in book.pages)
    assert all(each in printed for each in ("한국어", "🐈", "月が出た"))
    assert page.inner_text(".notice").startswith("The game has no font here for ภ (U+0E20), so")

    page.get_by_role("button", name="Send it").tap()
    until(page, "sent.length === 1")
    page.evaluate("sent.length = 0")
    visit(page, "/keeping").get_by_role("button", name="Save a copy").tap()
    until(page, "sent.length === 1 && !document.querySelector('.copy-offer :disabled')")
    assert "in no backup" in page.inner_text(".copy-offer")  # since the first is cancelled
    page.get_by_role("button", name="Save a copy").tap()
    page.locator(".copy-offer", has_text="Every word is in a backup").wait_for()

    link = visit(page, f"/world/{parts['world']}").get_by_role("link", name="Save it as a file")
    world = saved(page, link, tmp_path)
    assert world.name.endswith(".world.toml")
    tap(tap(page, "Remove this world"), "Take it off").get_by_text("Add a friend’s world").tap()
    page.locator("[type=file]").set_input_files(world)
    assert "yours to play" in tap(page, "Add the world").inner_text("main")
