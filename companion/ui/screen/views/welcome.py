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
    padded,
    rule,
    stacked,
    styled,
    suited,
    wrap,
)
from companion.ui.screen.panel import Key, Painted, Panel, PanelHost, ScrollWindow
from companion.ui.screen.views import free_writing, journal


class WelcomeView(Panel):
    """Reminds a returning player what they last wrote, and what they left unfinished."""

    table = "all"

    def __init__(self, host: PanelHost, game: GameController, notices: Sequence[str]) -> None:
        super().__init__(host)
        self._game, self._notices, self._window = game, notices, ScrollWindow()
        welcome = game.session.welcome()
        self._last, self._unfinished = welcome.last, list[str]()
        if welcome.stopped_at:
            draft = ", with a draft" if welcome.has_draft else ""
            self._unfinished.append(f"You stopped at {welcome.stopped_at}{draft}.")
        if welcome.waiting:
            self._unfinished.append(
                f"You left {phrases.counted(welcome.waiting, 'prompt')} for later."
            )
        if welcome.has_free_draft:
            self._unfinished.append("A free entry is half written.")

    def paint(self, width: int, height: int) -> Painted:
        session, roomy = self._game.session, height >= 28
        goal = styled(("Your goal: ", "soft"), session.table.wizard.goal)
        facts = at_most(wrap(goal, width), 2, width)
        facts += wrap(suited(" ".join(self._unfinished), "gold"), width) if self._unfinished else []
        where = wrap(styled(f"Your journal is in {session.journals}", style="soft"), width)
        notices = [
            line for text in self._notices for line in wrap(styled(text, style="warning"), width)
        ]
        last: Lines = []
        if self._last:
            inset = width - (12 if roomy else 2)
            rows = max(3, min(20, height - len(facts + where + notices) - 4))
            words = wrap(styled(self._last.text[-3000:], style="prompt"), inset)
            words = words if len(words) <= rows else [styled(("…", "soft")), *words[1 - rows :]]
            last = [styled((f"You last wrote, on {phrases.day(self._last.night)}:", "soft"))]
            last += words if roomy else [styled(("│ ", "gold"), line) for line in words]
            if roomy:
                last.insert(1, BLANK)
        go_on = [clickable(styled(("Enter", "key"), " takes up the pen"), "enter")]
        if roomy:
            title = [styled(("Welcome back", "title")), flourish(width)]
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
