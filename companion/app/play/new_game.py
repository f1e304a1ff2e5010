"""Begin a game of GRIMOIRE: check its plan, roll its wizard, and store its first state."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from companion.app.play.plans import GamePlan
from companion.app.play.wizard_maker import WizardMaker
from companion.app.reading.game_reader import GameReader
from companion.app.saves import game_finder
from companion.app.saves.outline import StateOutline, outline
from companion.app.saves.states import dump_event, dump_state
from companion.app.session import Session
from companion.app.story.inheritance import heirlooms, left_changed, lived_in
from companion.app.story.locations import LocationSummary, chosen, is_unmade, summary, world_of
from companion.app.story.world_maker import WorldMaker
from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.base.progress import Progress
from companion.base.prose import public
from companion.base.settings import Settings
from companion.content.books import catalogue, shelf
from companion.content.packs import pack_store, world_files
from companion.content.packs.location_files import Location, is_location
from companion.content.packs.pack_loader import LoadedPack
from companion.content.packs.rulesets import load_ruleset
from companion.journal.folder import Folder
from companion.rules.engine.protocol import Event
from companion.rules.games import AnyState
from companion.rules.grimoire import game as grimoire
from companion.rules.grimoire.cast.slots import with_cast
from companion.rules.grimoire.cast.wizard_sheet import Sheet, roll_sheet
from companion.rules.grimoire.conditions import Condition
from companion.rules.grimoire.entity import LoreKind
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story.setup import located, with_suggested_values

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
        if plan.inherit and not (plan.location or plan.pack):
            plan = replace(plan, location=world_of(folder, plan.inherit))
        self._own_pack, self._location = _pack_and_location(plan, self._seed)
        self._left_changed: dict[str, Condition] = {}
        self._threat_returns = False
        self._ancestor_game = ""
        self._heirlooms: list[tuple[str, LoreKind]] = []
        self._ancestor, self._book = self._choose_book(progress)
        earlier = [] if plan.seed is not None else _latest_games(folder)
        self._familiar = sorted({prompt for game in earlier for prompt in game.asked})
        self._earlier_goals = {game.goal for game in earlier}
        self._pack = self._load_pack()

    def _load_pack(self) -> LoadedPack:
        return LoadedPack(
            self._own_pack,
            veils=self._settings.veils,
            familiar=self._familiar,
            setting=self._location.setting if self._location else None,
        )

    @property
    def location(self) -> LocationSummary | None:
        return summary(self._location) if self._location else None

    def roll(self, name: str | None = None) -> Sheet:
        """A ready-rolled wizard, and another each time."""
        quick = self._pack.quick_start
        if self._location and not self._rolls:  # the first has a goal that is new, if one is
            fresh = tuple(goal for goal in quick.goals if goal not in self._earlier_goals)
            quick = replace(quick, goals=fresh or quick.goals)
        sheet = roll_sheet(quick, self._seed + self._rolls * 2**48)
        self._rolls += 1
        if self._plan.goal:
            sheet = sheet.edited("goal", self._plan.goal)
        if self._location:
            sheet = with_suggested_values(sheet, self._location.goals)
        return sheet if name is None else sheet.edited("name", name)

    def wizard(self, name: str | None = None, after: WizardMaker | None = None) -> WizardMaker:
        """A ready-rolled wizard to accept, edit or roll again. It keeps an earlier one's edits."""
        return WizardMaker(partial(self.roll, name), after)

    def begin(self, sheet: Sheet | None = None, night: date | None = None) -> Session:
        """Store the game and open it. With no sheet, a wizard is rolled."""
        sheet, night = sheet or self.roll(), night or self._night
        state = State(
            self._rules,
            sheet.wizard,
            self._seed,
            paper=self._plan.paper,
            paper_dice=self._plan.paper_dice,
            pack=str(self._own_pack or ""),
            book=self._book,
            ancestor=self._ancestor,
        )
        state = with_cast(state, sheet.slots)
        if is_unmade(self._plan.location):
            self._location = world_files.keep(WorldMaker(self._seed).text)
            self._pack = self._load_pack()
        if self._location:
            state = located(
                state,
                self._location.setting,
                self._ancestor_game,
                self._heirlooms,
                self._left_changed,
                threat_returns=self._threat_returns,
            )
        state, events = grimoire.begin(state, self._pack)
        answer: dict[str, Any] = {"familiar": self._familiar}
        answer |= {"inherits": self._ancestor_game} if self._ancestor_game else {}
        return store(self._folder, self._settings, sheet.wizard.name, state, events, night, answer)

    def _choose_book(self, progress: Progress | None) -> tuple[str, str]:
        """The wizard whose journal is inherited, if any, and the id of the book."""
        plan = self._plan
        if not plan.inherit:
            suggested = self._location.book if self._location else ""
            return "", shelf.resolve(plan.book or self._settings.book or suggested, progress)
        if plan.book:
            raise UserError("An inherited journal is the wizard's book.", remedy("inherit-or-book"))

        game = game_finder.find_game(self._folder, plan.inherit)
        earlier = GameReader(self._folder, self._folder.open(game), self._settings)
        self._ancestor_game, self._heirlooms = game, heirlooms(earlier)
        where = self._location.id if self._location else ""
        self._left_changed = left_changed(earlier, where)
        self._threat_returns = lived_in(earlier, where)
        book = earlier.as_book(catalogue.JOURNAL + game)  # which refuses one that is too short
        return earlier.public_table().wizard.name, book.id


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


def _pack_and_location(plan: GamePlan, seed: int) -> tuple[Path | None, Location | None]:
    """The player's own pack, and the location. A location given as the pack is the location."""
    pack = pack_store.find_valid(plan.pack) if plan.pack else None
    if pack and is_location(pack):
        if plan.location:
            raise UserError(
                f"{pack} is a location, and a game has only one. Choose one of the two."
            )
        return None, chosen(str(pack))
    return pack, chosen(plan.location, seed)


def _latest_games(folder: Folder) -> list[StateOutline]:
    """The recent games, whose prompts and goals a new game avoids."""
    return [outline(game.state) for game in game_finder.games_of(folder)[:_GAMES_REMEMBERED]]
