"""Show how a game ended, with its spells and the offer of the book."""

import math

from companion.rules.grimoire.endings import ENDINGS, announcement
from companion.rules.grimoire.view import View
from companion.ui import phrases
from companion.ui.screen.chooser import Choice, Chooser
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.paint import cards_and_dice
from companion.ui.screen.paint.events import event_lines
from companion.ui.screen.paint.text import (
    Lines,
    at_most,
    centred,
    flourish,
    grid,
    padded,
    stacked,
    styled,
    wrap,
)
from companion.ui.screen.panel import Key, Painted, Panel, PanelHost, ScrollWindow
from companion.ui.screen.views import free_writing
from companion.ui.screen.views.export import ExportView
from companion.ui.screen.views.game_list import GameList
from companion.ui.screen.views.journal import JournalView
from companion.ui.screen.views.new_wizard import NewWizard


class EndingView(Panel):
    def __init__(self, host: PanelHost, game: GameController) -> None:
        super().__init__(host)
        self._game, self._window, session = game, ScrollWindow(from_end=True), game.session
        self.table = "none" if game.table else "glance"
        read = Choice("Read the journal", "", lambda: host.open(JournalView(host, session)), "j")
        choices = [read, Choice("Other games", "", lambda: host.open(GameList(host)), "g")]
        if game.table:
            heir = session.id
            choices = [
                Choice("Make the book", "a PDF, or another kind", self._export, "e"),
                read,
                Choice("A new wizard", "", lambda: host.open(NewWizard(host)), "n"),
                Choice(
                    "An heir",
                    "who finds this journal",
                    lambda: host.open(NewWizard(host, heir)),
                    "h",
                ),
            ]
            if session.waiting():
                later = Choice(
                    "Left for later",
                    "still to answer",
                    lambda: free_writing.open_waiting(game),
                    "l",
                )
                choices.insert(2, later)
        self._chooser = Chooser([*choices, Choice("Good night", "", host.app.exit, "q")])

    def _export(self) -> None:
        export = ExportView(self.host, self._game.session)
        self.host.open(export)
        export.make("pdf")

    def paint(self, width: int, height: int) -> Painted:
        narrow, view = min(width, 52), self._game.table
        choices = centred(self._chooser.paint(narrow, self._chooser.full_height(narrow)), width)
        room = height - len(choices) - 1
        if view and view.ending:
            heading, sentence = ENDINGS[view.ending][0], announcement(view.ending, view.rules)
            left = f"{sentence} {phrases.left_behind(view)}"
            lines = [
                styled((heading, "title")),
                flourish(width),
                *wrap(styled(left, style="prompt"), width - 8),
            ]
            glyphs = self._glyph_gallery(view, width, room - len(lines) - 1)
            lines = stacked((lines, glyphs), gap=2 if height > 36 else 1)
        else:
            told = self._window.cut(
                event_lines(self._game.events, width, dialogue=True), width, room - 3
            )
            lines = stacked((told, [styled(("That is the end of it.", "title")), flourish(width)]))
        return Painted(padded(stacked((centred(lines, width), choices)), height, middle=True))

    def _glyph_gallery(self, view: View, width: int, height: int) -> Lines:
        """The completed spells' glyphs and names, in a grid that fits."""
        spells = view.completed
        if not spells:
            return []
        if height <= 20:
            most_across = 6
        elif len(spells) in (5, 6, 9):  # these fill rows of three more evenly
            most_across = 3
        else:
            most_across = 4
        across = min(len(spells), most_across)
        down = math.ceil(len(spells) / across)
        each = min(36, (width + 1) // across - 1)
        under_glyph = 3 if down > 1 else 2  # two rows for the name, and one between rows of spells
        rows = min(each // 2, (height - 1) // down - under_glyph)
        blocks = []
        for spell in spells:
            if rows >= 4:
                picture = cards_and_dice.glyph(spell, rows)
            else:
                picture = [cards_and_dice.chip(spell.face)]
            name = at_most(wrap(styled(spell.name, style="gold"), each), 2, each)
            blocks.append(centred(picture + name, each))
        return grid(blocks, across, each, leading=1)[:height]

    def keys(self) -> list[Key]:
        return [Key("enter", "Choose", lambda: self.press("enter"))]

    def press(self, key: str) -> bool:
        return self._window.press(key) or self._chooser.press(key)
