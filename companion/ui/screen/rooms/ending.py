"""The last page: how it ended, the spells that remain, and the offer of the book."""

from typing import TYPE_CHECKING

from companion.rules.endings import ENDINGS
from companion.rules.view import View
from companion.sitting import memory
from companion.ui import wording
from companion.ui.screen.chooser import Choice, Chooser
from companion.ui.screen.decisions.asked import happenings
from companion.ui.screen.paint import art
from companion.ui.screen.paint.ink import (
    Lines,
    at_most,
    centred,
    flourish,
    grid,
    ink,
    padded,
    stacked,
    wrap,
)
from companion.ui.screen.panel import Key, Leaf, Panel, Window
from companion.ui.screen.rooms import asides
from companion.ui.screen.rooms.binding import Binding
from companion.ui.screen.rooms.games import Games
from companion.ui.screen.rooms.journal import Journal
from companion.ui.screen.rooms.wizard import NewWizard

if TYPE_CHECKING:
    from companion.ui.screen.desk import Desk
    from companion.ui.screen.play import Play


class Ending(Panel):
    def __init__(self, desk: "Desk", play: "Play") -> None:
        super().__init__(desk)
        self._play, self._window, sitting = play, Window(from_end=True), play.sitting
        self.table = "none" if play.table else "glance"
        read = Choice("Read the journal", "", lambda: desk.open(Journal(desk, sitting)), "j")
        choices = [read, Choice("Other games", "", lambda: desk.open(Games(desk)), "g")]
        if play.table:
            heir = sitting.journal.id
            choices = [
                Choice("Make the book", "a PDF, or another kind", self._bind, "e"),
                read,
                Choice("A new wizard", "", lambda: desk.open(NewWizard(desk)), "n"),
                Choice(
                    "An heir",
                    "who finds this journal",
                    lambda: desk.open(NewWizard(desk, heir)),
                    "h",
                ),
            ]
            if memory.waiting(sitting):
                later = Choice(
                    "Left for later", "still to answer", lambda: asides.open_waiting(play), "l"
                )
                choices.insert(2, later)
        self._chooser = Chooser([*choices, Choice("Good night", "", desk.app.exit, "q")])

    def _bind(self) -> None:
        binding = Binding(self.desk, self._play.sitting)
        self.desk.open(binding)
        binding.bind("pdf")

    def paint(self, width: int, height: int) -> Leaf:
        narrow, view = min(width, 52), self._play.table
        choices = centred(self._chooser.paint(narrow, self._chooser.least(narrow)), width)
        room = height - len(choices) - 1
        if view and view.ending:
            heading, sentence = ENDINGS[view.ending]
            spells = wording.counted(len(view.goal), "spell")
            turns = wording.counted(view.turn, "turn")
            left = f"{sentence} {view.wizard.name} leaves a grimoire of {spells}, after {turns}."
            lines = [
                ink((heading, "title")),
                flourish(width),
                *wrap(ink(left, style="prompt"), width - 8),
            ]
            lines = stacked(
                (lines, self._spells(view, width, room - len(lines) - 1)), 1 + (height > 36)
            )
        else:
            told = self._window.cut(
                happenings(self._play.events, width, apart=True), width, room - 3
            )
            lines = stacked((told, [ink(("That is the end of it.", "title")), flourish(width)]))
        return Leaf(padded(stacked((centred(lines, width), choices)), height, middle=True))

    def _spells(self, view: View, width: int, height: int) -> Lines:
        spells = [spell for spell in view.finished if spell.fate == "complete"]
        if not spells:
            return []
        across = min(len(spells), 3 if len(spells) in (5, 6, 9) and height > 20 else 4)
        across = min(len(spells), 6) if height <= 20 else across
        each, down = min(36, (width + 1) // across - 1), -(-len(spells) // across)
        rows = min(each // 2, (height - 1) // down - 2 - (down > 1))
        blocks = [
            centred(
                (art.glyph(spell, rows) if rows >= 4 else [art.chip(spell.face)])
                + at_most(wrap(ink(spell.name, style="gold"), each), 2, each),
                each,
            )
            for spell in spells
        ]
        return grid(blocks, across, each, leading=1)[:height]

    def keys(self) -> list[Key]:
        return [Key("enter", "Choose", lambda: self.press("enter"))]

    def press(self, key: str) -> bool:
        return self._window.press(key) or self._chooser.press(key)
