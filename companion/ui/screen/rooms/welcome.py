"""Coming back to a game, and looking the whole table over."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from companion.sitting import memory
from companion.ui import wording
from companion.ui.screen.dialogs import Reading
from companion.ui.screen.paint import table
from companion.ui.screen.paint.ink import (
    BLANK,
    Lines,
    at_most,
    centred,
    clickable,
    flourish,
    ink,
    padded,
    rule,
    stacked,
    suited,
    wrap,
)
from companion.ui.screen.panel import Key, Leaf, Panel, Window
from companion.ui.screen.rooms import asides, journal

if TYPE_CHECKING:
    from companion.ui.screen.desk import Desk
    from companion.ui.screen.play import Play


class Welcome(Panel):
    table = "all"

    def __init__(self, desk: "Desk", play: "Play", notices: Sequence[str]) -> None:
        super().__init__(desk)
        self._play, self._notices, self._window = play, notices, Window()
        self._last = memory.last_written(play.sitting)
        self._unfinished = self._left_unfinished()

    def _left_unfinished(self) -> list[str]:
        sitting, left = self._play.sitting, []
        decision = sitting.decision
        if decision and decision.id != "action":
            draft = ", with a draft" if sitting.draft().strip() else ""
            left.append(f"You stopped at {decision.title or 'a decision'}{draft}.")
        if waiting := memory.waiting(sitting):
            left.append(f"You left {wording.counted(len(waiting), 'prompt')} for later.")
        if asides.stray_draft(self._play):
            left.append("A free entry is half written.")
        return left

    def paint(self, width: int, height: int) -> Leaf:
        sitting, roomy = self._play.sitting, height >= 28
        goal = ink(("Your goal: ", "soft"), sitting.table.wizard.goal)
        facts = at_most(wrap(goal, width), 2, width)
        facts += wrap(suited(" ".join(self._unfinished), "gold"), width) if self._unfinished else []
        where = wrap(ink(f"Your journal is in {sitting.folder.path}", style="soft"), width)
        notices = [
            line for text in self._notices for line in wrap(ink(text, style="warning"), width)
        ]
        last: Lines = []
        if self._last:
            entry, paragraph = self._last
            inset = width - (12 if roomy else 2)
            rows = max(3, min(20, height - len(facts + where + notices) - 4))
            words = wrap(ink(paragraph[-3000:], style="prompt"), inset)
            words = words if len(words) <= rows else [ink(("…", "soft")), *words[1 - rows :]]
            last = [ink((f"You last wrote, on {wording.day(entry.night)}:", "soft"))]
            last += words if roomy else [ink(("│ ", "gold"), line) for line in words]
            last[1:1] = [BLANK] * roomy
        go_on = [clickable(ink(("Enter", "key"), " takes up the pen"), "enter")]
        if roomy:
            title = [ink(("Welcome back", "title")), flourish(width)]
            lines = centred(stacked((title, notices, last, facts, go_on, where), 2), width)
            return Leaf(padded(self._window.cut(lines, width, height), height, middle=True))
        lines = stacked((notices, last, facts + where))
        if len(lines) + 4 <= height:
            lines = [BLANK, *lines, BLANK, *go_on]
        return Leaf([rule("Welcome back", width), *self._window.cut(lines, width, height - 1)])

    def keys(self) -> list[Key]:
        desk, play = self.desk, self._play
        return [
            Key("enter space", "Play on", desk.go_on),
            Key("r", "Story so far", lambda: desk.open(journal.Recap(desk, play.sitting))),
            Key("j", "Journal", lambda: desk.open(journal.Journal(desk, play.sitting))),
            Key("l", "Later", lambda: asides.open_waiting(play)),
            Key("w", "Write", lambda: desk.open(asides.free_entry(play))),
        ]

    def press(self, key: str) -> bool:
        return self._window.press(key, arrows=True)


class WholeTable(Reading):
    def __init__(self, desk: "Desk", play: "Play") -> None:
        super().__init__(desk)
        self._view = play.sitting.table

    def lines(self, width: int) -> Lines:
        return table.whole(self._view, width)

    def keys(self) -> list[Key]:
        return [*super().keys(), Key("t ctrl+t enter", "", self.desk.back)]
