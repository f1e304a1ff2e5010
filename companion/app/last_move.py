"""Tell what the last move brought about, from the log, for a front end that has no memory."""

from collections import Counter
from dataclasses import dataclass

from companion.app.game_reader import GameReader
from companion.rules.protocol import Event


@dataclass(frozen=True)
class LastMove:
    events: tuple[Event, ...]
    answered: Counter[str]  # how often each decision has been answered in this game

    def event(self, *types: str) -> Event | None:
        """The last event of any of these types."""
        return next((event for event in reversed(self.events) if event.type in types), None)


def last_move(game: GameReader) -> LastMove:
    with game.lock:
        events = tuple(Event(e["type"], e.get("text", ""), e) for e in game.journal.head.events)
        events = tuple(game.own_words.events(events))
        answered = Counter(line.answer.get("decision", "") for line in game.journal.lineage())
    return LastMove(events, answered)
