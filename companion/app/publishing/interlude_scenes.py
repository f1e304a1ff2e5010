"""Tell the entries of a brunch or a duel from the answer to the prompt that follows it."""

from collections.abc import Sequence

from companion.app.reading.game_reader import GameReader
from companion.app.saves.states import load_state
from companion.journal.entries.entry import Entry
from companion.press.book.scenes import INTERLUDES, parted
from companion.rules.grimoire.state import State


def kind_of(entry: Entry, session: GameReader) -> str:
    """An entry's kind, but `aftermath` for the one that follows an interlude."""
    kind: str = entry.about.get("kind", "")
    return "aftermath" if kind in INTERLUDES and _follows_an_interlude(entry, session) else kind


def scene_and_question(entry: Entry, session: GameReader) -> tuple[Sequence[str], str]:
    """What the game tells of an interlude in an entry, if anything, and what it asks."""
    return parted(kind_of(entry, session), entry.prompt, entry.notes)


def _follows_an_interlude(entry: Entry, session: GameReader) -> bool:
    """Whether it answers the prompt that the turn asks afterwards, which has the same kind."""
    if "prompt" in entry.about:
        return True
    log = session.journal.log
    move = log.moves.get(log.made_by.get(entry.id, ""))
    before = log.before(move) if move else None
    state = load_state(before.state, session.id) if before else None
    asking = state.asking if isinstance(state, State) else None
    return asking is not None and asking.table == entry.about.get("kind")
