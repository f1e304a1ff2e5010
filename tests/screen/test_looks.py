"""What fits, and how it looks. `SNAPSHOTS=update pytest tests/screen` renews the snapshots."""

import os
from dataclasses import replace
from pathlib import Path

import pytest
from rich.cells import cell_len

from companion.app.play.new_game import store
from companion.base import settings
from companion.rules.engine import cards
from companion.rules.grimoire.cast.slots import with_cast
from companion.rules.grimoire.spell import Spell
from companion.rules.wizard import Person, Wizard
from companion.ui import phrases
from companion.ui.screen.themes import PALETTES
from tests.screen.driving import LARGE, NIGHT, SMALL, folder, new_game, on_screen, playing

VALUES = dict(zip("HDCS", ("Beauty", "Curiosity", "Fame", "Security"), strict=True))
CAST = {
    suit: Person(name, fragment="You met.")
    for suit, name in zip("HDC", ("Ada", "Bo", "Cy"), strict=True)
}


def laid_out(spells, discard, name="Ysolde", slots=CAST | {"S": None}, **more):
    """A game with just these cards on the table."""
    state = new_game().state
    held = {*discard, *(card for spell in spells for card in (spell.face, *spell.cards))}
    state = replace(
        state,
        wizard=Wizard(name, "she/her", "to wake the sea", VALUES),
        cast=(),
        entities={},
        spells=tuple(replace(spell, number=n) for n, spell in enumerate(spells, 1)),
        discard=discard,
        deck=tuple(card for card in state.deck if card not in held),
        faces=tuple(face for face in cards.FACES if face not in held),
        **more,
    )
    return store(folder(), settings.load(), "a game", with_cast(state, slots), [], NIGHT)


def midgame():
    words = ("darkness", "visible", "served", "only")
    spells = [Spell("QD", cards=("4H", "5S"), words=words), Spell("JC")]
    return laid_out(spells, ("3C", "9D", "AS"), turn=7, wounds=1, omens=2)


def crowded(count=12):
    spells = [
        Spell(f, cards=(c,), words=("言葉",) * 9)
        for f, c in zip(cards.FACES, cards.NUMBERS, strict=False)
    ]
    name = "魔法使いの弟子 " * 14
    slots = dict.fromkeys(cards.SUITS, Person(name, fragment=name))
    return laid_out(spells[:count], cards.NUMBERS[12:38], name, slots, coin=12)


def assert_as_before(name, screen):
    path = Path(__file__).parent / "snapshots" / f"{name}.txt"
    if os.environ.get("SNAPSHOTS") == "update":
        path.write_text(screen + "\n", encoding="utf-8")
    assert screen + "\n" == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("size", [SMALL, LARGE])
@playing
async def test_the_table_shows_each_need_and_marks_the_discard_that_fits(size):
    async with on_screen(midgame(), size) as hands:
        screen = await hands.screen()
    assert "9 of 12, needs 3" in screen and "0 of 11, needs 11" in screen
    assert "✦3♣" in screen and "✦9♦" not in screen
    assert "Wounds ●○○○" in screen and "Omens ●●○○" in screen and "no foe" in screen
    assert_as_before("table-{}x{}".format(*size), screen)


@pytest.mark.parametrize("count", [3, 5, 12])
@playing
async def test_many_spells_and_wide_names_fit_at_every_size(count):
    session = crowded(count)
    async with on_screen(session) as hands:
        for width, height in ((120, 30), LARGE, SMALL):
            await hands.pilot.resize_terminal(width, height)
            screen = await hands.screen()
            assert all(phrases.standing(spell) in screen for spell in session.table.spells), screen
            assert all(word in screen for word in ("Coin 12", "Omens", "Heal", "Retire", "Esc"))
            assert max(map(cell_len, screen.split("\n"))) <= width
        if count == 12:
            assert_as_before("twelve-spells", screen)
        await hands.pilot.resize_terminal(20, 5)
        await hands.press("q", "end")
        await hands.pilot.resize_terminal(*SMALL)
        assert (
            f"▸ {'1234567890ab'[count - 1]} {cards.name(cards.FACES[count - 1])}"
            in await hands.reads()
        )


@playing
async def test_every_card_of_a_large_discard_pile_can_be_seen_and_taken():
    session = crowded(1)
    for answer in ("quest", "JH", "discard"):
        session.answer(answer)
    async with on_screen(session) as hands:
        screen = await hands.screen()
        options = session.decision.options
        assert all(
            screen.count(s) >= sum(o.id[-1] == k for o in options)
            for k, s in cards.SUIT_SIGNS.items()
        )
        await hands.press("end", "enter")
        assert session.table.hand == (options[-1].id,)


@playing
async def test_no_color_sends_no_colour(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with on_screen(midgame()) as hands:
        for keys in ([], ["w", "a"]):
            await hands.press(*keys)
            await hands.screen()
            styles = [
                s.style
                for strip in hands.main_screen._compositor.render_strips()
                for s in strip
                if s.style
            ]
            colours = [colour for style in styles for colour in (style.color, style.bgcolor)]
            assert [colour for colour in colours if colour and not colour.is_default] == []
            assert any(style.reverse for style in styles)


def luminance(colour):
    parts = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
    return 0.05 + sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("palette", PALETTES.values(), ids=PALETTES)
def test_every_ink_has_the_contrast_that_wcag_asks(palette):
    for ink in ("ink", "soft", "gold", "red", "black", "good", "muse"):
        for ground in ("ground", "page", "raised"):
            low, high = sorted(luminance(getattr(palette, name)) for name in (ink, ground))
            assert high / low >= 4.5, (ink, ground)
