"""The muse beside the page."""

import asyncio
import threading

import pytest

from companion.app.muse.game_muse import Consent, FittedPrompt, Muse, MuseQuestions, NeedsConsent
from companion.base.progress import Cancelled
from tests.screen.driving import new_game, on_screen, play_until, playing


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "none")


@playing
async def test_typing_goes_on_while_the_muse_thinks_and_what_is_taken_is_marked(monkeypatch):
    thought = threading.Event()

    def ask(self, prompt, draft, progress, each):
        thought.wait(30)
        return MuseQuestions((f"Why [b]{draft}[/b]?",), "a model", "")

    monkeypatch.setattr(Muse, "ask", ask)
    session = play_until(new_game(3), "entry")
    async with on_screen(session) as hands:
        await hands.type("ink")
        await hands.press("ctrl+n")
        await hands.type(" 1 more")
        screen = await hands.reads()
        thought.set()
        assert "ink 1 more" in screen and "thinking" in screen
        await hands.wait()
        assert "Why [b]ink[/b]?" in await hands.reads()
        assert hands.main_screen.editor.text == "ink 1 more"
        await hands.press("tab", "1", "ctrl+s")
    assert session.entries()[-1].prose == "ink 1 more\n\n*Muse: Why [b]ink[/b]?*"


@pytest.mark.parametrize(("key", "agreed"), [("y", True), ("n", False)])
@playing
async def test_consent_is_asked_and_no_typed_letter_gives_it(monkeypatch, key, agreed):
    decided = []

    def ask(self, prompt, draft, progress, each):
        if not decided:
            raise NeedsConsent(Consent("send", "there", "Text would go.", "Send it?", draft))
        return MuseQuestions(("And then?",), "", "")

    monkeypatch.setattr(Muse, "ask", ask)
    monkeypatch.setattr(Muse, "decide", lambda self, consent, yes: decided.append(yes))
    async with on_screen(play_until(new_game(3), "entry")) as hands:
        await hands.press("ctrl+n")
        await hands.wait()
        assert "Send it?" in await hands.reads()
        await hands.press("y", "tab", "e", "s")
        assert (decided, hands.main_screen.editor.text) == ([], "yes")
        await hands.press("tab", key)
        await hands.wait()
        assert decided == [agreed] and "And then?" in await hands.reads()


@playing
async def test_an_idea_for_a_spell_offers_its_name_and_recall_finds_a_passage():
    session = play_until(new_game(3), "spell.effect", prose="No spell will mend the weir.")
    async with on_screen(session, (120, 40)) as hands:
        await hands.press("ctrl+n")
        await hands.wait()
        await hands.press("tab", "r")
        await hands.wait()
        assert "“No spell will mend the weir.”" in await hands.reads()
        await hands.press("a")
        await hands.wait()
        await hands.press("2", "ctrl+s", "enter")
    name = session.table.spell.name
    assert session.entries()[-1].prose.startswith(f"*Muse: {name}. ")


@playing
async def test_a_muse_that_is_off_is_nowhere(monkeypatch):
    monkeypatch.setenv("GRIMOIRE_MUSE", "off")
    async with on_screen(play_until(new_game(3), "entry")) as hands:
        for keys in (["ctrl+n"], ["escape"], ["h", "end"]):
            await hands.press(*keys)
            assert "muse" not in (await hands.reads()).lower()


@playing
async def test_stopping_for_the_night_does_not_wait_for_the_muse(monkeypatch):
    thinking, stopped = threading.Event(), threading.Event()

    def ask(self, prompt, draft, progress, each):
        thinking.set()
        stopped.wait(5)
        raise Cancelled

    monkeypatch.setattr(Muse, "ask", ask)
    monkeypatch.setattr(Muse, "cancel", lambda self: stopped.set())
    async with on_screen(play_until(new_game(3), "entry")) as hands:
        await hands.press("ctrl+n")
        await asyncio.to_thread(thinking.wait, 30)
        await hands.press("ctrl+q")
        assert stopped.is_set()


@playing
async def test_any_of_three_questions_is_taken_and_a_name_is_looked_up():
    session = play_until(new_game(3), "entry")
    name = next(person.name for person in session.table.slots.values() if person)
    session.write(f"{name} lent me a ladder, and wants it back.")
    session.drafts.keep(f"I lied to {name} about the ladder.")
    async with on_screen(session, (100, 34)) as hands:
        await hands.press("ctrl+n")
        await hands.wait()
        await hands.press("tab", "k")
        await hands.wait()
        assert "lent me" in await hands.reads()
        await hands.press("a")
        await hands.wait()
        third = hands.main_screen.muse._offers[2].text
        await hands.press("3")
        assert f"*Muse: {third}*" in hands.main_screen.editor.text


@playing
async def test_a_fitted_prompt_that_is_picked_heads_the_entry(monkeypatch):
    fitted = FittedPrompt("Who knocks?", "Why does Pell knock?", ("Pell",), "a model")
    monkeypatch.setattr(Muse, "fit", lambda *_: fitted)
    monkeypatch.setattr(Muse, "can_reread", True)
    async with on_screen(play_until(new_game(3), "entry")) as hands:
        await hands.type("ink")
        await hands.press("ctrl+n")
        await hands.wait()
        await hands.press("tab", "f")
        await hands.wait()
        assert "Why does Pell knock?" in await hands.reads()
        await hands.press("1")
        assert hands.main_screen.editor.text == f"{fitted.marked}\n\nink"
