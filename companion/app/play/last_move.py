"""Tell what the last move brought about, from the log, for a front end that has no memory."""

from dataclasses import dataclass

from companion.app.play.shortcuts import obvious
from companion.app.reading.game_reader import GameReader
from companion.app.saves.states import load_state
from companion.journal.logs.log_lines import MoveLine
from companion.rules import games
from companion.rules.engine.protocol import Event


@dataclass(frozen=True)
class LastMove:
    events: tuple[Event, ...]
    action: str = ""  # the one that the move chose, if it began a turn

    def event(self, *types: str) -> Event | None:
        """The last event of any of these types."""
        return next((event for event in reversed(self.events) if event.type in types), None)


def last_move(game: GameReader) -> LastMove:
    with game.lock:
        head, moves = game.journal.head, game.journal.lineage()
        logged = [*head.events]
        at = len(moves) - 1
        while at and moves[-1] is head and _may_be_automatic(moves[at], moves[at - 1]):
            at -= 1
            logged[:0] = moves[at].events
        events = tuple(Event(e["type"], e.get("text", ""), e) for e in logged)
        events = tuple(game.as_shown(events))
        is_action = head.answer.get("decision") == "action"
    return LastMove(events, head.answer["answer"] if is_action else "")


def last_move_of_play(game: GameReader) -> str:
    """The id of the last move that was no edit of the lore."""
    move = game.journal.head
    while "lore" in move.answer and move.parent in game.journal.log.moves:
        move = game.journal.log.moves[move.parent]
    return move.id


def _may_be_automatic(move: MoveLine, before: MoveLine) -> bool:
    """Whether `shortcuts` may have made a move at once, so that the one before it is unseen."""
    decision = move.answer.get("decision", "")
    if decision in ("slot.choose", "research.place", "quest.source"):
        state = load_state(before.state)
        asked = games.pending(state)
        return asked is not None and obvious(state, asked) == move.answer.get("answer")
    return decision in ("quest.spell", "quest.add")
