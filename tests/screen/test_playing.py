"""Games played through the full-screen app, by keys and clicks."""

from dataclasses import replace

import pytest
from textual import events

from companion import Library
from companion.app.play import new_interlude, preload
from companion.app.session import Session
from companion.base import settings
from companion.rules.engine import cards
from companion.rules.engine.protocol import Decision, Option
from companion.ui.screen.app import ScreenApp
from tests.screen.driving import NIGHT, folder, new_game, on_screen, play_until, playing
from tests.support import pages


@playing
@pytest.mark.heavy
async def test_a_whole_game_ends_with_every_entry_on_the_page_and_the_book_one_key_away(journals):
    written = []
    async with on_screen(new_game(3)) as hands:
        while hands.asked:
            if hands.session.decision.prose and len(hands.main_screen.panels) == 1:
                written.append(f"Entry number {len(written)} of mine.")
            await hands.usual(written[-1] if written else "")
        table = hands.session.table
        assert table.ending and table.goal
        assert f"leaves a grimoire of {len(table.goal)} spell" in await hands.reads()
        await hands.press("e")
        await hands.wait()
        assert "Your book is ready" in await hands.reads()
    assert [entry.prose for entry in hands.session.entries() if entry.prose] == written
    (book,) = (journals / "exports").iterdir()
    assert book.read_bytes().startswith(b"%PDF")


@playing
async def test_a_wizard_is_edited_and_not_rolled_away_by_one_key():
    async with on_screen() as hands:
        await hands.press("e", "enter")
        await hands.type("[bold]Ysolde\n")
        await hands.press("down", "enter", "backspace", "enter")
        assert "cannot be empty" in await hands.reads()
        await hands.type("ve/ver\n")
        await hands.press("escape", "r", "enter")
        assert "[bold]Ysolde (ve/ver)" in await hands.reads()
        await hands.press("o", "r", "2")
        await hands.wait()
        await hands.press("escape", "enter")
        table = hands.session.table
        assert (table.wizard.name, table.rules.name) == ("[bold]Ysolde", "gentle")
        assert hands.session.night == NIGHT


@playing
async def test_a_first_screen_says_where_the_last_game_lies(monkeypatch, tmp_path):
    new_game()
    monkeypatch.setenv("GRIMOIRE_JOURNALS", str(tmp_path / "other"))
    async with on_screen() as hands:
        assert "Your last game lies in" in await hands.reads()


@playing
async def test_an_action_shows_its_cost_and_is_one_click():
    async with on_screen(new_game()) as hands:
        screen = await hands.reads()
        assert all(option.note in screen for option in hands.session.decision.options[:6])
        await hands.press("h")
        assert "Heal is not possible: you have no Wound" in await hands.reads()
        await hands.click("Discover")
        assert (hands.session.table.coin, len(hands.session.table.spells)) == (0, 2)


@playing
async def test_a_warning_and_an_undo_past_a_draw_ask_first():
    async with on_screen(new_game()) as hands:
        await hands.press("e", "enter")
        assert hands.session.table.ending is None
        await hands.press("r", "u")
        assert "You have seen the card" in await hands.reads()
        await hands.press("n")
        assert hands.asked == "research.place"
        await hands.press("u", "y", "e", "y")
        assert hands.session.table.ending == "retired"


@playing
async def test_keys_that_run_on_or_repeat_cost_no_turn():
    session = new_game()
    session.answer("perform")
    async with on_screen(session) as hands:
        await hands.type("The crowd was thin")
        await hands.burst("ctrl+s", *"drop", "space", *"reach", "enter", "enter")
        assert (hands.asked, session.table.turn, hands.main_screen.panels[1:]) == ("action", 2, [])
        await hands.burst(*["enter"] * 6)
        assert session.journal.head.answer["decision"] == "action"


@playing
async def test_the_window_slides_over_the_book_and_takes_the_words_under_it():
    session = play_until(new_game(3), "words")
    first = session.page
    async with on_screen(session) as hands:
        await hands.press("n")
        page, count = session.page, session.words_wanted
        assert page != first
        await hands.press("home", "left", "down", "up", "home", "right", "right")
        assert f"“{' '.join(page.run(2, count))}”" in await hands.reads()
        await hands.press("tab", "enter")
        assert session.table.spells[0].words == page.run(page.suggestions(count)[0], count)
        await hands.press("ctrl+r", "o")
        await hands.type("too few\n")
        assert f"Choose exactly {count}" in await hands.reads()
        await hands.type(" more" * (count - 2) + "\n")
        assert session.table.spells[0].words[:3] == ("too", "few", "more")


@playing
async def test_the_ceremony_arranges_names_and_seals_a_spell():
    session = play_until(new_game(3), "spell.words")
    spell = session.table.spell
    async with on_screen(session) as hands:
        assert spell.lens in await hands.reads()
        await hands.press(">", "right", "space", "enter")
        await hands.type("It opens doors.")
        await hands.press("ctrl+s")
        await hands.type("The Latch\n")
        await hands.press("4")
        assert "The Latch" in await hands.reads() and "joins the goal set" in await hands.reads()
    made = session.state.spell(spell.number)
    assert made.kept == (spell.words[1], spell.words[0], *spell.words[3:])
    assert (made.name, made.centre) == ("The Latch", "key")


@playing
async def test_a_quest_shows_its_stops_and_what_was_written_at_the_last():
    def under_way(session):
        view = session.table
        return view.stops and view.card != view.stops[0] and session.decision.prose

    session = new_game(3)
    for answer in ("quest", session.table.spells[0].face, "draw"):
        session.answer(answer)
    play_until(session, under_way, prose="A ferry of bones.")
    async with on_screen(session) as hands:
        screen = await hands.reads()
        assert f"Stops {cards.sign(session.table.stops[0])}" in screen
        assert "A ferry of bones." in screen


@playing
async def test_paper_play_takes_a_typed_card_and_keeps_a_wrong_one_to_mend():
    async with on_screen(new_game(paper=True)) as hands:
        await hands.type("7h\n")
        assert "holds only faces" in await hands.reads()
        await hands.press("backspace", "backspace")
        await hands.type("queen of hearts\n")
        assert hands.session.table.spells[0].face == "QH"


@playing
async def test_brunch_and_a_duel_inside_a_game(journals):
    async with on_screen(new_game(3)) as hands:
        session = hands.session
        await hands.press("b")
        while "c challenge" not in await hands.reads():
            await hands.usual()
        await hands.press("o")
        assert "The odds of" in await hands.reads()
        await hands.press("6", "up", "enter")
        boast = next(e for e in session.journal.head.events if e["type"] == "bluff.boast")
        assert (boast["seat"], boast["face"]) == (0, 6)
        while not hands.main_screen.panels[1:]:
            await hands.usual()
        assert "A challenge" in await hands.reads() and "a die." in await hands.reads()
        while hands.asked != "action":
            await hands.usual("The eggs were cold.")
        await hands.press("x")
        while not (session.table.interlude and session.table.interlude.exchanges):
            await hands.usual("I raise my hat.")
        assert "Injuries ●○○" in await hands.reads()
        while hands.asked != "action":
            await hands.usual("I raise my hat.")
    assert "The eggs were cold." in pages(journals) and "I raise my hat." in pages(journals)


@playing
async def test_the_board_at_a_challenge_shows_nothing_of_the_next_round():
    async with on_screen(new_game(3)) as hands:
        await hands.press("b")
        while not (hands.main_screen.panels[1:] and hands.session.table.interlude.boasts):
            await hands.usual()
        view = hands.session.table.interlude
        challenged, next_round = str(view.reckonings[-1].boast), str(view.standing)
        board = (await hands.reads()).partition("A challenge")[0]
        assert challenged in board and "challenges" in board
        assert next_round not in board and "▸" not in board
        await hands.press("enter")
        assert next_round in "".join((await hands.screen()).split("\n")[:8])


@playing
async def test_keys_pressed_while_the_program_starts_do_nothing():
    session = new_game(3)
    head, late = session.head, events.Key("enter", None)
    app = ScreenApp(Library(), session)
    for early in (events.Key("enter", None), events.Paste("r")):
        await app.on_event(early)
    async with app.run_test() as pilot:
        app.post_message(late)
        await pilot.pause()
    assert session.head == head


@playing
async def test_at_a_shared_keyboard_dice_stay_behind_a_curtain():
    plan = new_interlude.InterludePlan(wizards=["Ada", "Bo"], seed=1)
    session = new_interlude.begin_bluff(folder(), settings.load(), plan)
    async with on_screen(session) as hands:
        await hands.press("1")
        assert "Pass the keyboard to Ada" in await hands.reads()
        assert "●" not in await hands.reads()
        await hands.press("enter")
        assert "●" in await hands.reads()
        await hands.burst("enter", "enter")
        assert "Pass the keyboard to Bo" in await hands.reads()
        assert "●" not in await hands.reads()
        await hands.press("enter", "i", "y", "ctrl+l")
        assert hands.asked is None and "That is the end of it" in await hands.reads()


@pytest.mark.parametrize(
    ("decision", "keys", "answer"),
    [
        (Decision("new", "pick", "Tea?", "y", (Option("y", "Do"), Option("n", "No"))), ["2"], "n"),
        (Decision("new", "text", "Tea?", "weak"), ["enter"], "weak"),
        (Decision("new", "text", "Tea?", "", prose=True), ["a", "enter", "b", "ctrl+s"], "a\nb"),
        (Decision("new", "card", "Tea?"), ["7", "h", "enter"], "7h"),
    ],
)
@playing
async def test_a_decision_never_seen_before_is_put_and_answered(
    monkeypatch, decision, keys, answer
):
    session, given = new_game(), []
    monkeypatch.setattr(Session, "decision", replace(decision, title="News"))
    monkeypatch.setattr(session, "answer", lambda text: given.append(text) or [])
    async with on_screen(session) as hands:
        assert "Tea?" in await hands.reads()
        await hands.press(*keys)
    assert given == [answer]


def test_all_that_is_read_ahead_can_be_read_and_changes_no_game():
    duel = new_interlude.begin_duel(folder(), settings.load(), new_interlude.InterludePlan(seed=1))
    for session in (new_game(), duel):
        before = session.state
        assert all(step() for step in preload.for_game(session))
        assert session.state == before
