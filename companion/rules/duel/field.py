"""One answer to a duel being worked through, and the scene that it adds to the journal."""

from collections.abc import Callable
from dataclasses import dataclass

from companion.rules.duel.state import Beat, DuelState
from companion.rules.protocol import Decision, Entry
from companion.rules.seats import people
from companion.rules.telling import Telling

ORDINALS = ("first", "second", "third", "fourth", "fifth")


def title(state: DuelState) -> str:
    first, second = state.seats
    if people(state.seats) == [0]:
        return f"A duel with {second.name}"
    return f"A duel between {first.name} and {second.name}"


class Field(Telling[DuelState]):
    def then(self, *beats: Beat) -> None:
        self.set(agenda=beats + self.state.agenda)

    def narrate(self, event: str, text: str, /, *, fresh: bool = False, **data: object) -> None:
        """Tell of something, and keep it for the scene: in a `fresh` paragraph, or in the last."""
        self.tell(event, text, **data)
        self.keep(text, fresh=fresh)

    def keep(self, text: str, *, fresh: bool = False) -> None:
        scene = self.state.scene
        joined = (*scene, text) if fresh or not scene else (*scene[:-1], f"{scene[-1]} {text}")
        self.set(scene=joined)

    def write(self, heading: str, question: str = "") -> None:
        """Enter the scene so far. With a question, it leads up to what the player has written."""
        state = self.state
        heading = heading if state.entered else title(state)
        if question:
            prompt = "\n\n".join((*state.scene, question))
            self.enter(Entry("duel", heading, prompt=prompt, optional=True))
        else:
            self.enter(Entry("duel", heading, notes=state.scene))
        self.set(scene=(), entered=True)


@dataclass(frozen=True)
class Question:
    """A beat that waits for a seat: how it is put, and what its answer does."""

    put: Callable[[DuelState, int], Decision]
    take: Callable[[Field, int, str], None]


Beats = dict[str, Question | Callable[[Field, int], None]]
