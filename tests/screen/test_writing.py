"""Not one word is lost or changed on the page."""

import asyncio
import sys
from contextlib import nullcontext

import pytest

from companion.app.reading import entry_queries
from companion.app.session import Session
from companion.base import settings
from companion.base.errors import UserError
from companion.ui.screen import main_screen
from tests.screen.driving import LARGE, folder, new_game, on_screen, play_until, playing


def at_a_prompt():
    return play_until(new_game(3), "entry")


def reopened():
    return Session.open(folder(), None, settings.load())


@playing
async def test_a_burst_of_typing_and_mending_is_saved_in_order():
    session = at_a_prompt()
    async with on_screen(session) as hands:
        await hands.burst(*"cax", "backspace", *"ts", "left", "!", "end", "enter", "?", "ctrl+s")
    assert session.entries()[-1].prose == "cat!s\n?"


@playing
async def test_pasted_text_stays_text(journals):
    text = "[bold]Loud[/bold] [@click=app.quit]x[/] 魔法 {{ 1 }}\n\n\tindented"
    session = at_a_prompt()
    async with on_screen(session, LARGE) as hands:
        await hands.paste(text.replace("\n", "\r"))
        assert "[bold]Loud[/bold]" in await hands.reads()
        await hands.press("ctrl+s")
        assert "[bold]Loud[/bold] [@click=app.quit]x[/] 魔法" in await hands.reads()
    assert session.entries()[-1].prose == text


@playing
async def test_a_control_character_in_a_draft_is_shown_and_not_obeyed():
    session = at_a_prompt()
    session.journal.keep_draft("red\x1b[31m")
    async with on_screen(session) as hands:
        assert "red�[31m" in await hands.reads()


@playing
async def test_the_draft_is_kept_as_it_is_typed_and_offered_on_coming_back(monkeypatch):
    monkeypatch.setattr(main_screen, "KEEP_EVERY", 0.01)
    async with on_screen(at_a_prompt()) as hands:
        await hands.type("Half a thought")
        while "draft kept" not in await hands.reads():
            await asyncio.sleep(0.01)
        assert "3 words" in await hands.reads()
        assert reopened().draft() == "Half a thought"
    async with on_screen(reopened(), welcomed=False) as hands:
        assert "with a draft" in await hands.reads()
        await hands.press("enter")
        await hands.type(", finished.")
        await hands.press("ctrl+s")
    assert reopened().entries()[-1].prose == "Half a thought, finished."


@playing
async def test_the_text_outlasts_help_a_resize_a_pass_an_amendment_and_an_undo():
    session = at_a_prompt()
    async with on_screen(session) as hands:
        prompt = session.decision.prompt
        await hands.type("Mine")
        await hands.paste(" and more")
        await hands.press("ctrl+g", "escape", "escape", "a", "enter", "escape", "escape", "ctrl+z")
        await hands.pilot.resize_terminal(*LARGE)
        await hands.press("ctrl+p")
        assert session.decision.prompt != prompt
        await hands.press("escape", "a", "enter", "Y", "enter", "escape", "ctrl+s")
        assert (session.entries()[-1].prose, session.title) == ("Mine", "Y")
        await hands.press("u")
        assert hands.main_screen.editor.text == "Mine"


@playing
async def test_a_prompt_is_left_only_on_purpose_and_answered_later():
    session = at_a_prompt()
    async with on_screen(session) as hands:
        await hands.press("ctrl+s")
        assert "Nothing is written yet" in await hands.reads() and not entry_queries.waiting(
            session
        )
        await hands.press("ctrl+l")
        (left,) = entry_queries.waiting(session)
        await hands.press("l", "enter")
        await hands.type("Late")
        await hands.press("escape", "escape", "w")
        await hands.type("Loose")
        await hands.press("ctrl+s", "l", "enter")
        await hands.type(" but true")
        await hands.press("ctrl+s")
    assert {e.id: e.prose for e in session.entries()}[left.id] == "Late but true"
    assert session.entries()[-1].prose == "Loose"
    assert not [draft for draft in session.journal.unsaved_drafts() if draft.text().strip()]


@playing
async def test_half_a_late_answer_is_under_its_own_prompt_the_next_night():
    async with on_screen(at_a_prompt()) as hands:
        await hands.press("ctrl+l", "l", "enter")
        await hands.type("Late")
        await hands.press("escape")
    session = reopened()
    (left,) = entry_queries.waiting(session)
    async with on_screen(session) as hands:
        await hands.press("l", "enter")
        await hands.type(" but true")
        await hands.press("ctrl+s")
    assert {e.id: e.prose for e in session.entries()}[left.id] == "Late but true"


@playing
async def test_a_free_entry_that_was_cut_short_is_offered_again():
    async with on_screen(new_game()) as hands:
        await hands.press("w")
        await hands.type("A stray thought")
        await hands.press("ctrl+q")
    async with on_screen(reopened()) as hands:
        await hands.press("w")
        assert hands.main_screen.editor.text == "A stray thought"


@pytest.mark.parametrize("status", [0, 3])
@playing
async def test_what_is_saved_in_the_outside_editor_comes_back(monkeypatch, tmp_path, status):
    script = tmp_path / "editor.py"
    script.write_text(
        f"import sys; open(sys.argv[1], 'a').write(' and out\\n'); sys.exit({status})"
    )
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{script}"')
    async with on_screen(at_a_prompt()) as hands:
        monkeypatch.setattr(hands.app, "suspend", nullcontext)
        await hands.type("In")
        await hands.press("ctrl+o")
        assert hands.main_screen.editor.text == "In and out"
        assert ("stopped with an error" in await hands.reads()) == bool(status)


@playing
async def test_a_move_made_in_another_terminal_is_followed_and_the_text_kept():
    session = at_a_prompt()
    async with on_screen(session) as hands:
        await hands.type("Written here.")
        reopened().answer("Written there.")
        await hands.press("ctrl+s")
        assert "played on in another terminal" in await hands.reads()
        assert "What do you do?" in await hands.reads()
    assert "Written here." in [draft.text() for draft in session.journal.unsaved_drafts()]


@playing
async def test_leaving_asks_first_when_no_draft_can_be_kept(monkeypatch):
    def full(*_, **__):
        raise UserError("The disk is full.")

    session = at_a_prompt()
    async with on_screen(session) as hands:
        monkeypatch.setattr(session.journal, "keep_draft", full)
        await hands.type("Precious")
        await hands.press("ctrl+q")
        assert "Your draft is not saved" in await hands.reads()
        await hands.press("enter")
        assert hands.main_screen.editor.text == "Precious"


@playing
async def test_an_unexpected_error_keeps_the_draft(monkeypatch):
    session = at_a_prompt()
    with pytest.raises(ZeroDivisionError):
        async with on_screen(session) as hands:
            monkeypatch.setattr(session, "entries", lambda: 1 / 0)
            await hands.burst(*"Last", "ctrl+f")
    assert isinstance(hands.app.failure, ZeroDivisionError)
    assert reopened().draft() == "Last"


@playing
async def test_a_paste_longer_than_the_page_is_undone_and_redone():
    text = "\n".join(f"Line {number}" for number in range(40))
    async with on_screen(at_a_prompt()) as hands:
        await hands.paste(text)
        assert "Line 39" in await hands.reads()
        await hands.press("ctrl+z")
        assert hands.main_screen.editor.text == ""
        await hands.press("ctrl+y")
        assert hands.main_screen.editor.text == text and "Line 39" in await hands.reads()


@playing
async def test_a_half_typed_name_comes_back_and_goes_no_further():
    session = play_until(new_game(3), "spell.name")
    async with on_screen(session) as hands:
        await hands.burst(*"Rite")
        hands.app.save_before_exit()
    session = reopened()
    async with on_screen(session) as hands:
        await hands.press("enter")
    assert session.table.spell.name == "Rite"
    assert play_until(session, "entry").draft() == ""
