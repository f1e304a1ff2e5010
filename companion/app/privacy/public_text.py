"""Give all that quotes, exports or sends a game's text its public part, as the pages now stand."""

from collections.abc import Callable
from operator import is_not
from typing import TYPE_CHECKING

from companion.app.privacy.history import History
from companion.app.privacy.public_prose import PublicProse
from companion.journal.journal import Journal
from companion.rules.games import AnyState

if TYPE_CHECKING:
    from companion.app.privacy.public_game import PublicGame


class PublicText:
    """Gives one game's `PublicGame`, and keeps what is slow to work out between calls.

    Hold the game's lock while calling it.
    """

    def __init__(
        self,
        journal: Journal,
        state: Callable[[], AnyState],
        ancestor: Callable[[], "PublicText | None"],
    ) -> None:
        self._journal, self._state, self._ancestor = journal, state, ancestor
        self._prose, self.history = PublicProse(), History(journal)
        self._seen: tuple[object, ...] = (None, None, None)
        self._now: PublicGame | None = None

    def now(self) -> "PublicGame":
        """What is public now.

        It is the same object until a page, the state or an ancestor's changes.
        """
        ancestor = self._ancestor()
        earlier = ancestor.now() if ancestor else None
        reading, state = self._journal.reading(), self._state()
        if self._now and not any(map(is_not, (reading, earlier, state), self._seen)):
            return self._now
        from companion.app.privacy.public_game import PublicGame

        if any(map(is_not, (reading, earlier), self._seen)):
            self._prose.update(reading.entries, earlier.prose if earlier else None)
        self._now = PublicGame(
            self._journal, reading.entries, state, self._prose, self.history, earlier, self._now
        )
        self._seen = (reading, earlier, state)
        return self._now
