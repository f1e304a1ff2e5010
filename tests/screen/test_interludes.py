"""Wording a boast, and a duel's round as one page, on the full screen."""

from companion import InterludePlan, Library
from tests.screen.driving import on_screen, playing


@playing
async def test_a_boast_is_worded():
    session = Library().new_bluff(InterludePlan(["Ash"], seed=1))
    session.answer("1")
    async with on_screen(session) as hands:
        await hands.press("w")
        await hands.paste("I turned two orcs into my own mother-in-law")
        assert "You boast of two orcs." in await hands.reads()
        await hands.press("enter")
        assert "“I turned two orcs into my own mother-in-law”" in await hands.reads()
    assert session.entries()[0].prose.startswith("I turned two orcs")


@playing
async def test_a_round_is_one_page_and_keeps_its_drafts():
    session = Library().new_duel(InterludePlan(seed=1), throw="sum")
    session.answer("no")
    async with on_screen(session) as hands:
        for text in ("Ember Tax", "Every hearth pays."):
            await hands.press("tab")
            await hands.paste(text)
        await hands.press("tab")
        assert "you throw 2d6" in await hands.reads()
        hands.main_screen.keep()
    async with on_screen(Library().open(session.id)) as hands:
        await hands.press("2", "shift+tab")
        await hands.paste("I bow.")
        await hands.press("ctrl+s")
        cast = hands.session.view.exchanges[0].casts[0]
    assert (cast.school, cast.name, cast.new, cast.roleplay) == ("fire", "Ember Tax", True, True)


@playing
async def test_a_boast_of_a_hundred_does_not_stop_the_screen():
    session = Library().new_bluff(InterludePlan(["Ash"], seed=1))
    session.answer("1")
    async with on_screen(session) as hands:
        await hands.press("w")
        await hands.type("I hexed 100 goblins")
        assert f"You boast of {session.decision.default}." in await hands.reads()
