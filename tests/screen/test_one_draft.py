"""At the table too, each place has one draft."""

from tests.screen.driving import new_game, on_screen, play_until, playing


@playing
async def test_a_draft_that_is_rewritten_and_left_for_later_waits_alone_under_its_prompt():
    session = play_until(new_game(3), "entry")
    session.drafts.keep("A first attempt, which I disown.")
    async with on_screen(session) as hands:
        await hands.press("f7")
        await hands.paste("Half")
        await hands.press("ctrl+l", "l", "enter")
        assert hands.main_screen.editor.text == "Half"
    assert [draft.text() for draft in session.journal.unsaved_drafts()] == ["Half"]
