"""Picks: any list of options, the actions of a turn, and cards to choose among."""

import math
from functools import partial

from companion.rules.engine.english import opening
from companion.rules.engine.protocol import Decision, Option
from companion.ui.screen.chooser import KEYS, Choice, Chooser
from companion.ui.screen.decisions.decision_panel import ROOMY, DecisionPanel
from companion.ui.screen.dialogs import Confirm
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.paint import cards_and_dice
from companion.ui.screen.paint.text import (
    BLANK,
    Lines,
    at_most,
    boxed,
    centred,
    clickable,
    fit,
    flow,
    grid,
    padded,
    stacked,
    styled,
    suited,
    wrap,
)
from companion.ui.screen.panel import Key, Painted

_TURN_ACTION_KEYS = {
    "discover": "d",
    "research": "r",
    "quest": "q",
    "consort": "c",
    "perform": "p",
    "heal": "h",
}
_CARD_KEYS = "abcdefghikmnopqrsvxyz"  # without j, l, t, u and w, which the menu has
_FREE_ACTION_KEYS = {"bluff": "b", "duel": "x", "meet": "m", "retire": "e"}


class PickPanel(DecisionPanel):
    """A decision among options, shown as a list."""

    def __init__(self, game: GameController, decision: Decision) -> None:
        super().__init__(game, decision)
        choices = [
            Choice(o.label, o.note, partial(self._choose, o), self.key(at, o), o.enabled, o.warning)
            for at, o in enumerate(decision.options)
        ]
        ids = [option.id for option in decision.options]
        self.chooser = Chooser(
            choices, ids.index(decision.default) if decision.default in ids else 0
        )

    def key(self, at: int, option: Option) -> str:
        """The key that chooses the option at this index, or "" if the keys have run out."""
        return KEYS[at : at + 1]

    def _choose(self, option: Option) -> None:
        answer = partial(self.game.answer, option.id)
        if not option.enabled:
            self.host.warn(f"{option.label} is not possible: {option.note}.")
        elif option.warning:
            text = f"{opening(option.note)}."
            self.host.open(Confirm(self.host, option.label, text, "Yes, go ahead", answer))
        else:
            answer()

    def paint(self, width: int, height: int) -> Painted:
        least = min(self.chooser.full_height(width), max(4, height - len(self.question(width)) - 3))
        head = self.head(width, height, least)
        return Painted(head + self.chooser.paint(width, height - len(head)))

    def keys(self) -> list[Key]:
        choose = Key("enter", "Choose", lambda: self.chooser.press("enter"))
        return [choose, *super().keys()]

    def press(self, key: str) -> bool:
        return super().press(key) or self.chooser.press(key)


class PickWithTable(PickPanel):
    """A pick that cannot be made without seeing the spells and the discards."""

    table = "all"


class ActionPick(PickWithTable):
    """The six actions that take a turn, and under them those that are free."""

    _tiled = False

    def key(self, at: int, option: Option) -> str:
        return (_TURN_ACTION_KEYS | _FREE_ACTION_KEYS).get(option.id, KEYS[at % 10])

    def picture(self, roomy: bool) -> Lines:
        return []

    def aside(self) -> str:
        return self.decision.prompt

    def question(self, width: int) -> Lines:
        return (
            wrap(styled(self.decision.note, style="warning"), width) if self.decision.note else []
        )

    def paint(self, width: int, height: int) -> Painted:
        options, chooser = self.decision.options, self.chooser
        turns = [at for at, option in enumerate(options) if option.id in _TURN_ACTION_KEYS]
        free = [at for at in range(len(options)) if at not in turns]
        self._tiled = height >= ROOMY and width >= 72
        if self._tiled:
            each = (width - 2) // 3
            lines = grid([self._tile(at, each) for at in turns], 3, each)
            lines += [BLANK, *(line for at in free for line in chooser.row(at, width, 8))]
        else:
            lines = [line for at in turns for line in chooser.row(at, width, 8)]
            names = (
                chooser.highlighted(at, styled(chooser.lead(at), " ", chooser.label(at), " "))
                for at in free
            )
            lines += flow(names, width, "")
            note = styled("     ", chooser.note(chooser.at)) if chooser.at in free else BLANK
            lines.append(fit(note, width))
        head = self.head(width, height, len(lines))
        return Painted(head + lines)

    def _tile(self, at: int, width: int) -> Lines:
        """An action as a box, with its costs and risks."""
        chooser, choice = self.chooser, self.chooser.choices[at]
        here = at == chooser.at
        name = styled((choice.key, "key" if choice.enabled else "off"), "  ", chooser.label(at))
        notes = [line for term in self._terms(at) for line in wrap(term, width - 4)]
        body = [name, *padded(at_most(notes, 5, width - 4), 5)]
        box = boxed(body, width, "gold" if here else "faint", heavy=here)
        return [clickable(line, f"choose:{at}") for line in box]

    def _terms(self, at: int) -> Lines:
        """A line for each cost and risk of an option, or the reason that it is disabled."""
        option = self.decision.options[at]
        if not option.enabled:
            return [self.chooser.note(at)]
        briefs = [term.brief for term in option.all_terms]
        if option.warning and briefs:
            briefs[0] = f"! {briefs[0]}"
        return [suited(brief, "red" if option.warning else "soft") for brief in briefs]

    def press(self, key: str) -> bool:
        at = self.chooser.at
        if self._tiled and key == "down" and at < len(_TURN_ACTION_KEYS):
            self.chooser.at = min(at + 3, len(_TURN_ACTION_KEYS))
        elif self._tiled and key == "up" and 3 <= at < len(_TURN_ACTION_KEYS):
            self.chooser.at = at - 3
        else:
            return super().press(key)
        return True


class CardPick(PickPanel):
    """Options that are cards, laid out as cards. Their keys are letters: a 7 would mislead."""

    _columns = 1

    def key(self, at: int, option: Option) -> str:
        return _CARD_KEYS[at : at + 1]

    def picture(self, roomy: bool) -> Lines:
        return []

    def paint(self, width: int, height: int) -> Painted:
        options, chooser = self.decision.options, self.chooser
        room = min(height - 7, 26)
        # Take the largest size that fits: a card's height, and the width of its block.
        for rows, each in ((7, 25), (5, 25), (5, 9), (3, 6), (1, 4)):
            across = (width + 1) // (each + 1)
            block_height = rows + (5 if each > 9 else 2)  # a wide block also holds the note
            if math.ceil(len(options) / across) * block_height <= room:
                break
        self._columns = across
        blocks = [self._card_block(at, rows, each) for at in range(len(options))]
        lines = grid(blocks, across, each, leading=1 if rows > 1 else 0)
        if each <= 9:
            lines = stacked((lines, chooser.row(chooser.at, width, width)))
        return Painted(self.head(width, height, len(lines)) + lines)

    def _card_block(self, at: int, rows: int, width: int) -> Lines:
        """A card `rows` high with its key, and with its note if there is the width for it."""
        option, here = self.decision.options[at], at == self.chooser.at
        key = self.chooser.choices[at].key
        mark = styled((f" ▸{key} " if here else key, "chosen" if here else "key"))
        view = self.main_view
        if view and view.spell and option.id in view.finishers(view.spell) and width <= 9:
            mark += styled(("✦", "good"))
        if rows > 1:
            lines = [*cards_and_dice.card(option.id, rows), mark]
        else:
            lines = [cards_and_dice.chip(option.id), mark]
        if width > 9:
            lines += at_most(
                wrap(suited(option.note, "ink" if here else "soft"), width - 2), 3, width
            )
        return [clickable(line, f"choose:{at}") for line in centred(lines, width)]

    def press(self, key: str) -> bool:
        at = self.chooser.at + {"down": self._columns, "up": -self._columns}.get(key, 0)
        if at != self.chooser.at and 0 <= at < len(self.chooser.choices):
            self.chooser.at = at
            return True
        return super().press(key)
