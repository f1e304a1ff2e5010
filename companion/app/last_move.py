"""Tell what the last move brought about, from the log, for a front end that has no memory."""

from collections import Counter
from dataclasses import dataclass

from companion.app.game_reader import GameReader
from companion.rules.protocol import Event

_FOLLOWING = ("quest.spell", "quest.add", "slot.choose")  # `shortcuts` adds them to a move


@dataclass(frozen=True)
class LastMove:
    events: tuple[Event, ...]
    answered: Counter[str]  # how often each decision has been answered in this game

    def event(self, *types: str) -> Event | None:
        """The last event of any of these types."""
        return next((event for event in reversed(self.events) if event.type in types), None)


def last_move(game: GameReader) -> LastMove:
    with game.lock:
        head, moves = game.journal.head, game.journal.lineage()
        logged = [*head.events]
        if head.answer.get("decision") in _FOLLOWING:
            logged[:0] = moves[-2].events
        events = tuple(Event(e["type"], e.get("text", ""), e) for e in logged)
        events = tuple(game.own_words.events(events))
        answered = Counter(line.answer.get("decision", "") for line in moves)
    return LastMove(events, answered)
