"""Show the decisions that decorate a glyph and finish a spell."""

import time
from collections.abc import Sequence

from companion.rules.engine import cards
from companion.rules.engine.protocol import Decision, Event
from companion.rules.grimoire.spell import Spell
from companion.ui import phrases
from companion.ui.screen.decisions.decision_panel import ROOMY, DecisionPanel
from companion.ui.screen.decisions.picks import PickPanel
from companion.ui.screen.decisions.short_answers import ShortAnswer
from companion.ui.screen.decisions.writing import ProseAnswer
from companion.ui.screen.dialogs import editor_rows
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.paint import cards_and_dice
from companion.ui.screen.paint.events import event_lines
from companion.ui.screen.paint.text import (
    BLANK,
    Lines,
    at_most,
    beside,
    blank_if,
    centred,
    clickable,
    flow,
    padded,
    rule,
    stacked,
    styled,
    suited,
    wrap,
)
from companion.ui.screen.panel import Key, Painted, Panel, PanelHost

_ANIMATION_SECONDS = 1.2  # to draw a finished glyph


def _spell_of(panel: DecisionPanel) -> Spell:
    """The spell that a panel's decision is about."""
    assert panel.main_view is not None and panel.main_view.spell is not None
    return panel.main_view.spell


def _lens_lines(spell: Spell, width: int) -> Lines:
    sign = cards.SUIT_SIGNS[cards.suit(spell.cards[-1])]
    return wrap(
        styled(("through the lens of ", "quote"), suited(f"{sign} {spell.lens}", "title")), width
    )


def _with_glyph(panel: DecisionPanel, under: Lines, width: int, height: int) -> Lines:
    """The title, the glyph as large as there is room for, and whatever stands under it."""
    head = [rule(panel.decision.title, width, cards.name(_spell_of(panel).face))]
    rows = min(26, height - len(head) - len(under) - 2)
    glyph = cards_and_dice.glyph(_spell_of(panel), rows) if rows > 3 else []
    return head + blank_if(height >= ROOMY) + centred(stacked((glyph, under)), width)


class ArrangeWords(DecisionPanel):
    """The words as tiles, to move and to drop."""

    table = "none"

    def __init__(self, game: GameController, decision: Decision) -> None:
        super().__init__(game, decision)
        self._words = _spell_of(self).words
        self._order, self._at = list(range(len(self._words))), 0
        self._dropped: set[int] = set()

    @property
    def _kept_words(self) -> str:
        return " ".join(self._words[word] for word in self._order if word not in self._dropped)

    def paint(self, width: int, height: int) -> Painted:
        tiles = []
        for at, word in enumerate(self._order):
            text, here = self._words[word], at == self._at
            tile = (
                styled(f"({text})", style="dropped")
                if word in self._dropped
                else styled(f" {text} ")
            )
            tile = styled("▸" if here else " ", tile, style="chosen" if here else "raised")
            tiles.append(clickable(tile, f"tile:{at}"))
        reading = wrap(styled(f"“{self._kept_words}”", style="strong"), width)
        reading += _lens_lines(_spell_of(self), width)
        how = wrap(
            styled("Keep the words as they are, reorder them, or drop some.", style="soft"), width
        )
        return Painted(
            _with_glyph(self, stacked((reading, flow(tiles, width), how)), width, height)
        )

    def keys(self) -> list[Key]:
        return [
            Key("enter", "Done", lambda: self.game.answer(self._kept_words)),
            Key("←→", "Word", None),
            Key("space x delete backspace", "Drop", self._toggle_dropped),
            Key("< , up shift+left", "Earlier", lambda: self._move(-1)),
            Key("> . down shift+right", "Later", lambda: self._move(1)),
        ]

    def press(self, key: str) -> bool:
        if key in ("left", "right", "tab"):
            self._at = (self._at + (-1 if key == "left" else 1)) % len(self._order)
        elif key.startswith("tile:") and (at := int(key.removeprefix("tile:"))) < len(self._order):
            self._at = at
        else:
            return False
        return True

    def _toggle_dropped(self) -> None:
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
        words = wrap(styled(f"“{' '.join(spell.kept)}”", style="strong"), width)
        asked = wrap(styled("What does the spell do?", style="prompt"), width)
        return [*words, *_lens_lines(spell, width), BLANK, *asked]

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
        words = wrap(styled(f"“{' '.join(spell.kept)}”", style="prompt"), width) + _lens_lines(
            spell, width
        )
        under = stacked((words, wrap(styled(self.decision.prompt, style="strong"), width)))
        return Painted(_with_glyph(self, under, width, height - rows), rows)


class GlyphPick(PickPanel):
    """An ornament or an emblem, tried on the glyph before it is chosen."""

    table = "none"

    def paint(self, width: int, height: int) -> Painted:
        head = [rule(self.decision.title, width), *blank_if(height >= ROOMY)]
        head += at_most(event_lines(self.game.events, width), 1, width)
        where = at_most(
            wrap(styled((phrases.where_to_draw(_spell_of(self)), "soft")), width), 1, width
        )
        head += [*self.question(width), *where, *blank_if(height >= ROOMY)]
        left = 32
        rows = min(height - len(head) - 1, (width - left - 2) // 2)
        choices = self.chooser.paint(left, min(height - len(head), 24))
        glyph = cards_and_dice.glyph(self._preview(), rows)
        return Painted(head + beside((choices, left), (glyph, rows * 2), gap=2))

    def _preview(self) -> Spell:
        """The spell as it would be with the option under the cursor."""
        return self.game.now.previews[self.decision.options[self.chooser.at].id]


class SpellFinished(Panel):
    """Shows a finished spell, and lights its glyph in one clockwise sweep."""

    def __init__(self, host: PanelHost, spell: Spell, events: Sequence[Event]) -> None:
        super().__init__(host)
        self._spell = spell
        self._events = [event for event in events if event.type == "spell.completed"]
        self._began = time.monotonic()
        if host.app.animation_level == "none":
            self._began -= _ANIMATION_SECONDS  # so the animation is already over
        self._timer = host.app.set_interval(1 / 20, self._tick)

    @property
    def _fraction_drawn(self) -> float:
        return (time.monotonic() - self._began) / _ANIMATION_SECONDS

    def _tick(self) -> None:
        if self._fraction_drawn >= 1 or self not in self.host.panels:
            self._timer.stop()
        self.host.redraw()

    def paint(self, width: int, height: int) -> Painted:
        spell = self._spell
        name = wrap(styled(spell.name, style="title"), width)
        under = wrap(styled(f"“{' '.join(spell.kept)}”", style="prompt"), width)
        under += event_lines(self._events, width)
        rows = min(26, width // 2, height - len(name) - len(under) - 1)
        gap = 1 if height > rows + len(name) + len(under) + 2 else 0
        lines = stacked((name, cards_and_dice.glyph(spell, rows, self._fraction_drawn), under), gap)
        return Painted(padded(centred(lines, width), height, middle=True))

    def keys(self) -> list[Key]:
        return [Key("enter space", "Go on", self.host.go_on)]
