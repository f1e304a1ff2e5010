"""Find in a game's log what bears on its names: amendments, words of power, and known strangers."""

from dataclasses import dataclass, replace
from itertools import islice

from companion.app.saves.states import load_state
from companion.journal.journal import Journal
from companion.journal.logs.log_lines import MoveLine
from companion.rules.grimoire.cast.wizard_sheet import amendable
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.state import State

FOR_EVER = 2**62


@dataclass(frozen=True)
class Amendment:
    """The player's correction of a typed fact, such as a name or the goal."""

    before: str
    after: str
    # It applies to entries whose place in the log is before this: those already written, and the
    # one that was being asked for. Later entries are written with the new text.
    until: int = FOR_EVER


class History:
    """Facts gathered from all of a log's moves. Each call reads only the moves that are new."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._read = (-1, 0)  # the log's generation, and how many of its moves
        self._amendments: dict[str, Amendment] = {}  # by their moves
        self._strangers: dict[str, Entity] = {}
        self._runs: dict[tuple[str, ...], str] = {}

    def amendments(self) -> list[Amendment]:
        """The amendments that have not been undone, oldest first."""
        self._catch_up()
        log, head = self._journal.log, self._journal.head
        in_force = log.moves_in_force(head) if self._amendments else {}
        return [each for move, each in self._amendments.items() if move in in_force]

    def lore_in_the_cast(self) -> list[Entity]:
        """Each piece of lore that has filled a slot, as it was then, even by an undone move."""
        self._catch_up()
        return list(self._strangers.values())

    def words_of_power(self) -> dict[tuple[str, ...], str]:
        """Every run of words of power that was ever taken, with the title of its book."""
        self._catch_up()
        return self._runs

    def _catch_up(self) -> None:
        log = self._journal.log
        start = self._read[1] if self._read[0] == log.generation else 0
        if self._read == (log.generation, len(log.moves)):
            return
        if not start:
            self._amendments = {}
        for move in sorted(islice(log.moves.values(), start, None), key=lambda move: move.n):
            self._read_move(move)
        self._read = (log.generation, len(log.moves))

    def _read_move(self, move: MoveLine) -> None:
        decision = move.answer.get("decision")
        if decision and move.entries:  # the last entry that earlier amendments can apply to
            for made, each in self._amendments.items():
                self._amendments[made] = replace(each, until=min(each.until, move.n + 1))
        if decision == "words":
            taken = (event for event in move.events if event.get("type") == "words")
            self._runs.update((tuple(event["words"]), event["book"]) for event in taken)
        elif decision in ("slot.who", "slot.name"):
            if known := _stranger(move):
                self._strangers[move.id] = known
        elif (key := move.answer.get("amend")) and (before := self._journal.log.before(move)):
            was, now = _detail(before, key), _detail(move, key)
            if was and now and not key.lower().endswith("pronouns"):
                self._amendments[move.id] = Amendment(was, now)


def _stranger(move: MoveLine) -> Entity | None:
    """Whom a stranger has turned out to be, if it is someone known."""
    state = load_state(move.state)
    assert isinstance(state, State)
    person = state.agenda[0].person
    return state.entities.get(person.id) if person else None


def _detail(move: MoveLine, key: str) -> str:
    """The text of the amendable detail with this key in the state after a move, or nothing."""
    state = load_state(move.state)
    details = amendable(state) if isinstance(state, State) else []
    return next((each.text for each in details if each.key.lower() == key.lower()), "")
