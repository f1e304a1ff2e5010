"""The glyph as it grows, and the small ceremony of finishing a spell."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from companion.rules import cards
from companion.rules.protocol import Decision, Event
from companion.rules.spell import EMBLEMS, FREE, ORNAMENTS, Ornament, Spell
from companion.ui.screen.decisions.asked import ROOMY, Asked, happenings
from companion.ui.screen.decisions.lines import Line
from companion.ui.screen.decisions.picks import Pick
from companion.ui.screen.decisions.writing import Writing
from companion.ui.screen.dialogs import quill_rows
from companion.ui.screen.paint import art
from companion.ui.screen.paint.ink import (
    BLANK,
    Lines,
    at_most,
    beside,
    centred,
    clickable,
    flow,
    ink,
    padded,
    rule,
    stacked,
    suited,
    wrap,
)
from companion.ui.screen.panel import Key, Leaf, Panel

if TYPE_CHECKING:
    from companion.ui.screen.desk import Desk
    from companion.ui.screen.play import Play

_CLOSING = 1.2  # seconds that the pen takes to go round


def _spell_of(panel: Asked) -> Spell:
    assert panel.at_cards is not None and panel.at_cards.spell is not None
    return panel.at_cards.spell


def _lens(spell: Spell, width: int) -> Lines:
    sign = cards.SUIT_SIGNS[cards.suit(spell.cards[-1])]
    return wrap(
        ink(("through the lens of ", "quote"), suited(f"{sign} {spell.lens}", "title")), width
    )


def _altar(panel: Asked, under: Lines, width: int, height: int) -> Lines:
    """The title, the glyph as large as there is room for, and whatever stands under it."""
    head = [rule(panel.decision.title, width, cards.name(_spell_of(panel).face))]
    rows = min(26, height - len(head) - len(under) - 2)
    glyph = art.glyph(_spell_of(panel), rows) if rows > 3 else []
    return head + [BLANK] * (height >= ROOMY) + centred(stacked((glyph, under)), width)


class Arrange(Asked):
    """The words as tiles, to move and to drop."""

    table = "none"

    def __init__(self, play: "Play", decision: Decision) -> None:
        super().__init__(play, decision)
        self._words = _spell_of(self).words
        self._order, self._at = list(range(len(self._words))), 0
        self._dropped: set[int] = set()

    @property
    def _kept(self) -> str:
        return " ".join(self._words[word] for word in self._order if word not in self._dropped)

    def paint(self, width: int, height: int) -> Leaf:
        tiles = []
        for at, word in enumerate(self._order):
            text, here = self._words[word], at == self._at
            tile = ink(f"({text})", style="dropped") if word in self._dropped else ink(f" {text} ")
            tile = ink("▸" if here else " ", tile, style="chosen" if here else "raised")
            tiles.append(clickable(tile, f"tile:{at}"))
        reading = wrap(ink(f"“{self._kept}”", style="strong"), width) + _lens(
            _spell_of(self), width
        )
        how = wrap(
            ink("Keep the words as they are, reorder them, or drop some.", style="soft"), width
        )
        return Leaf(_altar(self, stacked((reading, flow(tiles, width), how)), width, height))

    def keys(self) -> list[Key]:
        return [
            Key("enter", "Done", lambda: self.play.answer(self._kept)),
            Key("←→", "Word", None),
            Key("space x delete backspace", "Drop", self._drop),
            Key("< , up shift+left", "Earlier", lambda: self._move(-1)),
            Key("> . down shift+right", "Later", lambda: self._move(1)),
        ]

    def press(self, key: str) -> bool:
        if key in ("left", "right", "tab"):
            self._at = (self._at + (-1 if key == "left" else 1)) % len(self._order)
        elif key.startswith("tile:") and (at := int(key[5:])) < len(self._order):
            self._at = at
        else:
            return False
        return True

    def _drop(self) -> None:
        dropped = self._dropped ^ {self._order[self._at]}
        if len(dropped) == len(self._order):
            self.desk.say("A spell keeps at least one word.")
        else:
            self._dropped = dropped

    def _move(self, step: int) -> None:
        to = max(0, min(self._at + step, len(self._order) - 1))
        self._order.insert(to, self._order.pop(self._at))
        self._at = to


class Effect(Writing):
    table = "none"

    def picture(self, roomy: bool) -> Lines:
        return art.glyph(_spell_of(self), 14 if roomy else 8)

    def story(self, width: int, rows: int) -> Lines:
        return []

    def question(self, width: int) -> Lines:
        spell = _spell_of(self)
        words = wrap(ink(f"“{' '.join(spell.kept)}”", style="strong"), width)
        asked = wrap(ink("What does the spell do?", style="prompt"), width)
        return [*words, *_lens(spell, width), BLANK, *asked]

    def body(self, width: int, roomy: bool) -> Lines:
        glyph = self.picture(roomy)
        taken = glyph[0].cell_len
        asked = self.question(width - taken - 3)
        asked = padded(asked, max(len(asked), len(glyph)), middle=True)
        return beside((glyph, taken), (asked, width - taken - 3), gap=3)


class Naming(Line):
    table = "none"

    def __init__(self, play: "Play", decision: Decision) -> None:
        super().__init__(play, replace(decision, default=play.desk.name_idea or decision.default))
        play.desk.name_idea = ""

    def paint(self, width: int, height: int) -> Leaf:
        spell, rows = _spell_of(self), quill_rows(self.slip, width)
        words = wrap(ink(f"“{' '.join(spell.kept)}”", style="prompt"), width) + _lens(spell, width)
        under = stacked((words, wrap(ink(self.decision.prompt, style="strong"), width)))
        return Leaf(_altar(self, under, width, height - rows), rows)


class Adorn(Pick):
    """An ornament or an emblem, tried on the glyph before it is chosen."""

    table = "none"

    def paint(self, width: int, height: int) -> Leaf:
        head = [rule(self.decision.title, width), *[BLANK] * (height >= ROOMY)]
        head += at_most(happenings(self.play.events, width), 1, width)
        head += [*self.question(width), *[BLANK] * (height >= ROOMY or len(head) < 2)]
        left = 32
        rows = min(height - len(head) - 1, (width - left - 2) // 2)
        choices = self.chooser.paint(left, min(height - len(head), 24))
        return Leaf(
            head + beside((choices, left), (art.glyph(self._tried(), rows), rows * 2), gap=2)
        )

    def _tried(self) -> Spell:
        assert self.at_cards is not None
        spell, chosen = _spell_of(self), self.decision.options[self.chooser.at].id
        if self.decision.id == "glyph.centre":
            return replace(spell, centre=chosen if chosen in EMBLEMS else FREE)
        if chosen not in ORNAMENTS:
            return spell
        return replace(spell, ornaments=(*spell.ornaments, Ornament(self.at_cards.card, chosen)))


class Sealed(Panel):
    """The pen goes once round the finished glyph."""

    def __init__(self, desk: "Desk", spell: Spell, events: Sequence[Event]) -> None:
        super().__init__(desk)
        self._spell = spell
        self._events = [event for event in events if event.type == "spell.completed"]
        self._began = time.monotonic() - _CLOSING * (desk.app.animation_level == "none")
        self._timer = desk.set_interval(1 / 20, self._tick)

    @property
    def _drawn(self) -> float:
        return (time.monotonic() - self._began) / _CLOSING

    def _tick(self) -> None:
        if self._drawn >= 1 or self not in self.desk.panels:
            self._timer.stop()
        self.desk.redraw()

    def paint(self, width: int, height: int) -> Leaf:
        spell = self._spell
        name = wrap(ink(spell.name, style="title"), width)
        under = wrap(ink(f"“{' '.join(spell.kept)}”", style="prompt"), width)
        under += happenings(self._events, width)
        rows = min(26, width // 2, height - len(name) - len(under) - 1)
        gap = int(height > rows + len(name) + len(under) + 2)
        lines = stacked((name, art.glyph(spell, rows, self._drawn), under), gap)
        return Leaf(padded(centred(lines, width), height, middle=True))

    def keys(self) -> list[Key]:
        return [Key("enter space", "Go on", self.desk.go_on)]
