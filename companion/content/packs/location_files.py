"""Find locations, and read a location's `location.toml`."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, Field, ValidationError, field_validator

from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import slug
from companion.base.plurals import is_plural
from companion.base.settings import theme_name
from companion.base.toml import read_toml, suggest
from companion.content.packs import world_stock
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
from companion.content.packs.templating import TEXT_LIMIT
from companion.rules.engine.grammar import is_group
from companion.rules.engine.protocol import Refusal
from companion.rules.grimoire.story_state import Setting
from companion.rules.packs.pack import QuickStart
from companion.rules.packs.storylet import GOAL_ROLES, STANDINGS, VOICES, WORLD_FACTS, Goal
from companion.rules.packs.venue import Venue
from companion.rules.wizard import NAME_LIMIT, Person, one_line

MANIFEST = "location"
CLASSIC = "classic"
OWN = "own"  # in place of a location's id: a world that is yet to be made
_OwnTable = Literal["research", "quest", "discover", "perform", "heal"]
OWN_TABLES: tuple[str, ...] = get_args(_OwnTable)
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


def _plain(text: str) -> str:
    """Text that a prompt may hold as it is: one line, with no control character or %%."""
    if "%%" in text:
        raise ValueError("it cannot hold %%, which begins private text")
    try:
        return text and one_line(text, "it", TEXT_LIMIT)
    except Refusal as refusal:
        raise ValueError(str(refusal).rstrip(".")) from refusal


_Plain = AfterValidator(_plain)
_Fact = Annotated[str, Field(max_length=NAME_LIMIT), _Plain]


class _OwnPromptForm(PackForm):
    text: Annotated[str, Field(min_length=1), _Plain]
    table: Annotated[_OwnTable, Word] = "research"


@dataclass(frozen=True)
class OwnPrompt:
    """A prompt in `location.toml` itself. It is plain text, and no template."""

    text: str
    table: str

    @property
    def id(self) -> str:
        return "own-" + hashlib.sha256(f"{self.table} {self.text}".encode()).hexdigest()[:10]


class _LocationForm(PackForm):
    name: NameText
    description: str = Field("", max_length=600)
    threat: NameText
    voice: Annotated[Literal["", "wry", "grave", "bleak", "mythic"], Word] = ""
    wants: _Fact = ""
    sign: _Fact = ""
    custom: _Fact = ""
    commons: _Fact = ""
    retreat: _Fact = ""
    forbidden: _Fact = ""
    power: _Fact = ""
    prompt: list[_OwnPromptForm] = []
    struck: list[NameText] = []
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
    threat: str  # as it is written, perhaps with pronouns in brackets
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
    voice: str  # of the shared prompts that it is dealt
    facts: Mapping[str, str]  # those of `WORLD_FACTS` that it has, as they are written
    prompts: tuple[OwnPrompt, ...]
    struck: tuple[str, ...]  # the ids of prompts that it is never dealt
    is_world: bool  # it is the player's, and needs no prompts of its own

    @property
    def setting(self) -> Setting:
        folder = "" if self.bundled else str(self.folder)
        facts, pronouns = {**self.facts, "threat": self.threat}, {}
        for key in filter(facts.__contains__, ("threat", "power")):
            facts[key], given = world_stock.name_and_pronouns(facts[key])
            pronouns[key] = given or guessed_pronouns(key, facts[key])
        threat = facts.pop("threat")
        return Setting(
            self.id, self.name, threat, self.acts, folder, self.venue, self.voice, facts, pronouns
        )

    def quick_start(self, usual: QuickStart) -> QuickStart:
        """Its own lists, and the usual ones where it has too few."""
        own = {
            key: items
            for key, items in vars(self.people).items()
            if len(items) >= (2 if key in ("friends", "foes") else 1)
        }
        return replace(usual, **own)


def guessed_pronouns(key: str, name: str) -> str:
    if is_group(name, "") or is_plural(name):
        return "they/them, a group"
    return "it/its" if key == "threat" else "they/them"


def bundled_folder() -> Path:
    return paths.bundled("prompts") / "locations"


def is_location(folder: Path) -> bool:
    return folder.is_dir() and file_in(folder, MANIFEST).is_file()


def holds_a_world(folder: Path) -> bool:
    try:
        return is_location(folder) and read(folder).is_world
    except UserError:
        return False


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
    advice = suggest(name, [*sorted(known), OWN, CLASSIC])
    raise UserError(f"There is no location called {name_or_folder[:60]!r}. {advice}")


def read(folder: Path) -> Location:
    """The location in a folder. Raises `UserError` if its manifest is faulty."""
    file = file_in(folder, MANIFEST)
    return parse(read_toml(file), folder, file)


def parse(manifest: Mapping[str, Any], folder: Path, file: Path | str) -> Location:
    """The location that has this manifest. Faults are said to be in `file`."""
    bundled = folder.parent == bundled_folder()
    is_world = not bundled and world_stock.is_world(manifest)
    try:
        form = _LocationForm.model_validate(
            world_stock.completed(manifest) if is_world else manifest
        )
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
        bundled,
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
        form.voice or next((voice for voice in form.voices if voice in VOICES), ""),
        {fact: text for fact in WORLD_FACTS if (text := getattr(form, fact))},
        tuple(OwnPrompt(each.text, each.table) for each in form.prompt),
        tuple(form.struck),
        is_world,
    )


def of_game(setting: Setting) -> Location | None:
    """A game's location as its files now stand, unless they are gone or cannot be read.

    A world is then made again from what the game keeps of it.
    """
    folder = where_now(setting.folder) if setting.folder else bundled_folder() / setting.id
    with suppress(UserError):
        if is_location(folder):
            return read(folder)
    kept = {"name": setting.name, "threat": setting.threat, "voice": setting.voice, **setting.facts}
    return parse(kept, folder, folder) if setting.folder and world_stock.is_world(kept) else None
