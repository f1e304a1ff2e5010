"""Ask on one screen some decisions that follow each other. Each answer is still a move."""

from collections.abc import Mapping

from companion.app.play import shortcuts
from companion.app.reading.shown_decision import show
from companion.app.session import Session
from companion.rules import games
from companion.rules.engine.protocol import Decision, Option, Refusal
from companion.rules.grimoire.state import State
from companion.rules.grimoire.table.bookkeeping import ASKED_TOGETHER


def following(session: Session) -> dict[str, Decision]:
    """In a located game, the decisions that belong on the screen of the pending one."""
    state, decision, found = session.state, session.decision, dict[str, Decision]()
    if not (isinstance(state, State) and state.story and decision):
        return found
    wanted = ASKED_TOGETHER.get(decision.id, ())
    while wanted and decision.id != wanted[-1]:
        try:
            after = games.apply(state, decision.default or "", session.pack)[0]
        except Refusal:  # the suggested name is taken, so the rest are asked one by one
            return {}
        if (pending := games.pending(after)) is None or pending.id not in wanted:
            break
        assert isinstance(after, State)
        state, decision = after, show(pending, after, session).decision
        found[decision.id] = decision
    return found


def undo(session: Session) -> None:
    """Take back a move; or, if it came from a shared screen, all the moves of that screen."""
    earlier = _moves_of_last_screen(session) - 1
    shortcuts.undo(session)
    for _ in range(earlier):
        if not session.undo_warning():
            session.undo()
    # The screen on which a Quest's card is chosen settles that too.
    if shortcuts.is_of_a_card_that_fits(session.decision) and not session.undo_warning():
        session.undo()


def _moves_of_last_screen(session: Session) -> int:
    if not (isinstance(session.state, State) and session.state.story):
        return 1
    longest = 1 + max(map(len, ASKED_TOGETHER.values()))
    ids = [move.answer.get("decision", "") for move in session.journal.lineage()[-longest:]]
    for at, first in enumerate(ids):
        if set(ids[at + 1 :]) <= set(ASKED_TOGETHER.get(first, ())):
            return len(ids) - at
    return 1


def undone_answers(session: Session) -> dict[str, str]:
    """Just after an undo, what had been answered from here on, by the decision's id."""
    log, move = session.journal.log, session.journal.head
    if not move.answer.get("undo"):
        return {}
    in_force = set(log.moves_in_force(move))
    while move.answer.get("undo") and move.parent in log.moves:
        move = log.moves[move.parent]
    undone = [each for each in log.lineage(move) if each.id not in in_force]
    prose = {entry.id: entry.prose.strip() for entry in session.journal.entries()}
    return {
        each.answer["decision"]: each.answer.get("answer")
        or "".join(prose.get(record.id, "") for record in each.entries)
        for each in reversed(undone)
        if "decision" in each.answer
    }


def warned_of(session: Session, answer: str, answers: Mapping[str, str]) -> Option | None:
    """The first option with a warning, among an answer and those that came with it."""
    if (decision := session.decision) is None:
        return None
    given = [(decision, answer)]
    if decision.options and answer == decision.default:  # no other is known to lead to the rest
        given += [(each, answers.get(id, "")) for id, each in following(session).items()]
    chosen = (option for each, id in given for option in each.options if option.id == id)
    return next((option for option in chosen if option.enabled and option.warning), None)


def answer_following(session: Session, first: str, answers: Mapping[str, str]) -> None:
    """After the decision `first`, give the answers that came with it. An empty one is asked again.

    Only what is optional can be left empty.
    """
    while (decision := session.decision) and decision.id in ASKED_TOGETHER.get(first, ()):
        answer = answers.get(decision.id)
        if answer is None or not (answer.strip() or decision.optional):
            return
        session.answer(answer)
