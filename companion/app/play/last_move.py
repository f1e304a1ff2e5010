"""Tell what the last move brought about, from the log, for a front end that has no memory."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.app.play.shortcuts import is_foregone
from companion.app.reading.game_reader import GameReader
from companion.app.saves.states import load_state
from companion.journal.logs.log_lines import MoveLine
from companion.rules import games
from companion.rules.engine.protocol import Event


@dataclass(frozen=True)
class LastMove:
    events: tuple[Event, ...]

    def event(self, *types: str) -> Event | None:
        """The last event of any of these types."""
        return next((event for event in reversed(self.events) if event.type in types), None)


def last_move(game: GameReader) -> LastMove:
    with game.lock:
        head, moves = game.journal.head, game.journal.lineage()
        logged = [*head.events]
        if _may_be_automatic(head.answer.get("decision", ""), moves):
            logged[:0] = moves[-2].events
        events = tuple(Event(e["type"], e.get("text", ""), e) for e in logged)
        events = tuple(game.as_shown(events))
    return LastMove(events)


def _may_be_automatic(decision: str, moves: Sequence[MoveLine]) -> bool:
    """Whether `shortcuts` may have made the last move at once, so that the one before is unseen."""
    if decision == "slot.choose":
        asked = games.pending(load_state(moves[-2].state))
        return asked is not None and is_foregone(asked)
    return decision in ("quest.spell", "quest.add")
