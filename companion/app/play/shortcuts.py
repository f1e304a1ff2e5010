"""Spare a person the questions that answer themselves. Each is still a move.

Plain play and JSON ask them all, since a script's answers are counted.
"""

from companion.app.session import Session
from companion.app.writing.drawing_drafts import DrawingDraft, glyph_place
from companion.journal.logs.log_lines import MoveLine
from companion.rules.engine.protocol import Decision, Event
from companion.rules.grimoire.spells.own_drawing import ROOM_FOR_IT


def go_on(session: Session, *, card: str = "") -> list[Event]:
    """Answer the pending decision if it has only one option.

    For a Quest's card, `card` says to `discard` it, or to `add` it if it fits.
    """
    with session.lock:
        decision = session.decision
        if decision and is_foregone(decision):
            return session.answer(decision.options[0].id)
        if decision and decision.id == "quest.add":
            fits = not decision.options[0].warning
            return session.answer(card) if card == "discard" or (card and fits) else []
        return []


def undo(session: Session) -> list[Event]:
    """Take back a move, and not stop at a question that was never put.

    A drawing that answered for the player is taken back with those answers, and is a draft again.
    """
    with session.lock:
        settled = _settled_by_drawing(session.journal.lineage())
        events = session.undo()
        if settled:
            for _ in settled[1:]:
                events = session.undo()
            drawn = next(event for event in settled[0].events if event["type"] == "glyph.drawn")
            DrawingDraft(session, glyph_place(drawn["number"])).give_back(drawn["drawing"])
        elif session.decision and is_foregone(session.decision) and not session.undo_warning():
            events = session.undo()
        return events


def _settled_by_drawing(moves: list[MoveLine]) -> list[MoveLine]:
    """The last moves, if they are a drawing and the answers that were given for it at once."""
    at = len(moves) - 1
    while at and _leaves_room(moves[at]):
        at -= 1
    return moves[at:] if moves[at].answer.get("drawing") and moves[at + 1 :] else []


def _leaves_room(move: MoveLine) -> bool:
    decision = move.answer.get("decision", "")
    return decision in ROOM_FOR_IT and move.answer.get("answer") == ROOM_FOR_IT[decision]


def is_foregone(decision: Decision) -> bool:
    """Whether a decision is a choice of spell or slot with one option, and that a safe one."""
    only = decision.id in ("quest.spell", "slot.choose") and len(decision.options) == 1
    return only and not decision.options[0].warning
