"""Paint the open spells as large as there is room for, down to one line each."""

import math
from collections.abc import Callable

from rich.text import Text

from companion.rules.engine import cards
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.view import View
from companion.ui import phrases
from companion.ui.screen.paint import cards_and_dice
from companion.ui.screen.paint.text import (
    BLANK,
    Lines,
    at_most,
    beside,
    centred,
    grid,
    stacked,
    styled,
    suited,
    wrap,
)

_GAP = 2


def spells(view: View, width: int, height: int) -> Lines:
    """The open spells, in the richest layout that fits."""
    if not view.spells:
        return wrap(styled("No spell is open. Discover opens one.", style="quote"), width)
    count = len(view.spells)

    def grid_if_fits(narrowest: int, rows: int, block: Callable[[Spell, int], Lines]) -> Lines:
        """Each spell's `block`, `rows` high and at least `narrowest` wide; or [] if too big."""
        across = max(1, min(count, (width + _GAP) // (narrowest + _GAP)))
        down = math.ceil(count / across)
        leading = 1 if rows > 1 else 0
        if width < narrowest or down * (rows + leading) - leading > height:
            return []
        each = min(narrowest + 14, (width + _GAP) // across - _GAP)
        return grid([block(spell, each) for spell in view.spells], across, each, _GAP, leading)

    return (
        grid_if_fits(36, 25, lambda spell, w: _with_large_glyph(view, spell, w, 18))
        or grid_if_fits(32, 21, lambda spell, w: _with_large_glyph(view, spell, w, 14))
        or grid_if_fits(32, 15, lambda spell, w: _with_large_glyph(view, spell, w, 8))
        or grid_if_fits(38, 7, lambda spell, w: _with_glyph(view, spell, w, 7))
        or grid_if_fits(34, 5, lambda spell, w: _with_glyph(view, spell, w, 5))
        or grid_if_fits(32, 4, lambda spell, w: _with_glyph(view, spell, w, 4))
        or grid_if_fits(24, 5, lambda spell, w: _narrow(view, spell, w))
        or grid_if_fits(24, 3, lambda spell, w: _with_card(view, spell, w, 3))
        or grid_if_fits(
            32, 2, lambda spell, w: [line(view, spell), styled("   ", _progress_bar(spell))]
        )
        or grid_if_fits(24, 1, lambda spell, w: [line(view, spell)])
        or at_most(wrap(Text("  ").join(map(brief, view.spells)), width), height, width)
    )


def in_full(view: View, width: int) -> Lines:
    """Each with all of its words, however long that makes the list."""
    blocks = (_with_glyph(view, spell, width, 7) for spell in view.spells)
    return stacked(blocks) or spells(view, width, 1)


def line(view: View, spell: Spell) -> Text:
    """`Q♦ 9 of 12, needs 3`, with a star if a discard would finish it."""
    star = (" ✦" if view.finishers(spell) else "", "good")
    return styled(cards_and_dice.chip(spell.face), " ", _standing(view, spell), star)


def brief(spell: Spell) -> Text:
    """`Q♦ 9/12`"""
    return styled(cards_and_dice.chip(spell.face), f"\u00a0{spell.total}/{spell.target}")


def _standing(view: View, spell: Spell) -> Text:
    at_hand = view.spell is not None and view.spell.number == spell.number
    return styled(phrases.standing(spell), style="title" if at_hand else "ink")


def _progress_bar(spell: Spell) -> Text:
    return styled(("■" * spell.total, "gold"), ("·" * spell.needs, "soft"))


def _facts(view: View, spell: Spell, width: int, rows: int) -> Lines:
    """A spell's total, cards, finishing discards and words, in as much detail as fits."""
    held = suited(cards.signs(spell.cards)) if spell.cards else styled(("no card yet", "soft"))
    lines = [_standing(view, spell), _progress_bar(spell), held]
    if fitting := view.finishers(spell):
        either = " or ".join(map(cards.sign, fitting))
        ways = [f"✦ the discarded {either} would finish it", f"✦ {either} would finish it"]
        ways += [f"✦ {either} fits", f"✦ {cards.signs(fitting)}"]
        lines.append(
            styled(next((way for way in ways if len(way) <= width), ways[-1]), style="good")
        )
    if len(lines) > rows:
        del lines[1]
    if spell.words:
        words = wrap(styled(f"“{' '.join(spell.words)}”", style="quote"), width)
        lines += at_most(words, rows - len(lines), width)
    return lines


def _with_card(view: View, spell: Spell, width: int, rows: int) -> Lines:
    facts = _facts(view, spell, width - 6, rows)
    return beside((cards_and_dice.card(spell.face), 5), (facts, width - 6))


def _with_glyph(view: View, spell: Spell, width: int, rows: int) -> Lines:
    left = width - rows * 2 - 1
    return beside(
        (_with_card(view, spell, left, rows), left), (cards_and_dice.glyph(spell, rows), rows * 2)
    )


def _narrow(view: View, spell: Spell, width: int) -> Lines:
    """A spell's `line`, and under it the other facts beside a small glyph."""
    facts = _facts(view, spell, width - 9, 5)[1:]
    return [line(view, spell), *beside((facts, width - 9), (cards_and_dice.glyph(spell, 4), 8))]


def _with_large_glyph(view: View, spell: Spell, width: int, rows: int) -> Lines:
    head = beside(
        (cards_and_dice.card(spell.face, 5), 7),
        (_facts(view, spell, width - 9, 6), width - 9),
        gap=2,
    )
    return [
        *head,
        *[BLANK] * (7 - len(head)),
        *centred(cards_and_dice.glyph(spell, rows), width),
    ]
