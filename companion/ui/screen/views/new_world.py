"""Making a world: a question at a time, each with a rolled answer, and its emblem at the end."""

from collections.abc import Callable
from functools import partial

from companion.app.story import worlds
from companion.app.story.world_maker import KEYS, WorldMaker
from companion.ui.screen.chooser import Choice, Chooser
from companion.ui.screen.dialogs import editor_rows
from companion.ui.screen.paint.text import BLANK, Lines, beside, rule, stacked, styled, wrap
from companion.ui.screen.panel import Key, Painted, Panel, PanelHost
from companion.ui.screen.text_editor import TextBuffer

_EMBLEM_ROWS = 16


def make_world(host: PanelHost, made: Callable[[str], object]) -> None:
    """Ask the first question. `made` is given the id of the world, once it is kept."""
    host.open(_Question(host, WorldMaker(), 0, made))


class _Question(Panel):
    """Each lies on the one before, so that Escape goes back a question."""

    with_game = False

    def __init__(
        self, host: PanelHost, maker: WorldMaker, at: int, made: Callable[[str], object]
    ) -> None:
        super().__init__(host)
        self._maker, self._at, self._made = maker, at, made
        self._question = question = maker.question(KEYS[at])
        self._options = list(question.options)
        choices = [
            Choice(option.capitalize(), about, partial(self._answer, option), str(number))
            for number, (option, about) in enumerate(question.options.items(), 1)
        ]
        rolled = self._options.index(question.answer) if choices else 0
        self._chooser = Chooser(choices, rolled)
        if not choices:
            self.buffer = TextBuffer(question.answer, one_line=True, suggested=True)

    def paint(self, width: int, height: int) -> Painted:
        question = self._question
        blocks = [
            [rule("A world of your own", width, f"{self._at + 1} of {len(KEYS)}")],
            wrap(styled(question.prompt, style="prompt"), width),
        ]
        if question.hint:
            blocks.append(wrap(styled(question.hint, style="soft"), width))
        head = [*stacked(blocks), BLANK]
        if self.buffer:
            return Painted(head, editor_rows(self.buffer, width))
        return Painted(head + self._paint_options(width, height - len(head)))

    def _paint_options(self, width: int, height: int) -> Lines:
        rows = min(height, _EMBLEM_ROWS, width // 4)
        if self._question.key != "emblem":
            return self._chooser.paint(width, height)
        self._maker.answer("emblem", self._options[self._chooser.at])
        emblem = [styled((row, "gold")) for row in self._maker.emblem_as_text(rows * 2, rows)]
        room = width - rows * 2 - 3
        return beside((emblem, rows * 2), (self._chooser.paint(room, height), room), gap=3)

    def keys(self) -> list[Key]:
        if not self.buffer:
            verb = "Keep this world" if self._question.key == KEYS[-1] else "Choose"
            return [Key("↑↓", "Move", None), Key("enter", verb, lambda: self.press("enter"))]
        typed = self.buffer
        return [
            Key("enter", "Keep", lambda: self._answer(typed.text)),
            Key("ctrl+r", "Roll another", self._roll_again),
        ]

    def press(self, key: str) -> bool:
        return self._chooser.press(key)

    def _roll_again(self) -> None:
        self._maker.roll_again(self._question.key)
        self.host.close(self)
        self.host.open(_Question(self.host, self._maker, self._at, self._made))

    def _answer(self, text: str) -> None:
        self._maker.answer(self._question.key, text)
        if self._at + 1 < len(KEYS):
            self.host.open(_Question(self.host, self._maker, self._at + 1, self._made))
            return
        world = worlds.keep(self._maker)
        for panel in reversed([each for each in self.host.panels if isinstance(each, _Question)]):
            self.host.close(panel)
        self._made(world.id)
