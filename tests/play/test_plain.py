import sys
from pathlib import Path

import pytest

from companion import Library
from companion.app.writing.editor_drafts import EditorDrafts, at_entry
from companion.ui import terminal
from tests.support import Player, grimoire, pages


def plain(*lines):
    return grimoire("play", "--plain", input="".join(f"{line}\n" for line in lines))


def at_a_prompt():
    player = Player.begin()
    player.play(until="entry")
    return player


def test_a_newcomer_may_roll_again_and_edit_before_accepting_a_wizard():
    result = plain("1", "Ysolde", "4", "77", "4", "Spite", "r", "")
    assert "not a d66 roll" in result.err and "Where you live" in result.out
    table = grimoire("status", "--json").json
    assert (table["wizard"]["name"], table["values"]["H"]) == ("Ysolde", "Spite")


@pytest.mark.heavy
def test_enter_alone_plays_a_game_to_its_end_but_for_what_must_be_confirmed():
    Player.begin(seed=3)
    for _ in range(30):
        out = plain(*[""] * 20, "y", "", "y").out
    assert "grimoire export" in out
    assert grimoire("status", "--json").json["ending"]


def test_costs_needs_and_odds_are_shown_before_the_choice():
    Player.begin()
    out = plain().out
    assert all(part in out for part in ("2 Coin", "0 of 1", "needs 1", "joker 2 in 42"))


def test_writing_takes_many_lines_just_as_they_are_typed(journals):
    at_a_prompt()
    prose = ["First line.", "", "", "  /not a command", "undo", "Last line."]
    plain(*prose, ".")
    assert "\n".join(prose) in pages(journals)


def test_quitting_in_mid_entry_offers_the_draft_back(journals):
    at_a_prompt()
    plain("Half a thought", "/quit")
    assert "Half a thought" not in pages(journals)
    assert "Half a thought" in plain("and the rest.", ".").out
    assert "Half a thought\nand the rest." in pages(journals)


def test_the_editor_can_write_the_entry(journals, tmp_path, monkeypatch):
    at_a_prompt()
    (tmp_path / "ed.py").write_text("import sys; open(sys.argv[1], 'a').write(' Edited.')")
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" ed.py')
    plain("Typed.", "/edit", ".")
    assert "Typed. Edited." in pages(journals)


def test_a_free_entry_from_the_editor_is_finished_by_the_end_of_input(journals, monkeypatch):
    at_a_prompt()
    Path("ed.py").write_text("import sys; open(sys.argv[1], 'a').write('Edited.')")
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" ed.py')
    plain("/write", "/edit")
    assert "Edited." in pages(journals)


def test_a_prompt_left_for_later_is_mentioned_and_can_be_answered(journals):
    at_a_prompt()
    plain("")
    assert "1 prompt for later" in plain("/waiting", "", "At last.", ".").out
    assert "At last." in pages(journals) and grimoire("edit", "--json").json == []


def test_play_opens_on_the_last_paragraph_written():
    at_a_prompt().send("An early paragraph.\n\nWhere I left off. %%Unseen.%%")
    out = plain().out
    assert "Where I left off." in out and "An early" not in out and "Unseen" not in out


@pytest.mark.parametrize("typed", ["99", "dance", "heal", "/nonsense", "retire\nn", "q"])
def test_a_wrong_key_costs_nothing(typed):
    player = Player.begin()
    before = player.send()
    plain(typed)
    assert player.send() == before


def test_going_back_past_a_draw_asks_first():
    player = Player.begin()
    assert "seen the card" in plain("res", "undo", "n").out
    assert player.send()["decision"]["id"] == "research.place"
    plain("/undo", "y")
    assert player.send()["decision"]["id"] == "action"


def test_a_suggested_run_is_chosen_by_its_number():
    player = Player.begin()
    runs = player.play(until="words")[-1]["decision"]["page"]["suggestions"]
    plain("2")
    assert player.send()["table"]["spells"][0]["words"] == runs[1]


def test_a_quest_shows_what_was_written_for_the_same_spell():
    Player.begin("--cards", "paper").send("QD", "research", "AH", "QD", "moon")
    player = Player()
    player.play(until="entry")
    player.send("The ink smelled of pears.")
    player.play(until="action")
    player.send("quest", "QD", "draw", "2H", "3H", "4H", "2H", "add")
    out = plain().out
    assert "Stops: [Q♦] › A♥ › 2♥" in out and "A♥  The ink smelled of pears." in out


def test_a_free_entry_may_call_the_muse_and_is_saved_on_quitting(journals):
    Player.begin()
    out = plain("/write", "The stove went out.", "/muse", "n", "", "/quit").out
    assert "Muse:" in out and "The stove went out." in pages(journals)
    assert "/quit" not in pages(journals)


def test_writing_that_comes_before_its_choice_is_kept_for_the_prompt(journals):
    Player.begin().play(until="consequence")
    assert "A choice comes first" in plain("I could not wait to say this.", "", ".").err
    assert "I could not wait to say this." in pages(journals)


def test_a_draft_follows_a_prompt_that_is_passed_and_taken_back():
    player = at_a_prompt()
    plain("Half a thought", "/pass", "/undo", "/quit")
    assert player.send()["decision"]["draft"] == "Half a thought"


def test_a_mistyped_command_is_not_written_down(journals):
    at_a_prompt()
    assert "no /qiut" in plain("/clear", "Words.", "/qiut", ".").err
    assert "Words." in pages(journals) and "/qiut" not in pages(journals)
    assert "/clear" not in pages(journals)


def test_a_card_that_is_not_on_offer_is_not_taken_for_the_start_of_a_label():
    player = Player.begin("--cards", "paper")
    player.send("QD", "quest", "QD", "draw", "AH", "3H", "4H")
    assert "not one of the choices" in plain("ac").err


@pytest.fixture
def at_the_keyboard(monkeypatch):
    """Lines are taken as a person's, and `^C` as that key."""
    read_line = terminal.read_line

    def typed(*arguments):
        with monkeypatch.context() as piped:
            piped.setattr(terminal, "interactive", lambda: False)
            line = read_line(*arguments)
        if line == "^C":
            raise KeyboardInterrupt
        return line

    def sit_down():
        monkeypatch.setattr(terminal, "read_line", typed)
        monkeypatch.setattr(terminal, "interactive", lambda: True)
        monkeypatch.setattr(terminal, "pasting", lambda: False)

    at_a_prompt()
    plain("")
    return sit_down


def test_a_half_written_late_answer_waits_under_its_prompt(journals, at_the_keyboard):
    at_the_keyboard()
    assert "it waits here" in plain("/waiting", "", "Half a thought", "and more", "^C").out
    assert "Half a thought" in plain("/waiting", "").out
    assert "Half a thought" in plain("/waiting", "", "/quit").out
    assert "Half a thought" not in pages(journals)
    plain("/waiting", "", "and the rest.", ".")
    assert pages(journals).count("Half a thought\nand more\nand the rest.") == 1
    assert grimoire("edit", "--json").json == [] and not Library().open().journal.unsaved_drafts()


@pytest.mark.parametrize("change", [["/edit"], ["/clear", "y", "Quite other words."]])
def test_a_wording_that_was_replaced_does_not_wait(journals, at_the_keyboard, monkeypatch, change):
    Path("ed.py").write_text("import sys; open(sys.argv[1], 'w').write('Quite other words.')")
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" ed.py')
    at_the_keyboard()
    plain("/waiting", "", "The first try, which I disown.", *change, ".")
    assert "Quite other words." in pages(journals) and "disown" not in pages(journals)
    assert not Library().open().journal.unsaved_drafts()


def test_a_scripts_late_answer_is_not_joined_to_a_persons_draft(journals, at_the_keyboard):
    session = Library().open()
    EditorDrafts(session).keep(at_entry(session.waiting()[0].id), "Half a sentence from the brow")
    plain("/waiting", "", "The scripted answer.", ".")
    assert "The scripted answer." in pages(journals) and "the brow" not in pages(journals)
    assert [draft.text() for draft in session.journal.unsaved_drafts()] == [
        "Half a sentence from the brow"
    ]
