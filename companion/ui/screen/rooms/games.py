"""Choosing a game, and a branch of it where two machines have each played on."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from companion.journal.log import Fork
from companion.sitting import whereabouts
from companion.sitting.sitting import Sitting
from companion.ui import wording
from companion.ui.screen.chooser import KEYS, Choice
from companion.ui.screen.dialogs import Listing, Options
from companion.ui.screen.rooms.wizard import NewWizard

if TYPE_CHECKING:
    from companion.ui.screen.desk import Desk


class Games(Listing):
    title = "Games"
    verb = "Play"
    with_game = False

    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk)
        self.about = f"In {desk.folder.path}"
        self._games = whereabouts.listing(desk.folder)

    def choices(self) -> Sequence[Choice]:
        desk = self.desk
        choices = [Choice("A new wizard", "", lambda: desk.open(NewWizard(desk)), "n")]
        for at, game in enumerate(self._games):
            name = game.wizard if game.kind == "grimoire" else f"A {game.kind}"
            note = wording.summary(game).removeprefix(f"{name} · ")
            if desk.play and desk.play.sitting.journal.id == game.id:
                note += " · on the desk"
            choices.append(Choice(name, note, partial(self._take_up, game.id), KEYS[at : at + 1]))
        return choices

    def _take_up(self, game: str, branch: str | None = None) -> None:
        desk = self.desk
        desk.keep()
        try:
            journal = desk.folder.open(game, branch)
        except Fork as fork:
            choices = [
                Choice(
                    "This machine" if each.here else "Another machine",
                    f"turn {each.state.get('turn', 1)} · {each.time.astimezone():%Y-%m-%d %H:%M}",
                    partial(self._take_up, game, each.id),
                )
                for each in fork.branches
            ]
            about = (
                "Two machines played this game on from the same move. Choose which to go on from. "
                "What you wrote on the other stays in the journal."
            )
            desk.open(Options(desk, "A fork", choices, about))
        else:
            desk.sit(Sitting(desk.folder, journal, desk.settings, desk.night))
