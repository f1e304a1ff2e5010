"""Making a world on the full screen."""

import pytest

from companion.app.story import worlds
from tests.screen.driving import on_screen, playing


@playing
@pytest.mark.heavy
async def test_a_world_is_made_a_question_at_a_time_and_then_played():
    async with on_screen() as hands:
        await hands.press("l", "end", "up", "enter", "3")
        await hands.paste("Patience")
        await hands.press("enter")
        assert "A stranger asks what Patience is." in await hands.reads()
        before = await hands.screen()
        await hands.press("ctrl+r")
        assert await hands.screen() != before
        await hands.press(*["enter"] * 9)
        assert "Patience needs a seal" in await hands.reads() and worlds.listing() == []
        await hands.press("enter")
        await hands.wait()
        await hands.press("enter")
        assert hands.session.table.location.name == "Patience"
        assert worlds.find("Patience").answers["voice"] == "bleak"
