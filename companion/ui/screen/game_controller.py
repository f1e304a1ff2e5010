"""Send the player's moves to the session, and put up the panels for what follows."""

from collections.abc import Callable, Sequence

from companion.app.play import shortcuts
from companion.app.session import Session
from companion.app.story import noticing
from companion.base.prose import public
from companion.base.prose.word_count import count_words
from companion.rules.engine.protocol import Event
from companion.rules.grimoire.view import View
from companion.ui import phrases
from companion.ui.picture_path import send_typed
from companion.ui.screen.dialogs import Confirm
from companion.ui.screen.panel import Panel, PanelHost

_STORY_ENTRIES = 8  # entries kept in sight above the page


class GameController:
    """Makes the moves of one game, and keeps its latest snapshot in `now`.

    `panels_for` gives the stack of panels that shows the game as it stands, with the decision at
    the bottom.
    """

    def __init__(
        self,
        host: PanelHost,
        session: Session,
        panels_for: Callable[["GameController"], list[Panel]],
    ) -> None:
        self.host, self.session, self._panels_for = host, session, panels_for
        self.now = session.snapshot()
        self.events: Sequence[Event] = ()  # of the last move
        self.story: list[tuple[str, str]] = []  # the latest headings, each with its prose
        self.read_story()

    @property
    def table(self) -> View | None:
        """The main game's view, or None for a brunch or a duel that is played by itself."""
        return self.now.view if isinstance(self.now.view, View) else None

    def read_story(self) -> None:
        """Read the latest entries again, for showing above the decision."""
        self.story = [
            (each.heading, each.text) for each in self.session.latest_writing(_STORY_ENTRIES)
        ]

    def show(self) -> None:
        """Replace the panels with those for the game as it now stands."""
        self.host.dismiss_muse()
        self.host.key_guard.arm()
        self.host.panels = self._panels_for(self)

    def answer(self, text: str) -> None:
        """Answer the pending decision, and any after it that need not be asked."""
        decision = self.now.decision
        assert decision is not None

        def move() -> list[Event]:
            events = send_typed(self.session, text)
            events += shortcuts.go_on(self.session)
            if not decision.prose or (decision.optional and not text):
                return events
            if prose := public(text).strip():
                self.story = [*self.story[1 - _STORY_ENTRIES :], (decision.title, prose)]
            done = f"Written: {phrases.counted(count_words(text), 'word')}."
            return [Event("written", done if text else "Left for later."), *events]

        self.move(move)
        self.host.key_guard.arm(after_writing=decision.kind != "pick")

    def move(self, make: Callable[[], Sequence[Event]], *, aside: bool = False) -> None:
        """Make a move. One made `aside` leaves open whatever lies over the decision."""
        self.host.keep()
        head, over = self.session.head, self.host.panels[1:]
        events: Sequence[Event] = ()
        try:
            events = make()
        finally:  # even a refused move may have shown that the game was played on elsewhere
            if self.session.head != head:
                self.events, self.now = [*events, *self._offers()], self.session.snapshot()
                self.show()
                self.host.panels += over if aside else []

    def _offers(self) -> list[Event]:
        """An event that tells of what the game has noticed in the writing, if anything."""
        asked = " ".join(map(phrases.offer, noticing.offers(self.session)))
        return [Event("noticed", f"{asked} Open the lore to say yes.")] if asked else []

    def undo(self) -> None:
        """Take back the last answer, asking first if the session warns against it."""

        def take_back() -> None:
            self.move(lambda: shortcuts.undo(self.session))
            self.read_story()

        if warning := self.session.undo_warning():
            question = "Take back the last answer?"
            self.host.open(Confirm(self.host, question, warning, "Yes, take it back", take_back))
        else:
            take_back()

    def take_keyboard(self) -> None:
        """Show the next player their secrets, now that they have the shared keyboard."""
        self.session.take_keyboard()
        self.now = self.session.snapshot()
        self.show()
