"""Changing the lines of a sheet: a new wizard's, or those of a game under way."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from companion.rules.character import Detail
from companion.rules.protocol import Event
from companion.sitting import amending
from companion.ui.screen.chooser import Choice
from companion.ui.screen.dialogs import AskLine, Listing
from companion.ui.screen.rooms.asides import Aside

if TYPE_CHECKING:
    from companion.ui.screen.desk import Desk
    from companion.ui.screen.play import Play

_ABOUT = {
    "value": "A word of your own, or a d66 roll such as 21.",
    "pronouns": "Any: she/her, they/them, ve/ver.",
    "goal": "Something that magic could achieve: to topple, to find, to undo…",
}


class Details(Listing):
    verb = "Change"

    def details(self) -> Sequence[Detail]:
        raise NotImplementedError

    def change(self, detail: Detail, text: str) -> object:
        raise NotImplementedError

    def choices(self) -> Sequence[Choice]:
        return [Choice(d.label, d.text, partial(self.ask, d)) for d in self.details()]

    def ask(self, detail: Detail) -> None:
        about, take = _ABOUT.get(detail.key.rpartition(".")[2], ""), partial(self.change, detail)
        self.desk.open(AskLine(self.desk, detail.label, about, detail.text, take))


class Amend(Details):
    title = "Amend"
    about = "Entries that are already written stay as they are."

    def __init__(self, desk: "Desk", play: "Play") -> None:
        super().__init__(desk)
        self._play = play

    def details(self) -> Sequence[Detail]:
        return amending.details(self._play.sitting)

    def ask(self, detail: Detail) -> None:
        if not detail.key.endswith(".effect"):
            super().ask(detail)
            return
        save = partial(amending.amend, self._play.sitting, detail)
        prompt = "What does the spell do?"
        self.desk.open(Aside(self._play, detail.key, detail.label, prompt, save, detail.text))

    def change(self, detail: Detail, text: str) -> None:
        def amend() -> list[Event]:
            said = amending.amend(self._play.sitting, detail, text)
            self.desk.say(said)
            return [Event("amended", said)]

        self._play.move(amend, aside=True)
