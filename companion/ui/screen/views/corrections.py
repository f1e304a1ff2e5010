"""Changing the lines of a sheet: a new wizard's, or those of a game under way."""

from collections.abc import Sequence
from functools import partial

from companion.app.writing.corrections import effect_entry
from companion.app.writing.editor_drafts import at_entry
from companion.rules.engine.protocol import Event
from companion.rules.grimoire.cast.wizard_sheet import Detail
from companion.ui.screen.chooser import Choice
from companion.ui.screen.dialogs import AskLine, Listing
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.panel import PanelHost
from companion.ui.screen.views.free_writing import FreeWriting


class DetailList(Listing):
    """Lists the lines of a wizard's sheet, and asks for a new wording of the one chosen."""

    verb = "Change"

    def details(self) -> Sequence[Detail]:
        raise NotImplementedError

    def change(self, detail: Detail, text: str) -> object:
        raise NotImplementedError

    def choices(self) -> Sequence[Choice]:
        return [Choice(d.label, d.text, partial(self.ask, d)) for d in self.details()]

    def ask(self, detail: Detail) -> None:
        take = partial(self.change, detail)
        self.host.open(AskLine(self.host, detail.label, detail.hint, detail.text, take))


class Amend(DetailList):
    """Corrects a name or a wording in a game that is under way."""

    title = "Amend"
    about = "Entries that are already written stay as they are."

    def __init__(self, host: PanelHost, game: GameController) -> None:
        super().__init__(host)
        self._game = game

    def details(self) -> Sequence[Detail]:
        return self._game.session.details()

    def ask(self, detail: Detail) -> None:
        if (entry := effect_entry(self._game.session, detail)) is None:
            super().ask(detail)
            return
        save = partial(self._game.session.correct, detail)
        place, prompt = at_entry(entry.id), "What does the spell do?"
        self.host.open(FreeWriting(self._game, place, detail.label, prompt, save, detail.text))

    def change(self, detail: Detail, text: str) -> None:
        def amend() -> list[Event]:
            said = self._game.session.correct(detail, text)
            self.host.say(said)
            return [Event("amended", said)]

        self._game.move(amend, aside=True)
