"""Begin a game of GRIMOIRE: check its plan, roll its wizard, and store its first state."""

import secrets
from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import Any

from companion.app import game_finder
from companion.app.game_reader import GameReader
from companion.app.inheritance import inherit
from companion.app.plans import GamePlan
from companion.app.saves.outline import outline
from companion.app.saves.states import dump_event, dump_state
from companion.app.session import Session
from companion.app.wizard_maker import WizardMaker
from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.base.progress import Progress
from companion.base.prose import public
from companion.base.settings import Settings
from companion.content import pack_store
from companion.content.books import shelf
from companion.content.pack_loader import LoadedPack
from companion.content.rulesets import load_ruleset
from companion.journal.folder import Folder
from companion.rules import grimoire
from companion.rules.games import AnyState
from companion.rules.protocol import Event
from companion.rules.state import State
from companion.rules.wizard_sheet import Sheet, roll_sheet

_GAMES_REMEMBERED = 12


def new_seed() -> int:
    return secrets.randbits(48)


class NewGame:
    """A game about to begin. Its plan is checked at once, before a player puts work into it."""

    def __init__(
        self,
        folder: Folder,
        settings: Settings,
        plan: GamePlan,
        progress: Progress | None = None,
        night: date | None = None,
    ) -> None:
        self._folder, self._settings, self._plan = folder, settings, plan
        self._seed = new_seed() if plan.seed is None else plan.seed
        self._rolls, self._night = 0, night
        self._rules = load_ruleset(plan.rules or settings.rules)
        self._own_pack = pack_store.sound(plan.pack) if plan.pack else None
        self._ancestor, self._book = self._choose_book(progress)
        self._familiar = [] if plan.seed is not None else _familiar(folder)
        self._pack = LoadedPack(self._own_pack, veils=settings.veils, familiar=self._familiar)

    def roll(self, name: str | None = None) -> Sheet:
        """A ready-rolled wizard, and another each time."""
        self._rolls += 1
        sheet = roll_sheet(self._pack.quick_start, self._seed + (self._rolls - 1) * 2**48)
        return sheet if name is None else sheet.edited("name", name)

    def wizard(self, name: str | None = None) -> WizardMaker:
        """A ready-rolled wizard for the player to accept, edit or roll again."""
        return WizardMaker(partial(self.roll, name))

    def begin(self, sheet: Sheet | None = None, night: date | None = None) -> Session:
        """Store the game and open it. With no sheet, a wizard is rolled."""
        sheet, night = sheet or self.roll(), night or self._night
        state = State(
            self._rules,
            sheet.wizard,
            sheet.slots,
            self._seed,
            paper=self._plan.paper,
            pack=str(self._own_pack or ""),
            book=self._book,
            ancestor=self._ancestor,
        )
        state, events = grimoire.begin(state, self._pack)
        name, answer = sheet.wizard.name, {"familiar": self._familiar}
        return store(self._folder, self._settings, name, state, events, night, answer)

    def _choose_book(self, progress: Progress | None) -> tuple[str, str]:
        """The wizard whose journal is inherited, if any, and the id of the book."""
        plan = self._plan
        if not plan.inherit:
            return "", shelf.resolve(plan.book or self._settings.book, progress)
        if plan.book:
            raise UserError("An inherited journal is the wizard's book.", remedy("inherit-or-book"))

        game = game_finder.find_game(self._folder, plan.inherit)
        earlier = GameReader(self._folder, self._folder.open(game), self._settings)
        return earlier.table.wizard.name, inherit(earlier, progress)


def store(
    folder: Folder,
    settings: Settings,
    name: str,
    state: AnyState,
    events: Sequence[Event],
    night: date | None = None,
    answer: dict[str, Any] | None = None,
) -> Session:
    """Keep the first state of a game of any kind. No page is written until the first entry."""
    logged = [dump_event(event) for event in events]
    root = {"new": True} | (answer or {})
    journal = folder.create(public(name), root, logged, dump_state(state))
    game_finder.remember(folder)
    return Session(folder, journal, settings, night)


def _familiar(folder: Folder) -> list[str]:
    """The prompts that this folder's latest games have asked."""
    games = game_finder.games_of(folder)[:_GAMES_REMEMBERED]
    return sorted({prompt for game in games for prompt in outline(game.state).asked})
