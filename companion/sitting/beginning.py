"""Beginning a game."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from companion.base import places
from companion.base.errors import Trouble
from companion.base.prose import public
from companion.base.settings import Settings
from companion.content import packshelf
from companion.content.books import shelf
from companion.content.pack import OpenPack
from companion.content.rulesets import BUNDLED, load_ruleset
from companion.journal.folder import Folder
from companion.rules import grimoire
from companion.rules.character import Sheet, roll_sheet
from companion.rules.games import AnyState
from companion.rules.protocol import Event
from companion.rules.state import State
from companion.sitting import saves, whereabouts
from companion.sitting.sitting import Progress, Sitting

_GAMES_REMEMBERED = 12


@dataclass(frozen=True)
class Plan:
    """What a player may choose about a new game, besides its wizard."""

    seed: int | None = None
    rules: str = ""  # empty, like `book`, for what the settings say
    book: str = ""
    pack: Path | None = None
    paper: bool = False
    inherit: str = ""


def new_seed() -> int:
    return secrets.randbits(48)


def usable(setting: str, typed: str) -> str:
    """A ruleset or a book as the settings should hold it: checked, and found from any folder."""
    if setting == "book":
        return shelf.resolve(typed)
    if setting == "rules" and typed.lower() not in BUNDLED:
        load_ruleset(typed)
        return str(places.expanded(typed).resolve())
    return typed


class Beginning:
    """A game about to begin. Its plan is checked at once, before a player puts work into it."""

    def __init__(
        self, folder: Folder, settings: Settings, plan: Plan, progress: Progress | None = None
    ) -> None:
        self._folder, self._settings, self._plan = folder, settings, plan
        self._seed = new_seed() if plan.seed is None else plan.seed
        self._rolls = 0
        self._rules = load_ruleset(plan.rules or settings.rules)
        self._own_pack = packshelf.sound(plan.pack) if plan.pack else None
        self._ancestor, self._book = self._library(progress)
        self._familiar = [] if plan.seed is not None else _familiar(folder)
        self._pack = OpenPack(self._own_pack, veils=settings.veils, familiar=self._familiar)

    def roll(self, name: str | None = None) -> Sheet:
        """A ready-rolled wizard, and another each time."""
        self._rolls += 1
        sheet = roll_sheet(self._pack.quick_start, self._seed + (self._rolls - 1) * 2**48)
        return sheet if name is None else sheet.edited("name", name)

    def begin(self, sheet: Sheet, night: date | None = None) -> Sitting:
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

    def _library(self, progress: Progress | None) -> tuple[str, str]:
        """The wizard whose journal is inherited, if any, and the id of the book."""
        plan = self._plan
        if not plan.inherit:
            return "", shelf.resolve(plan.book or self._settings.book, progress)
        if plan.book:
            raise Trouble("An inherited journal is the wizard's book. Give --inherit or --book.")
        from companion.sitting.inheritance import inherit

        earlier = Sitting.open(self._folder, plan.inherit, self._settings)
        return earlier.table.wizard.name, inherit(earlier, progress)


def store(
    folder: Folder,
    settings: Settings,
    name: str,
    state: AnyState,
    events: Sequence[Event],
    night: date | None = None,
    answer: dict[str, Any] | None = None,
) -> Sitting:
    """Keep the first state of a game of any kind. No page is written until the first entry."""
    logged = [saves.dump_event(event) for event in events]
    root = {"new": True} | (answer or {})
    journal = folder.create(public(name), root, logged, saves.dump_state(state))
    whereabouts.remember(folder)
    return Sitting(folder, journal, settings, night)


def _familiar(folder: Folder) -> list[str]:
    """The prompts that this folder's latest games have asked."""
    games = whereabouts.games_of(folder)[:_GAMES_REMEMBERED]
    return sorted({prompt for game in games for prompt in game.state.get("asked", ())})
