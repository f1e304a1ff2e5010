"""Show the decisions that decorate a glyph and finish a spell."""

import time
from collections.abc import Sequence

from companion.rules.engine import cards
from companion.rules.engine.protocol import Decision, Event
from companion.rules.grimoire.spell import Spell
from companion.ui import phrases
from companion.ui.screen.decisions.decision_panel import ROOMY, DecisionPanel
from companion.ui.screen.decisions.picks import Pick
from companion.ui.screen.decisions.short_answers import ShortAnswer
from companion.ui.screen.decisions.writing import ProseAnswer
from companion.ui.screen.dialogs import editor_rows
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.paint import cards_and_dice
from companion.ui.screen.paint.events import happenings
from companion.ui.screen.paint.text import (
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
from companion.ui.screen.panel import Key, Painted, Panel, PanelHost

_CLOSING = 1.2  # seconds that the pen takes to go round


def _spell_of(panel: DecisionPanel) -> Spell:
    assert panel.at_cards is not None and panel.at_cards.spell is not None
    return panel.at_cards.spell


def _lens(spell: Spell, width: int) -> Lines:
    sign = cards.SUIT_SIGNS[cards.suit(spell.cards[-1])]
    return wrap(
        ink(("through the lens of ", "quote"), suited(f"{sign} {spell.lens}", "title")), width
    )


def _with_glyph(panel: DecisionPanel, under: Lines, width: int, height: int) -> Lines:
    """The title, the glyph as large as there is room for, and whatever stands under it."""
    head = [rule(panel.decision.title, width, cards.name(_spell_of(panel).face))]
    rows = min(26, height - len(head) - len(under) - 2)
    glyph = cards_and_dice.glyph(_spell_of(panel), rows) if rows > 3 else []
    return head + [BLANK] * (height >= ROOMY) + centred(stacked((glyph, under)), width)


class ArrangeWords(DecisionPanel):
    """The words as tiles, to move and to drop."""

    table = "none"

    def __init__(self, game: GameController, decision: Decision) -> None:
        super().__init__(game, decision)
        self._words = _spell_of(self).words
        self._order, self._at = list(range(len(self._words))), 0
        self._dropped: set[int] = set()

    @property
    def _kept(self) -> str:
        return " ".join(self._words[word] for word in self._order if word not in self._dropped)

    def paint(self, width: int, height: int) -> Painted:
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
        return Painted(
            _with_glyph(self, stacked((reading, flow(tiles, width), how)), width, height)
        )

    def keys(self) -> list[Key]:
        return [
            Key("enter", "Done", lambda: self.game.answer(self._kept)),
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
            self.host.say("A spell keeps at least one word.")
        else:
            self._dropped = dropped

    def _move(self, step: int) -> None:
        to = max(0, min(self._at + step, len(self._order) - 1))
        self._order.insert(to, self._order.pop(self._at))
        self._at = to


class SpellEffect(ProseAnswer):
    table = "none"

    def picture(self, roomy: bool) -> Lines:
        return cards_and_dice.glyph(_spell_of(self), 14 if roomy else 8)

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


class SpellName(ShortAnswer):
    table = "none"

    def paint(self, width: int, height: int) -> Painted:
        spell, rows = _spell_of(self), editor_rows(self.buffer, width)
        words = wrap(ink(f"“{' '.join(spell.kept)}”", style="prompt"), width) + _lens(spell, width)
        under = stacked((words, wrap(ink(self.decision.prompt, style="strong"), width)))
        return Painted(_with_glyph(self, under, width, height - rows), rows)


class GlyphPick(Pick):
    """An ornament or an emblem, tried on the glyph before it is chosen."""

    table = "none"

    def paint(self, width: int, height: int) -> Painted:
        head = [rule(self.decision.title, width), *[BLANK] * (height >= ROOMY)]
        head += at_most(happenings(self.game.events, width), 1, width)
        where = at_most(
            wrap(ink((phrases.where_to_draw(_spell_of(self)), "soft")), width), 1, width
        )
        head += [*self.question(width), *where, *[BLANK] * (height >= ROOMY)]
        left = 32
        rows = min(height - len(head) - 1, (width - left - 2) // 2)
        choices = self.chooser.paint(left, min(height - len(head), 24))
        return Painted(
            head
            + beside((choices, left), (cards_and_dice.glyph(self._tried(), rows), rows * 2), gap=2)
        )

    def _tried(self) -> Spell:
        return self.game.now.previews[self.decision.options[self.chooser.at].id]


class SpellFinished(Panel):
    """The pen goes once round the finished glyph."""

    def __init__(self, host: PanelHost, spell: Spell, events: Sequence[Event]) -> None:
        super().__init__(host)
        self._spell = spell
        self._events = [event for event in events if event.type == "spell.completed"]
        self._began = time.monotonic() - _CLOSING * (host.app.animation_level == "none")
        self._timer = host.app.set_interval(1 / 20, self._tick)

    @property
    def _drawn(self) -> float:
        return (time.monotonic() - self._began) / _CLOSING

    def _tick(self) -> None:
        if self._drawn >= 1 or self not in self.host.panels:
            self._timer.stop()
        self.host.redraw()

    def paint(self, width: int, height: int) -> Painted:
        spell = self._spell
        name = wrap(ink(spell.name, style="title"), width)
        under = wrap(ink(f"“{' '.join(spell.kept)}”", style="prompt"), width)
        under += happenings(self._events, width)
        rows = min(26, width // 2, height - len(name) - len(under) - 1)
        gap = int(height > rows + len(name) + len(under) + 2)
        lines = stacked((name, cards_and_dice.glyph(spell, rows, self._drawn), under), gap)
        return Painted(padded(centred(lines, width), height, middle=True))

    def keys(self) -> list[Key]:
        return [Key("enter space", "Go on", self.host.go_on)]
