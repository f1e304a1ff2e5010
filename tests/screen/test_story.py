"""A located game on the full screen."""

from pathlib import Path

import pytest

from tests.screen.driving import LARGE, new_game, on_screen, play_until, playing
from tests.web.scenes import PNG


@playing
async def test_a_location_is_offered_and_the_classic_game_can_be_chosen():
    async with on_screen() as hands:
        assert "It leans on" in await hands.reads()
        await hands.press("l", "end", "enter")
        await hands.wait()
        assert "It leans on" not in await hands.reads()
        await hands.press("enter")
        assert hands.session.table.location is None


@playing
@pytest.mark.heavy
async def test_a_whole_located_game_is_played_by_its_keys():
    async with on_screen(new_game(2, location="athanasia", rules="one-evening"), LARGE) as hands:
        asked = set()
        while hands.asked:
            asked.add(hands.asked)
            await hands.usual(f"I keep the key{len(asked)} in the attic.")
        assert {"lore.name", "trial.spell"} <= asked
        assert "The goal achieved" in await hands.reads()


@playing
async def test_lore_is_edited_a_scene_written_and_the_oracle_asked():
    session = new_game(1, location="athanasia")
    while session.decision.id != "action":
        session.answer("I love [[Ilse]]." if session.decision.prose else "")
    async with on_screen(session) as hands:
        await hands.press("escape", "k")
        assert "“I love Ilse.”" in await hands.reads()
        await hands.press("a")
        await hands.type("the mill\n")
        await hands.press("2", "end", "enter", "2")
        await hands.type("Crake Mill\n")
        assert [(card.name, card.kind) for card in session.lore()][1:] == [("Crake Mill", "place")]
        await hands.press("end", "enter", "1")
        await hands.type("We sat.")
        await hands.press("ctrl+s", "escape", "escape", "o", "3")
        screen = await hands.reads()
        assert "Yes" in screen or "No" in screen
    assert (session.entries()[-1].heading, session.table.turn) == ("A scene · Crake Mill", 1)


@playing
async def test_the_only_spell_is_not_asked_for_and_undo_does_not_stop_there():
    async with on_screen(play_until(new_game(1), "action")) as hands:
        hands.main_screen.game.answer("quest")
        assert hands.asked == "quest.source"
        hands.main_screen.game.undo()
        assert hands.asked == "action"


@playing
async def test_a_person_is_told_of_a_damaged_picture():
    session = play_until(new_game(1), "glyph.centre")
    session.answer("picture")
    Path("cut.png").write_bytes(PNG[:40])
    async with on_screen(session) as hands:
        await hands.type("cut.png\n")
        assert "cut.png is damaged" in await hands.reads() and hands.asked == "glyph.picture"


@playing
async def test_a_new_person_is_asked_about_as_they_are_remembered():
    session = play_until(new_game(1, location="athanasia"), "action")
    session.write("I wrote to my sister Lettice.")
    async with on_screen(session) as hands:
        await hands.press("escape", "k", "down", "enter")
        assert "How do things stand with Lettice?" in await hands.reads()
        await hands.press("2")
    assert [card.condition for card in session.lore() if card.name == "Lettice"] == ["away"]
