"""Spare a person the questions that answer themselves. Each is still a move.

Plain play and JSON ask them all, since a script's answers are counted.
"""

from companion.app.session import Session
from companion.app.writing.drawing_drafts import DrawingDraft, glyph_place
from companion.journal.logs.log_lines import MoveLine
from companion.rules.engine.protocol import Decision, Event
from companion.rules.games import AnyState
from companion.rules.grimoire.spells.own_drawing import ROOM_FOR_IT
from companion.rules.grimoire.state import State
from companion.rules.grimoire.table.bookkeeping import obvious_answer


def go_on(session: Session, *, card: str = "") -> list[Event]:
    """Answer the pending decision if it has only one option.

    For a Quest's card, `card` says to `discard` it, or to `add` it if it fits.
    """
    with session.lock:
        decision = session.decision
        if decision and is_foregone(decision):
            return session.answer(decision.options[0].id)
        if decision and decision.id == "quest.add":
            is_settled = card == "discard" or (card and is_of_a_card_that_fits(decision))
            return session.answer(card) if is_settled else []
        return []


def is_of_a_card_that_fits(decision: Decision | None) -> bool:
    """Whether it asks what becomes of a Quest's card, and adding that would not break the spell."""
    return decision is not None and decision.id == "quest.add" and not decision.options[0].warning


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


def take_the_obvious(session: Session) -> None:
    """In a located game, give each answer that nobody would think about. Undo can change it."""
    with session.lock:
        while (decision := session.decision) and (answer := obvious(session.state, decision)):
            session.answer(answer)


def obvious(state: AnyState, decision: Decision) -> str:
    """The answer that is given without asking, if any. A classic game asks more."""
    is_located = isinstance(state, State) and state.story
    return obvious_answer(decision) if is_located or is_foregone(decision) else ""


def is_foregone(decision: Decision) -> bool:
    """Whether a decision is a choice of spell or slot with one option, and that a safe one."""
    return decision.id in ("quest.spell", "slot.choose") and bool(obvious_answer(decision))
