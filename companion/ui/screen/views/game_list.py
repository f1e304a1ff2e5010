"""Choosing a game, and a branch of it where two machines have each played on."""

from collections.abc import Sequence
from functools import partial

from companion.app.writing.repair import Fork
from companion.ui import phrases
from companion.ui.screen.chooser import KEYS, Choice
from companion.ui.screen.dialogs import Listing, OptionList
from companion.ui.screen.panel import PanelHost
from companion.ui.screen.views.new_wizard import NewWizard


class GameList(Listing):
    title = "Games"
    verb = "Play"
    with_game = False

    def __init__(self, host: PanelHost) -> None:
        super().__init__(host)
        self.about = f"In {host.library.path}"
        self._games = host.library.games()

    def choices(self) -> Sequence[Choice]:
        host = self.host
        choices = [Choice("A new wizard", "", lambda: host.open(NewWizard(host)), "n")]
        for at, game in enumerate(self._games):
            name = game.wizard if game.kind == "grimoire" else f"A {game.kind}"
            note = phrases.progress(game)
            if host.session and host.session.id == game.id:
                note += " · open now"
            choices.append(Choice(name, note, partial(self._open_game, game.id), KEYS[at : at + 1]))
        return choices

    def _open_game(self, game: str, branch: str | None = None) -> None:
        """Play a game, first asking which branch if it has forked."""
        host = self.host
        host.keep()
        try:
            session = host.library.open(game, branch=branch)
        except Fork:
            choices = [
                Choice(*phrases.branch(each), partial(self._open_game, game, each.id))
                for each in host.library.branches(game)
            ]
            about = (
                "Two machines played this game on from the same move. Choose which to go on from. "
                "What you wrote on the other stays in the journal."
            )
            host.open(OptionList(host, "A fork", choices, about))
        else:
            host.play(session)
