"""All that is not a decision: the welcome, the journal, the games, the settings, the rules."""

import shutil

import pytest

from companion.app.session import Session
from companion.base import settings
from tests.screen.driving import folder, new_game, on_screen, play_until, playing


def at_turn(turn, prose):
    def there(session):
        return session.table.turn == turn and session.decision.id == "action"

    return play_until(new_game(3), there, prose)


@playing
async def test_the_welcome_has_the_last_paragraph_the_goal_and_the_cast_but_nothing_private():
    session = at_turn(3, "At first, this.\n\nAt last, the weir. %%My secret.%%")
    async with on_screen(session, welcomed=False) as hands:
        screen, table = await hands.reads(), session.table
        assert "At last, the weir." in screen
        assert "At first" not in screen and "secret" not in screen
        assert table.wizard.goal in screen and table.slots["H"].name in screen
        assert f"needs {table.spells[0].needs}" in screen
        await hands.press("r")
        assert "The story so far" in await hands.reads()


@playing
async def test_the_journal_is_read_and_searched_across_games():
    at_turn(2, "The heron again.")
    session = play_until(new_game(4), "entry")
    session.answer("Only rain.")
    async with on_screen(session) as hands:
        await hands.press("ctrl+f")
        assert "Only rain." in await hands.reads()
        await hands.type("/heron\n")
        await hands.wait()
        await hands.press("enter")
        assert "The heron again." in await hands.reads() and "night 1 of 1" in await hands.reads()
        assert hands.session is session


@playing
async def test_another_game_is_taken_up_and_a_fork_is_put_to_the_player(
    monkeypatch, tmp_path, journals
):
    first = new_game(3)
    shutil.copytree(journals, tmp_path / "laptop")
    first.answer("perform")
    with monkeypatch.context() as laptop:
        laptop.setenv("GRIMOIRE_HOME", str(tmp_path / "laptop-home"))
        laptop.setenv("GRIMOIRE_JOURNALS", str(tmp_path / "laptop"))
        Session.open(folder(), None, settings.load()).answer("discover")
    for log in (tmp_path / "laptop").rglob("*.jsonl"):
        if not (here := journals / log.relative_to(tmp_path / "laptop")).exists():
            shutil.copy(log, here)
    async with on_screen(new_game(4)) as hands:
        await hands.press("escape", "g", "2")
        await hands.click("Another machine")
        assert hands.session.journal.id == first.journal.id
        assert len(hands.session.table.spells) == 2


@playing
async def test_settings_take_effect_at_once_and_a_bad_one_is_refused():
    async with on_screen(new_game()) as hands:
        await hands.press("escape", "s", "enter", "down", "enter", "enter", "escape")
        assert hands.app.theme == settings.load().theme == "light"
        assert hands.session.pack.veils == {"death"}
        await hands.click("Night turns")
        await hands.type("teatime\n")
        assert "should be a time of day" in await hands.reads()


@playing
async def test_help_leads_to_the_rules_with_the_house_marks():
    async with on_screen(new_game()) as hands:
        await hands.press("?")
        assert "A spell is a face card" in await hands.reads()
        await hands.press("right")
        assert "[House]" in await hands.reads()
        await hands.press("right")
        assert "Greasy Grimoire" in await hands.reads()


@playing
async def test_a_book_that_is_there_already_is_replaced_only_when_asked(journals):
    async with on_screen(at_turn(2, "The heron.")) as hands:
        await hands.press("escape", "e", "4")
        await hands.wait()
        (book,) = (journals / "exports").glob("*.md")
        book.write_text(book.read_text(encoding="utf-8") + "My note.", encoding="utf-8")
        for answer, stays in (("n", True), ("y", False)):
            await hands.press("4")
            await hands.wait()
            await hands.press(answer)
            await hands.wait()
            assert ("My note." in book.read_text(encoding="utf-8")) == stays


@pytest.mark.parametrize("key", ["escape", "ctrl+q"])
@playing
async def test_leaving_a_new_wizard_asks_first_once_it_has_been_edited(key):
    async with on_screen(new_game()) as hands:
        await hands.press("escape", "g", "n", "e", "enter")
        await hands.type("Morwen\n")
        await hands.press("escape", key)
        assert "changes to this wizard would be lost" in await hands.reads()
        await hands.press("enter")
        assert "Morwen" in await hands.reads()
        await hands.press("escape", "y")
        assert "Games" in await hands.reads() and "Morwen" not in await hands.reads()
