"""A game on the desk: each move goes to the sitting, and the next decision is given its panel."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from companion.base.prose import public
from companion.journal.check import reminders
from companion.rules import games
from companion.rules.protocol import Event
from companion.rules.view import View
from companion.sitting.quoting import told
from companion.sitting.sitting import Sitting
from companion.ui import wording
from companion.ui.screen import warming
from companion.ui.screen.decisions.ceremony import Sealed
from companion.ui.screen.decisions.dress import Curtain, panel_for
from companion.ui.screen.decisions.pub import Reckoning
from companion.ui.screen.decisions.writing import count_words
from companion.ui.screen.dialogs import Confirm
from companion.ui.screen.rooms.ending import Ending
from companion.ui.screen.rooms.welcome import Welcome

if TYPE_CHECKING:
    from companion.ui.screen.desk import Desk

_STORY = 8  # entries kept in sight above the page


class Play:
    def __init__(self, desk: "Desk", sitting: Sitting) -> None:
        self.desk, self.sitting = desk, sitting
        self.view = sitting.view
        self.events: Sequence[Event] = ()  # of the last move
        self.story: list[tuple[str, str]] = []  # the latest headings, each with its prose
        self.set_aside: dict[str, str] = {}  # writing that is no move, by the entry it is for
        self._alone = ""  # who has the shared keyboard to themselves

    @property
    def table(self) -> View | None:
        return self.view if isinstance(self.view, View) else None

    def begin(self) -> None:
        self.read_story()
        self._show()
        sitting = self.sitting
        notices = list(dict.fromkeys((*sitting.notices(), *reminders(sitting.journal))))
        if self.table and sitting.decision and (self.story or sitting.journal.lineage()[1:]):
            self.desk.open(Welcome(self.desk, self, notices))
        elif notices:
            self.desk.warn(" ".join(notices))
        warming.warm(self.desk, warming.for_game(sitting))

    def read_story(self) -> None:
        written = [entry for entry in told(self.sitting.entries()) if not entry.loose]
        self.story = [(entry.heading, public(entry.prose).strip()) for entry in written[-_STORY:]]

    def answer(self, text: str) -> None:
        decision = self.sitting.decision
        assert decision is not None

        def move() -> list[Event]:
            events = self.sitting.answer(text)
            if not decision.prose or (decision.optional and not text):
                return events
            if prose := public(text).strip():
                self.story = [*self.story[1 - _STORY :], (decision.title, prose)]
            done = f"Written: {wording.counted(count_words(text), 'word')}."
            return [Event("written", done if text else "Left for later."), *events]

        self.move(move)
        self.desk.haste.beware(after_writing=decision.kind != "pick")
        self._pause()

    def _pause(self) -> None:
        """Two things deserve a moment before the next decision: a spell made, and dice shown."""
        events, types = self.events, [event.type for event in self.events]
        if "spell.completed" in types and self.table:
            self.desk.open(Sealed(self.desk, self.table.finished[-1], events))
        elif "bluff.scored" in types:
            cut = len(types) - types[::-1].index("bluff.scored")
            self.events = events[cut:]
            self._show()
            self.desk.open(Reckoning(self.desk, events[:cut]))

    def move(self, make: Callable[[], Sequence[Event]], *, aside: bool = False) -> None:
        """Make a move. One made `aside` leaves open whatever lies over the decision."""
        self.desk.keep()
        head, over = self.sitting.head, self.desk.panels[1:]
        events: Sequence[Event] = ()
        try:
            events = make()
        finally:  # even a refused move may have shown that the game was played on elsewhere
            if self.sitting.head != head:
                self.events = events
                self._show()
                self.desk.panels += over if aside else []

    def undo(self) -> None:
        def take_back() -> None:
            self.move(self.sitting.undo)
            self.read_story()

        if warning := self.sitting.undo_warning():
            question = "Take back the last answer?"
            self.desk.open(Confirm(self.desk, question, warning, "Yes, take it back", take_back))
        else:
            take_back()

    def _show(self) -> None:
        desk, decision = self.desk, self.sitting.decision
        alone = decision.alone if decision else ""
        desk.dismiss_muse()
        desk.haste.beware()
        if alone and alone != self._alone:
            self.view, self._alone = self.sitting.view, ""
            desk.lay(Curtain(desk, alone, self.events, lambda: self._lift_curtain(alone)))
            return
        self.view, self._alone = games.view(self.sitting.state, alone), alone
        desk.lay(panel_for(self, decision) if decision else Ending(desk, self))

    def _lift_curtain(self, alone: str) -> None:
        self._alone = alone
        self._show()
