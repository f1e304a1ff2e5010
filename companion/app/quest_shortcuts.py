"""Spare a person the questions of a Quest that answer themselves. Each is still a move."""

from companion.app.session import Session
from companion.rules.protocol import Decision


def go_on(session: Session, *, add: bool) -> None:
    """Set out for the only spell there is; and, with `add`, add the card taken if it fits."""
    with session.lock:
        decision = session.decision
        if decision and (_is_foregone(decision) or (add and _fits(decision))):
            session.answer(decision.options[0].id)


def undo(session: Session) -> None:
    """Take back a move, and not stop at a question that was never put."""
    with session.lock:
        session.undo()
        if session.decision and _is_foregone(session.decision) and not session.undo_warning():
            session.undo()


def _is_foregone(decision: Decision) -> bool:
    only = decision.id == "quest.spell" and len(decision.options) == 1
    return only and not decision.options[0].warning


def _fits(decision: Decision) -> bool:
    return decision.id == "quest.add" and not decision.options[0].warning
