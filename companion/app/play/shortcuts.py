"""Spare a person the questions that answer themselves. Each is still a move.

Plain play and JSON ask them all, since a script's answers are counted.
"""

from companion.app.session import Session
from companion.rules.engine.protocol import Decision, Event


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
    """Take back a move, and not stop at a question that was never put."""
    with session.lock:
        events = session.undo()
        if session.decision and is_foregone(session.decision) and not session.undo_warning():
            events = session.undo()
        return events


def is_foregone(decision: Decision) -> bool:
    """Whether a decision is a choice of spell or slot with one option, and that a safe one."""
    only = decision.id in ("quest.spell", "slot.choose") and len(decision.options) == 1
    return only and not decision.options[0].warning
