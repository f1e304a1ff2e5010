"""Find in the log what a brunch showed before the last move, for a front end that has no memory."""

from companion.app.reading.game_reader import GameReader
from companion.app.saves.states import load_state
from companion.rules.bluff import game as bluff
from companion.rules.bluff.view import BluffView
from companion.rules.engine.protocol import Event
from companion.rules.games import interlude_of


def table_before(game: GameReader) -> BluffView | None:
    """The table before the last move. A game keeps none once its brunch has ended."""
    with game.lock:
        before = game.journal.log.before(game.journal.head)
        brunch = interlude_of(load_state(before.state)) if before else None
    return bluff.view(brunch) if brunch and brunch.kind == "bluff" else None


def events_before_odds(game: GameReader) -> tuple[Event, ...]:
    """The events of the last move that did more than ask for the odds."""
    with game.lock:
        for move in reversed(game.journal.lineage()):
            if any(event["type"] != "bluff.odds" for event in move.events):
                events = tuple(Event(e["type"], e.get("text", ""), e) for e in move.events)
                return tuple(game.as_shown(events))
    return ()
