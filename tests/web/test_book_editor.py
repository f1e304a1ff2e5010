"""The page “Make the book”: its choices, its preview, and what it does with a refusal."""

import io
import json

import pytest
from PIL import Image

from companion.app.publishing import book_file
from tests.press.reading import png
from tests.web import scenes

FOREWORD = "\nI wrote this for Rue.\n\n%%She must not know why.%%"


@pytest.fixture
def book(game):
    game.answer("The heron came.")
    return f"/g/{game.id}/book"


def choices(game):
    return book_file.read(game).choices


def test_two_pages_change_only_what_was_changed_on_each(client, game, book):
    desk, phone = client.get(book), client.get(book)
    entry = game.entries()[-1].id
    desk.send("seen", do="keep", foreword=FOREWORD, **{f"entries_left_out.{entry}": "yes"})
    shown = phone.send("seen", do="keep", title="Herons", prompts=[])
    assert shown.value("foreword") == FOREWORD
    kept = choices(game)
    assert (kept.title, kept.prompts, kept.entries_left_out) == ("Herons", False, {entry})
    shown.send("seen", do="keep", **{f"entries_left_out.{entry}": []})
    assert (choices(game).entries_left_out, choices(game).foreword) == (set(), FOREWORD)
    both = phone.send("seen", do="keep", foreword="Another.")
    assert both.value("foreword") == "Another." and "I wrote this for Rue." in both.text


def test_a_refusal_keeps_all_that_was_typed(client, game, book):
    typed = {"title": "Herons", "dedication": "For Rue", "format": "epub"}
    for wrong, said in (
        ({"spells_only": "yes", "only_mine": "yes"}, "No spell is finished yet"),
        ({"since": "2030-01-02", "until": "2030-01-01"}, "Swap them"),
        ({"author": "x" * 121}, "120 characters"),
    ):
        refused = client.get(book).send("seen", **typed, **wrong)
        assert (refused.status, said in refused.text) == (422, True)
        assert {name: refused.value(name) for name in typed} == typed
    assert choices(game).title == "Herons"


def test_what_cannot_be_saved_stays_on_the_form(client, game, book):
    page = client.get(book)
    book_file.path_of(game).write_text("title = ", "utf-8")
    refused = page.send("seen", foreword=FOREWORD)
    assert ("book.toml" in refused.text, refused.value("foreword")) == (True, FOREWORD)
    book_file.path_of(game).unlink()
    refused.send("seen", do="keep")
    assert choices(game).foreword == FOREWORD


@pytest.mark.heavy
def test_the_page_leads_back_to_a_binding_and_that_to_the_same_form(client, book):
    job = client.finished(client.get(book).send("seen", format="md"))
    assert job.path.partition("?")[0] in client.get(book).parsed.links
    back = next(link for link in job.parsed.links if link.startswith(f"{book}?"))
    assert client.get(back).value("format") == "md"


def test_the_preview_shows_what_is_not_yet_saved(client, game, book):
    def preview(**typed):
        return json.loads(page.send("seen", to=f"{book}/preview", **typed).body)

    page, entry = client.get(book), game.entries()[-1]
    plain, fuller = preview(), preview(foreword="For Rue.")
    assert fuller["places"][entry.id] == plain["places"][entry.id] + 1
    assert fuller["places"][str(entry.night)] == fuller["places"][entry.id]
    assert client.get(f"{book}/page?version={plain['version']}").status == 404
    picture = client.get(f"{book}/page?version={fuller['version']}&page=999").body
    assert Image.open(io.BytesIO(picture)).width >= 1000
    assert not book_file.path_of(game).exists()
    assert "120 characters" in preview(title="x" * 121)["error"]


@pytest.mark.heavy
def test_a_picture_goes_on_the_cover(client, game, book):
    asking = client.get(book).send("seen", do="picture", title="Herons", cover="none")
    assert "not a PNG" in asking.send("file", [("moth.png", b"moth")]).text
    assert "My own picture" in asking.send("file", [("moth.png", png())]).text
    assert (choices(game).title, choices(game).cover) == ("Herons", "")
    assert "/picture-" in game.export("md").path.read_text("utf-8")


@pytest.mark.heavy
def test_editing_beside_the_preview_and_with_the_companion_gone(browse, server, library):
    game = scenes.stopped_at(library, "entry")
    game.answer(scenes.PROSE)
    page, settled = browse("phone"), "#preview[aria-busy=false]"
    page.goto(url := f"{server.origin}/g/{game.id}/book")
    page.get_by_text("Before and after").tap()
    page.get_by_label("A foreword").fill("For Rue.")
    page.locator(settled).get_by_text("Page 4 of").wait_for()
    page.get_by_text("Saved", exact=True).wait_for()
    assert choices(game).foreword == "For Rue."

    page.get_by_text("The cover").first.tap()
    page.get_by_role("button", name="Draw my own").tap()
    box = page.locator("canvas").bounding_box()
    page.mouse.move(box["x"] + 60, box["y"] + 60)
    page.mouse.down()
    page.mouse.move(box["x"] + 200, box["y"] + 200, steps=8)
    page.mouse.up()
    page.get_by_role("button", name="Keep it").tap()
    page.locator(settled).wait_for()
    assert choices(game).picture.startswith("drawings/")

    page.get_by_label("An EPUB").check()
    page.get_by_text("What goes in").tap()
    page.get_by_label("Only my own words").check()
    page.get_by_label("Only the spells").check()
    page.get_by_role("button", name="Bind it").tap()
    page.locator(".error").wait_for()
    page.get_by_text("Saved", exact=True).wait_for()
    assert page.get_by_label("An EPUB").is_checked()

    server.stop()
    page.get_by_text("Before and after").tap()
    page.get_by_label("An afterword").fill(FOREWORD)
    page.get_by_text("kept in this browser").wait_for()
    page.goto("about:blank")
    server.start()
    page.goto(url)
    page.locator("#field-afterword", has_text="for Rue").wait_for(state="attached")
    assert choices(game).afterword == FOREWORD
