"""The whole game inside Chromium, at a phone's size, with its host stopped."""

import io
import zipfile

import pytest
from PIL import Image
from pypdf import PdfReader

from companion import GamePlan, Library
from tests.pocket.hosting import until
from tests.pocket.playing import (
    begin,
    game_address,
    journal,
    offer_backup,
    pictures_load,
    restore,
    result,
    saved,
    tap,
    visit,
    write,
)
from tests.support import grimoire
from tests.web import scenes
from tests.web.driving import answer, go_on, move, outwait_double_tap, press
from tests.web.test_pad import arc, opened, with_touch

pytestmark = pytest.mark.heavy


def in_step(page, session, until=None):
    """Give the page and a computer the same answers. Each must ask what the other does."""
    while (decision := session.decision) and decision.id != until:
        answer(page, decision)
        session.answer(scenes.PROSE if decision.prose else decision.default)
        asked = page.evaluate("document.querySelector('[data-decision]')?.dataset.decision")
        while session.decision and session.decision.id != asked:  # a page takes the obvious
            assert session.decision.optional or not session.decision.prose
            session.answer(session.decision.default)


def told(session):
    return [(entry.prompt, entry.prose) for entry in session.entries()]


def test_a_game_goes_from_a_computer_to_a_phone_and_back(phone, journals, tmp_path):
    twin = Library(journals).new_game(GamePlan(5, "one-evening", location="athanasia")).begin()
    assert grimoire("backup", "-o", tmp_path / "out.zip").code == 0
    page = phone.first_visit()
    phone.go_offline(page)
    visit(restore(page, tmp_path / "out.zip"), "/")
    in_step(page, twin, until="words")
    in_step(page, twin, until="entry")

    page.locator("#text").fill("Half a thought")
    phone.close()
    page = phone.open()
    assert page.locator("#text").input_value() == "Half a thought"
    in_step(page, twin, until="action")

    halfway, base = tmp_path / "halfway", game_address(page)
    page.get_by_text("words are in no backup yet").wait_for()
    copy = saved(page, page.get_by_role("button", name="Save a copy"), tmp_path)
    page.get_by_text("Every word is in a backup").first.wait_for()
    assert grimoire("restore", copy, "--yes", "--journals", halfway).code == 0
    assert told(Library(halfway).open()) == told(twin)
    grimoire("play", "--plain", "--journals", halfway, input="\n")
    assert Library(halfway).open().decision.id != "action"

    in_step(page, twin)
    page.locator("[data-ended]").wait_for()
    with_touch(opened(visit(page, f"{base}/spells/1/draw")), arc(0, 0.4))
    assert pictures_load(tap(page, "Keep it")) and "A snag" not in page.title()

    visit(page, f"{base}/book")
    page.locator("#preview[aria-busy=false] img").wait_for(state="attached")
    book = PdfReader(result(tap(page, "Bind it"), tmp_path))
    assert "down to the weir" in " ".join(each.extract_text() for each in book.pages)

    whole = tmp_path / "whole"
    copy = result(tap(visit(page, "/backup"), "Make a backup"), tmp_path)
    assert grimoire("restore", copy, "--yes", "--journals", whole).code == 0
    ended = Library(whole).open()
    drawn = ("", "")  # the entry that holds the drawing
    assert told(ended) == [*told(twin), drawn] and len(told(twin)) > 10
    assert ended.table.ending == twin.table.ending and ended.table.finished[0].drawing
    assert Library(whole).repair().check() == []
    assert len(PdfReader(ended.export("pdf", tmp_path / "own.pdf").path).pages) == len(book.pages)


def photograph():
    """Lying on its side, with the place where it was taken."""
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112], exif[0x010E] = 6, "Weir Lane"
    Image.effect_noise((300, 200), 60).convert("RGB").save(file, "JPEG", exif=exif)
    return {"name": "gull.jpg", "mimeType": "image/jpeg", "buffer": file.getvalue()}


def test_a_picture_the_muse_every_format_and_a_locked_backup(phone, tmp_path, monkeypatch):
    page = begin(phone)
    phone.go_offline(page)
    base, words = game_address(page), "The gull took my bread. <script>alert(1)</script> שלום"
    page.locator("#text").fill(words)
    page.locator("[type=file]").set_input_files(photograph() | {"buffer": b"\xff\xd8\xff\xe0 no"})
    page.get_by_text("damaged").first.wait_for()
    page.locator("[type=file]").set_input_files(photograph())
    page.locator("[data-manuscript] img").wait_for()
    assert pictures_load(page)
    press(page, "[data-muse]")
    assert "?" in page.locator(".muse").inner_text()
    move(page, "[data-done]")
    assert "<script>alert(1)</script>" in journal(page) and pictures_load(page)
    visit(page, "/search").locator("[name=q]").fill("gulls")
    assert "took my bread" in tap(page, "Search").inner_text("main")
    page.go_back()
    until(page, "!document.querySelector('main mark')")

    for format in ("booklet", "print", "epub", "html", "md", "vault"):
        visit(page, f"{base}/book").locator(f"[name=format][value={format}]").check()
        made = result(tap(page, "Bind it"), tmp_path)
        held = [made.read_bytes()]
        if zipfile.is_zipfile(made):
            held = [zipfile.ZipFile(made).read(name) for name in zipfile.ZipFile(made).namelist()]
        pdfs = [PdfReader(io.BytesIO(each)) for each in held if each.startswith(b"%PDF")]
        held += [leaf.extract_text().encode() for pdf in pdfs for leaf in pdf.pages]
        assert any(b"took my bread" in each for each in held), format

    visit(page, "/backup").get_by_text("Lock it with a passphrase").tap()
    for label in ("A passphrase", "The same again"):
        page.get_by_label(label).fill("nine lanterns")
    locked = result(tap(page, "Make a backup"), tmp_path)
    monkeypatch.setenv("GRIMOIRE_PASSPHRASE", "nine lanterns")
    assert grimoire("restore", locked, "--yes").code == 0
    (kept,) = (tmp_path / "journals" / "pictures").iterdir()
    assert Image.open(kept).size == (200, 300) and b"Weir Lane" not in kept.read_bytes()

    Library().open().write("Written at the desk.")
    assert grimoire("backup", "--encrypt", "-o", tmp_path / "desk.age").code == 0
    offer_backup(page, tmp_path / "desk.age").get_by_label("Its passphrase").fill("eight")
    assert "passphrase" in tap(page, "Unlock it").inner_text(".error")
    page.get_by_label("Its passphrase").fill("nine lanterns")
    tap(tap(page, "Unlock it"), "Restore it")
    assert "Written at the desk." in journal(visit(page, base))


def test_books_and_a_pack_of_ones_own_the_theme_brunch_and_a_duel(phone, tmp_path):
    page = begin(phone)
    phone.go_offline(page)
    write(page, "Ninety steps.")
    for path in own_books(tmp_path):
        outwait_double_tap()  # the list grows, and puts the fold where the button was
        visit(page, "/shelf").get_by_text("Add a book").tap()
        page.locator("#file-book").set_input_files(path)
        assert "is on the shelf" in tap(page, "Add the book").inner_text("main"), path.name
    starter = saved(page, visit(page, "/shelf").get_by_role("link", name="starter pack"), tmp_path)
    page.get_by_text("Add a pack").tap()
    page.locator("#file-pack").set_input_files(starter)
    tap(page, "Add the pack")
    visit(page, "/settings").get_by_label("Candlelight").check()
    tap(page, "Save")

    phone.close()
    page = visit(phone.open(), "/shelf")
    assert page.locator("#night").get_attribute("media") == "screen"
    assert page.locator("form[action='/shelf/packs/remove'] button").count() == 1
    assert page.inner_text("main").count("Begins: The") == 4
    for kind in ("duel", "bluff"):
        visit(page, f"/new/{kind}")
        press(page, ".bar .primary")
        page.locator("[data-decision]").wait_for()
        for _ in range(3):
            go_on(page)
            if page.locator("#text").is_visible():
                page.locator("#text").fill("And so it went.")
            move(
                page,
                page.locator("[data-done], [name=answer]:enabled").locator("visible=true").first,
            )


def own_books(folder):
    import typst

    def text(kind):
        lines = (
            f"The {kind} tide came in for the {n}th time, and the café shut." for n in range(200)
        )
        return " ".join(lines)

    (folder / "Tides.txt").write_bytes(text("plain").encode("cp1252"))
    (folder / "Tides in print.pdf").write_bytes(typst.compile(text("printed").encode()))
    with zipfile.ZipFile(folder / "Tides typed.docx", "w") as docx:
        docx.writestr(
            "word/document.xml",
            '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
            f"<w:body><w:p><w:r><w:t>{text('typed')}</w:t></w:r></w:p></w:body></w:document>",
        )
    with zipfile.ZipFile(folder / "Tides bound.epub", "w") as epub:
        epub.writestr("mimetype", "application/epub+zip")
        epub.writestr(
            "META-INF/container.xml",
            '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
            '<rootfiles><rootfile full-path="book.opf"/></rootfiles></container>',
        )
        epub.writestr(
            "book.opf",
            '<package xmlns="http://www.idpf.org/2007/opf"><manifest>'
            '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>'
            '<spine><itemref idref="a"/></spine></package>',
        )
        epub.writestr("a.xhtml", f"<html><body><p>{text('bound')}</p></body></html>")
    return sorted(folder.glob("Tides*"))
