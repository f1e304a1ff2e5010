"""Find locations, and read a location's `location.toml`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationError, field_validator

from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import slug
from companion.base.settings import theme_name
from companion.base.toml import read_toml, suggest
from companion.content.packs.carried_packs import where_now
from companion.content.packs.kept_packs import kept
from companion.content.packs.pack_files import (
    LineText,
    Listed,
    NameText,
    PackForm,
    PersonForm,
    Word,
    file_in,
    validation_faults,
)
from companion.rules.grimoire.story_state import Setting
from companion.rules.packs.pack import QuickStart
from companion.rules.packs.storylet import GOAL_ROLES, STANDINGS, Goal
from companion.rules.packs.venue import Venue
from companion.rules.wizard import NAME_LIMIT, Person

MANIFEST = "location"
CLASSIC = "classic"
SURROUNDINGS = frozenset(("home", "town"))  # which a location has, unless it `lacks` them


class _GoalForm(PackForm):
    id: Annotated[NameText, Word]
    text: LineText
    values: Annotated[list[NameText], Listed] = []
    sake: str = Field("", max_length=NAME_LIMIT)
    need: str = Field("", max_length=NAME_LIMIT)
    obstacle: str = Field("", max_length=NAME_LIMIT)

    def goal(self) -> Goal:
        parts = {part: getattr(self, role) for role, part in GOAL_ROLES.items()}
        return Goal(self.id, self.text, tuple(self.values), parts)

    @field_validator("values")
    @classmethod
    def _four_different_values(cls, values: list[str]) -> list[str]:
        if values and not len(values) == len({value.casefold() for value in values}) == 4:
            raise ValueError("it should be four different values, one for each suit")
        return values


_Standings = Annotated[list[NameText], Field(min_length=3, max_length=3)]


class _BrunchForm(PackForm):
    venue: NameText = Venue.name
    tower: NameText = Venue.tower
    adept: _Standings | None = None
    charlatan: _Standings | None = None
    arcane: _Standings | None = None
    mundane: _Standings | None = None

    def as_venue(self) -> Venue:
        worded = {kind: tuple(words) for kind in STANDINGS if (words := getattr(self, kind))}
        return Venue(self.venue, self.tower, worded)


class _LocationForm(PackForm):
    name: NameText
    description: str = Field("", max_length=600)
    threat: NameText
    acts: list[NameText] = Field(["Beginning", "Middle", "End"], min_length=3, max_length=3)
    themes: Annotated[list[str], Listed] = []
    book: Annotated[str, Word] = ""
    emblem: Annotated[str, Word] = ""
    voices: Annotated[list[Annotated[str, Word]], Listed] = []
    lacks: Annotated[list[Annotated[Literal["home", "town"], Word]], Listed] = []
    goal: list[_GoalForm] = Field(min_length=1)
    friend_arcs: Annotated[list[Annotated[str, Word]], Listed] = []
    foe_arcs: Annotated[list[Annotated[str, Word]], Listed] = []
    wizards: list[PersonForm] = []
    friends: list[PersonForm] = []
    foes: list[PersonForm] = []
    names: list[NameText] = []
    prefixes: list[NameText] = []
    brunch: _BrunchForm | None = None


@dataclass(frozen=True)
class Location:
    id: str
    folder: Path
    bundled: bool
    name: str
    description: str
    threat: str
    acts: tuple[str, ...]
    goals: tuple[Goal, ...]
    themes: tuple[str, ...]  # that it leans on, for a player to know beforehand
    book: str  # the bundled book that it suggests
    emblem: str
    voices: tuple[str, ...]  # of the classic prompts that it borrows
    grants: frozenset[str]  # all that those may assume, which is never a past
    arcs: dict[str, Literal["friend", "foe"]]
    people: QuickStart  # any of its lists may be empty
    names: tuple[str, ...]  # for the oracle
    venue: Venue | None

    @property
    def setting(self) -> Setting:
        folder = "" if self.bundled else str(self.folder)
        return Setting(self.id, self.name, self.threat, self.acts, folder, self.venue)

    def quick_start(self, usual: QuickStart) -> QuickStart:
        """Its own lists, and the usual ones where it has too few."""
        own = {
            key: items
            for key, items in vars(self.people).items()
            if len(items) >= (2 if key in ("friends", "foes") else 1)
        }
        return replace(usual, **own)


def bundled_folder() -> Path:
    return paths.bundled("prompts") / "locations"


def is_location(folder: Path) -> bool:
    return folder.is_dir() and file_in(folder, MANIFEST).is_file()


def folders() -> list[Path]:
    """Ours, and then those among the packs that the player has added."""
    return list(filter(is_location, [*sorted(bundled_folder().glob("*")), *kept()]))


def find(name_or_folder: str) -> Path:
    """One of `folders` by its id, or else a folder that holds a location."""
    known = {folder.name: folder for folder in reversed(folders())}
    if (name := slug(name_or_folder, "")) in known and not set("./\\~") & set(name_or_folder):
        return known[name]
    folder = paths.expanded(name_or_folder).absolute()
    if len(name_or_folder) < 250 and folder.is_dir():
        if is_location(folder):
            return folder
        raise UserError(f"{folder} has no {MANIFEST}.toml. Name the folder of a location.")
    advice = suggest(name, [*sorted(known), CLASSIC])
    raise UserError(f"There is no location called {name_or_folder[:60]!r}. {advice}")


def read(folder: Path) -> Location:
    """The location in a folder. Raises `UserError` if its manifest is faulty."""
    file = file_in(folder, MANIFEST)
    try:
        form = _LocationForm.model_validate(read_toml(file))
    except ValidationError as error:
        keys = (
            *_LocationForm.model_fields,
            *_GoalForm.model_fields,
            *PersonForm.model_fields,
            *_BrunchForm.model_fields,
        )
        raise validation_faults(file, error, *keys) from error
    goals = tuple(each.goal() for each in form.goal)
    wizards, friends, foes = (
        tuple(Person(**person.model_dump()) for person in people)
        for people in (form.wizards, form.friends, form.foes)
    )
    arcs: dict[str, Literal["friend", "foe"]] = dict.fromkeys(form.friend_arcs, "friend")
    arcs |= dict.fromkeys(form.foe_arcs, "foe")
    return Location(
        slug(folder.resolve().name, "location"),
        folder,
        folder.parent == bundled_folder(),
        form.name,
        form.description,
        form.threat,
        tuple(form.acts),
        goals,
        tuple(filter(None, map(theme_name, form.themes))),
        form.book,
        form.emblem,
        tuple(form.voices),
        SURROUNDINGS.difference(form.lacks),
        arcs,
        QuickStart(wizards, friends, foes, tuple(g.text for g in goals), tuple(form.prefixes)),
        tuple(form.names),
        form.brunch.as_venue() if form.brunch else None,
    )


def of_game(setting: Setting) -> Location | None:
    """A game's location as its files now stand, unless they are gone or cannot be read."""
    folder = where_now(setting.folder) if setting.folder else bundled_folder() / setting.id
    try:
        return read(folder) if is_location(folder) else None
    except UserError:
        return None
