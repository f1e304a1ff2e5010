"""Picks: any list of options, the actions of a turn, and cards to choose among."""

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
    ink,
    padded,
    stacked,
    suited,
    wrap,
)
from companion.ui.screen.panel import Key, Painted

_TURNS = {
    "discover": "d",
    "research": "r",
    "quest": "q",
    "consort": "c",
    "perform": "p",
    "heal": "h",
}
_LETTERS = "abcdefghikmnopqrsvxyz"  # all but those of the journal, the table and so on
_FREE = {"bluff": "b", "duel": "x", "meet": "m", "retire": "e"}


class Pick(DecisionPanel):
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
        least = min(self.chooser.least(width), max(4, height - len(self.question(width)) - 3))
        head = self.head(width, height, least)
        return Painted(head + self.chooser.paint(width, height - len(head)))

    def keys(self) -> list[Key]:
        choose = Key("enter", "Choose", lambda: self.chooser.press("enter"))
        return [choose, *super().keys()]

    def press(self, key: str) -> bool:
        return super().press(key) or self.chooser.press(key)


class OnTheTable(Pick):
    """A pick that cannot be made without seeing the spells and the discards."""

    table = "all"


class Action(OnTheTable):
    """The six actions that take a turn, and under them those that are free."""

    _tiled = False

    def key(self, at: int, option: Option) -> str:
        return (_TURNS | _FREE).get(option.id, KEYS[at % 10])

    def picture(self, roomy: bool) -> Lines:
        return []

    def aside(self) -> str:
        return self.decision.prompt

    def question(self, width: int) -> Lines:
        return wrap(ink(self.decision.note, style="warning"), width) if self.decision.note else []

    def paint(self, width: int, height: int) -> Painted:
        options, chooser = self.decision.options, self.chooser
        turns = [at for at, option in enumerate(options) if option.id in _TURNS]
        free = [at for at in range(len(options)) if at not in turns]
        self._tiled = height >= ROOMY and width >= 72
        if self._tiled:
            each = (width - 2) // 3
            lines = grid([self._tile(at, each) for at in turns], 3, each)
            lines += [BLANK, *(line for at in free for line in chooser.row(at, width, 8))]
        else:
            lines = [line for at in turns for line in chooser.row(at, width, 8)]
            names = (
                chooser.highlighted(at, ink(chooser.lead(at), " ", chooser.label(at), " "))
                for at in free
            )
            lines += flow(names, width, "")
            note = ink("     ", chooser.note(chooser.at)) if chooser.at in free else BLANK
            lines.append(fit(note, width))
        head = self.head(width, height, len(lines))
        return Painted(head + lines)

    def _tile(self, at: int, width: int) -> Lines:
        chooser, choice = self.chooser, self.chooser.choices[at]
        here = at == chooser.at
        name = ink((choice.key, "key" if choice.enabled else "off"), "  ", chooser.label(at))
        notes = [line for part in chooser.note(at).split(" · ") for line in wrap(part, width - 4)]
        for line in notes:
            line.plain = line.plain.removesuffix(" ·")
        body = [name, *padded(at_most(notes, 5, width - 4), 5)]
        box = boxed(body, width, "gold" if here else "faint", heavy=here)
        return [clickable(line, f"choose:{at}") for line in box]

    def press(self, key: str) -> bool:
        at = self.chooser.at
        if self._tiled and key == "down" and at < len(_TURNS):
            self.chooser.at = min(at + 3, len(_TURNS))
        elif self._tiled and key == "up" and 3 <= at < len(_TURNS):
            self.chooser.at = at - 3
        else:
            return super().press(key)
        return True


class CardPick(Pick):
    """Options that are cards, laid out as cards. Their keys are letters: a 7 would mislead."""

    _across = 1

    def key(self, at: int, option: Option) -> str:
        return _LETTERS[at : at + 1]

    def picture(self, roomy: bool) -> Lines:
        return []

    def paint(self, width: int, height: int) -> Painted:
        options, chooser = self.decision.options, self.chooser
        room = min(height - 7, 26)
        for rows, each in ((7, 25), (5, 25), (5, 9), (3, 6), (1, 4)):
            across = (width + 1) // (each + 1)
            if -(-len(options) // across) * (rows + (5 if each > 9 else 2)) <= room:
                break
        self._across = across
        blocks = [self._card_block(at, rows, each) for at in range(len(options))]
        lines = grid(blocks, across, each, leading=int(rows > 1))
        if each <= 9:
            lines = stacked((lines, chooser.row(chooser.at, width, width)))
        return Painted(self.head(width, height, len(lines)) + lines)

    def _card_block(self, at: int, rows: int, width: int) -> Lines:
        option, here = self.decision.options[at], at == self.chooser.at
        key = self.chooser.choices[at].key
        mark = ink((f" ▸{key} " if here else key, "chosen" if here else "key"))
        view = self.at_cards
        if view and view.spell and option.id in view.finishers(view.spell) and width <= 9:
            mark += ink(("✦", "good"))
        lines = [
            *(
                cards_and_dice.card(option.id, rows)
                if rows > 1
                else [cards_and_dice.chip(option.id)]
            ),
            mark,
        ]
        if width > 9:
            lines += at_most(
                wrap(suited(option.note, "ink" if here else "soft"), width - 2), 3, width
            )
        return [clickable(line, f"choose:{at}") for line in centred(lines, width)]

    def press(self, key: str) -> bool:
        at = self.chooser.at + {"down": self._across, "up": -self._across}.get(key, 0)
        if at != self.chooser.at and 0 <= at < len(self.chooser.choices):
            self.chooser.at = at
            return True
        return super().press(key)
