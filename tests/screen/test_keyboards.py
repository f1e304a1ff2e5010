"""Other alphabets, joined characters, and terminals that keep some keys for themselves."""

import pytest
from textual import events

from tests.screen.driving import new_game, on_screen, play_until, playing

MAGE, FLAG = "🧙\u200d♀\ufe0f", "🇳🇿"
JOINED = [MAGE, FLAG, "👍🏽", "1\ufe0f\u20e3", "ℹ\ufe0f", "e\u0301"]


def at_a_prompt():
    return play_until(new_game(3), "entry")


async def choose(hands, label):
    assert label in await hands.reads()
    await hands.click(label)


@playing
async def test_a_joined_character_is_passed_and_deleted_whole():
    async with on_screen(at_a_prompt()) as hands:
        for one in JOINED:
            for keys, left in (
                (["backspace"], f"a{one}|"),
                (["left", "left", "delete"], f"a|{one}"),
                (["home", "right", "right"], f"a{one}|{one}"),
                (["shift+left"], f"a{one}|"),
            ):
                await hands.press("f7")
                await hands.paste(f"a{one}{one}")
                await hands.press(*keys, "|")
                assert hands.main_screen.editor.text == left


@playing
async def test_a_move_by_rows_never_lands_inside_a_flag():
    async with on_screen(at_a_prompt()) as hands:
        await hands.paste(f"{FLAG}\na")
        await hands.press("up", "|")
        assert FLAG in hands.main_screen.editor.text


@pytest.mark.parametrize(("typed", "left"), [("कि", "क"), ("ที่", "ที"), ("שָׁ", "שָׁ"[:-1])])
@playing
async def test_backspace_takes_a_vowel_sign_and_leaves_its_letter(typed, left):
    async with on_screen(at_a_prompt()) as hands:
        await hands.paste(typed)
        await hands.press("backspace")
        assert hands.main_screen.editor.text == left


@playing
async def test_typed_joiners_and_special_spaces_are_kept():
    text = f"می\u200cخواهم {MAGE} «\u00a0oui\u202f» 魔\u3000法"
    session = at_a_prompt()
    async with on_screen(session) as hands:
        for character in text:
            hands.app.post_message(events.Key(character, character))
        await hands.press("ctrl+s")
    assert session.entries()[-1].prose == text


@playing
@pytest.mark.heavy
async def test_a_free_entry_can_be_edited_and_finished_with_no_control_key():
    session = play_until(new_game(3), "action")
    async with on_screen(session) as hands:
        await hands.press("w")
        await hands.paste("Twice. ")
        for action in ("Copy", "Select all", "Cut", "Paste what", "Paste what", "Paste what"):
            await hands.press("f2")
            await choose(hands, "Undo typing, copy or paste")
            await choose(hands, action)
        await hands.press("f2")
        await choose(hands, "Undo typing, copy or paste")
        await choose(hands, "Undo typing")
        await hands.type("End.")
        await hands.press("f2")
        await choose(hands, "Finish this entry")
    assert session.entries()[-1].prose == "Twice. Twice. End."


@playing
async def test_whatever_has_only_a_control_key_is_in_the_menu():
    async with on_screen(new_game(3)) as hands:
        checked = set()
        while hands.asked and len(checked) < 8:
            screen = hands.main_screen
            if len(screen.panels) == 1 and hands.asked not in checked:
                checked.add(hands.asked)
                only = [k for k in screen.keys() if all("ctrl+" in each for each in k.keys.split())]  # noqa: SIM118
                await hands.press("escape")
                assert {key.shown for key in only} <= {c.note for c in screen.top.choices()}
                await hands.press("escape")
            await hands.usual()
    assert "entry" in checked


@playing
async def test_an_ace_asks_for_one_word():
    session = new_game(3)
    play_until(session, lambda s: (words := s.snapshot().words) and words.count == 1)
    async with on_screen(session) as hands:
        await hands.press("o")
        assert "and type one word." in await hands.reads()
