"""Work through one answer to a duel, and build the scene that it adds to the journal."""

from collections.abc import Callable

from companion.rules.duel.state import Beat, Duellist, DuelState
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.protocol import EntryHead
from companion.rules.interlude.move import InterludeMove
from companion.rules.interlude.seats import is_you, people
from companion.rules.interlude.second_person import to_you

ORDINALS = ("first", "second", "third", "fourth", "fifth")


def title(state: DuelState) -> str:
    first, second = state.seats
    if people(state.seats) == [0]:
        return f"A duel with {second.name}"
    return f"A duel between {first.name} and {second.name}"


def nth_injury(seat: Duellist) -> str:
    return f"{seat.name}'s {ORDINALS[seat.injuries - 1]} injury"


class DuelMove(InterludeMove[DuelState]):
    def then(self, *beats: Beat) -> None:
        self.set(agenda=beats + self.state.agenda)

    def narrate(self, topic: str, **names: str | Duellist) -> str:
        """As `say`, but the only person at the keyboard is `you`."""
        line = self.next_line(topic)
        return line and self.narrated(line, **names)

    def narrated(self, line: str, **names: str | Duellist) -> str:
        table = self.state.seats
        for role, named in names.items():
            if any(named == seat and is_you(table, at) for at, seat in enumerate(table)):
                line = to_you(line, role)
        return self.fill(line, **names)

    def write(self, heading: str, question: str = "", key: str = "") -> None:
        """Enter the scene so far. With a question, it leads up to what the player has written.

        A `key` lets those words be quoted later.
        """
        state = self.state
        heading = title(state) if state.entered is None else heading
        if question:
            about = {"words": key} if key else {}
            prompt = "\n\n".join((*state.scene, question))
            self.enter(EntryHead("duel", heading, prompt=prompt, optional=True, about=about))
        else:
            self.enter(EntryHead("duel", heading, notes=state.scene))
        self.set(scene=(), entered=len(state.exchanges))


Beats = dict[str, DecisionStep[DuelState, DuelMove, int] | Callable[[DuelMove, int], None]]
