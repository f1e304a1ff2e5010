"""Welcome a returning player, and show the whole table."""

from collections.abc import Sequence

from companion.ui import phrases
from companion.ui.screen.dialogs import TextView
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.paint import table
from companion.ui.screen.paint.text import (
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
from companion.ui.screen.panel import Key, Painted, Panel, PanelHost, ScrollWindow
from companion.ui.screen.views import free_writing, journal


class WelcomeView(Panel):
    table = "all"

    def __init__(self, host: PanelHost, game: GameController, notices: Sequence[str]) -> None:
        super().__init__(host)
        self._game, self._notices, self._window = game, notices, ScrollWindow()
        welcome = game.session.welcome()
        self._last, self._unfinished = welcome.last, list[str]()
        if welcome.stopped_at:
            draft = ", with a draft" * welcome.has_draft
            self._unfinished.append(f"You stopped at {welcome.stopped_at}{draft}.")
        if welcome.waiting:
            self._unfinished.append(
                f"You left {phrases.counted(welcome.waiting, 'prompt')} for later."
            )
        if welcome.has_free_draft:
            self._unfinished.append("A free entry is half written.")

    def paint(self, width: int, height: int) -> Painted:
        session, roomy = self._game.session, height >= 28
        goal = ink(("Your goal: ", "soft"), session.table.wizard.goal)
        facts = at_most(wrap(goal, width), 2, width)
        facts += wrap(suited(" ".join(self._unfinished), "gold"), width) if self._unfinished else []
        where = wrap(ink(f"Your journal is in {session.journals}", style="soft"), width)
        notices = [
            line for text in self._notices for line in wrap(ink(text, style="warning"), width)
        ]
        last: Lines = []
        if self._last:
            inset = width - (12 if roomy else 2)
            rows = max(3, min(20, height - len(facts + where + notices) - 4))
            words = wrap(ink(self._last.text[-3000:], style="prompt"), inset)
            words = words if len(words) <= rows else [ink(("…", "soft")), *words[1 - rows :]]
            last = [ink((f"You last wrote, on {phrases.day(self._last.night)}:", "soft"))]
            last += words if roomy else [ink(("│ ", "gold"), line) for line in words]
            last[1:1] = [BLANK] * roomy
        go_on = [clickable(ink(("Enter", "key"), " takes up the pen"), "enter")]
        if roomy:
            title = [ink(("Welcome back", "title")), flourish(width)]
            lines = centred(stacked((title, notices, last, facts, go_on, where), 2), width)
            return Painted(padded(self._window.cut(lines, width, height), height, middle=True))
        lines = stacked((notices, last, facts + where))
        if len(lines) + 4 <= height:
            lines = [BLANK, *lines, BLANK, *go_on]
        return Painted([rule("Welcome back", width), *self._window.cut(lines, width, height - 1)])

    def keys(self) -> list[Key]:
        host, game = self.host, self._game
        return [
            Key("enter space", "Play on", host.go_on),
            Key("r", "Story so far", lambda: host.open(journal.RecapView(host, game.session))),
            Key("j", "Journal", lambda: host.open(journal.JournalView(host, game.session))),
            Key("l", "Later", lambda: free_writing.open_waiting(game)),
            Key("w", "Write", lambda: host.open(free_writing.free_entry(game))),
        ]

    def press(self, key: str) -> bool:
        return self._window.press(key, arrows=True)


class WholeTable(TextView):
    def __init__(self, host: PanelHost, game: GameController) -> None:
        super().__init__(host)
        self._view = game.session.table

    def lines(self, width: int) -> Lines:
        return table.whole(self._view, width)

    def keys(self) -> list[Key]:
        return [*super().keys(), Key("t ctrl+t enter", "", self.host.back)]
