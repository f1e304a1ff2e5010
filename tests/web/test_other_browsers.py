"""A game in Safari's engine and in Firefox: writing, drafts, the word picker, the pad, the book."""

import sys
import zipfile

import pytest

from companion import GamePlan
from companion.glyph import drawing_files
from tests.web import scenes
from tests.web.driving import outwait_double_tap

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.skipif(sys.platform != "linux", reason="It drives Debian's browsers"),
]

WORDS = "The heron had my hat, and would not say why."
MORE = " It wore it well."


@pytest.fixture(params=["webkit", "firefox"])
def browser(request, server, tmp_path):
    from tests.web import other_browsers

    (downloads := tmp_path / "downloads").mkdir()
    with getattr(other_browsers, request.param)(downloads) as started:
        yield started


def move(browser, session, control):
    """Press a control, and wait for the next decision."""
    before = session.head
    outwait_double_tap()
    browser.press(control)
    browser.find(f"[name=head]:not([value='{before}']), .error")
    assert [error.text for error in browser.all(".error")] == []
    session.refresh()


def choose_words(browser, session):
    words = session.snapshot().words
    outwait_double_tap()
    browser.press(browser.all("[data-word]")[5])
    browser.press("[data-slide='-1']")
    assert len(browser.all(".taken")) == words.count
    move(browser, session, "[data-done]")
    assert " ".join(session.table.spells[0].words) == words.run(4)


def write_through_a_reload(browser, session):
    browser.find("textarea").send_keys(WORDS)
    browser.open()
    browser.until(lambda: browser.find("textarea").get_property("value") == WORDS)
    browser.until(lambda: session.draft() == WORDS)
    browser.find("textarea").send_keys(MORE)
    move(browser, session, "[data-done]")
    assert session.entries()[-1].prose == WORDS + MORE


def draw_through_a_reload(browser, session):
    spell = session.table.spell
    browser.press(".draw-it .button")
    browser.find("[data-act=redo]:disabled")
    browser.press("[data-act=symmetry]")
    for height in (-100, 60):
        browser.drag(browser.find("canvas"), (-60, height), (0, height + 20), (60, height))
    browser.open()
    browser.find("[data-act=redo]:disabled")
    assert browser.all("[data-act=symmetry][aria-pressed=true]")
    browser.press("[data-act=undo]")
    browser.press("[data-done]")
    browser.find("[data-decision]")
    session.refresh()
    drawing = drawing_files.load(session.state.spell(spell.number).drawing, session.journals)
    assert len(drawing.strokes) == spell.target - 8  # one at each vertex


def strike_out_a_word(browser, session):
    words = session.table.spell.words
    browser.press(".tile")
    move(browser, session, "[data-done]")
    assert session.table.spell.kept == words[1:]


def test_a_game_is_played_to_its_first_spell_and_made_into_a_book(browser, server, library):
    session = library.new_game(GamePlan(3, "gentle")).begin()
    browser.open(server.url)
    first_time = {
        "words": choose_words,
        "entry": write_through_a_reload,
        "glyph.centre": draw_through_a_reload,
        "spell.words": strike_out_a_word,
    }
    while first_time or not session.table.completed:
        decision = session.decision
        assert browser.find("[data-decision]").get_attribute("data-decision") == decision.id
        assert browser.driver.execute_script("return document.body.scrollWidth <= innerWidth")
        if decision.id in first_time:
            first_time.pop(decision.id)(browser, session)
        elif decision.kind == "pick":
            move(browser, session, f"[name=answer][value='{decision.default}']")
        else:
            if decision.prose:
                browser.find("textarea").send_keys(scenes.NAMES[1])
            move(browser, session, "[data-done]")

    browser.open(f"{server.origin}/g/{session.id}/book")
    browser.press("[name=format][value=epub]")
    browser.press("form:has([name=format]) .primary")
    with zipfile.ZipFile(browser.download("[download]")) as book:
        assert any((WORDS + MORE).encode() in book.read(name) for name in book.namelist())
