"""Read and validate the TOML files of a pack, and lay a player's over ours."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from companion.base import paths
from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.base.settings import theme_name
from companion.base.toml import faults, read_toml, suggest
from companion.content.packs.templating import TEXT_LIMIT
from companion.rules.engine import cards
from companion.rules.grimoire.state import Ending
from companion.rules.packs.consequence import Consequence, Prompt
from companion.rules.packs.pack import QuickStart
from companion.rules.wizard import LINE_LIMIT, NAME_LIMIT, Person

_ANY = ("",)
CARD_TABLES = ("research", "quest", "quest-faces", "consort")

# Each table, and the cards or occasions for which it must hold a prompt.
TABLES: dict[str, tuple[str, ...]] = {
    "research": cards.NUMBERS,
    "quest": cards.NUMBERS,
    "quest-faces": cards.FACES,
    "consort": cards.NUMBERS,
    **dict.fromkeys(("perform", "discover", "heal", "omen", "failure", "progress"), _ANY),
    **dict.fromkeys(("stranger", "neutral", "inheritance", "first-words"), _ANY),
    "echo": ("friend", "foe", "omen"),
    "ending": tuple(each for each in get_args(Ending) if each != "working"),  # a located game's own
    "farewell": ("friend", "foe"),
    "brunch": ("won", "lost", "interrupted"),
    "duel": ("won", "lost"),
}

FILES = (*TABLES, "quick-start", "pack")

Table = dict[str, list[Prompt]]


def _whole_number(typed: object) -> object:
    """A number as a person may type it. `true` is none, though Python would count it as 1."""
    if isinstance(typed, bool):
        raise ValueError("it should be a whole number")
    return typed.replace("−", "-") if isinstance(typed, str) else typed


Word = BeforeValidator(lambda typed: typed.strip().lower() if isinstance(typed, str) else typed)
Listed = BeforeValidator(lambda typed: typed.split(",") if isinstance(typed, str) else typed)
_Change = Annotated[int, Field(ge=-99, le=99), BeforeValidator(_whole_number)]
NameText = Annotated[str, Field(min_length=1, max_length=NAME_LIMIT)]
LineText = Annotated[str, Field(min_length=1, max_length=LINE_LIMIT)]


class PackFaults(UserError):
    """All that is wrong with some files of a pack. Each fault names its file and prompt."""

    def __init__(self, found: list[str]) -> None:
        more = remedy("more-pack-faults", count=len(found) - 1) if found[1:] else ""
        super().__init__(found[0], more)
        self.found = found


class PackForm(BaseModel):
    """What a player may write in some part of a pack's TOML. An unknown key is a fault."""

    model_config = ConfigDict(
        extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True, defer_build=True
    )


class ConsequenceForm(PackForm):
    label: str = Field("", max_length=TEXT_LIMIT)
    coin: _Change = 0
    wounds: _Change = 0
    corruption: _Change = 0
    lose: Annotated[Literal["", "friend", "foe"], Word] = ""
    quest: Annotated[Literal["", "longer", "shorter"], Word] = ""

    def consequence(self) -> Consequence:
        given: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in self}
        return Consequence(**given)


class PromptForm(PackForm):
    on_credit: ClassVar[bool] = False  # whether a wizard with no Coin can still pay

    id: NameText
    text: str = Field(min_length=1, max_length=TEXT_LIMIT)
    card: str = ""
    when: str = ""
    themes: Annotated[list[str], Listed] = []
    voices: Annotated[list[Annotated[str, Word]], Listed] = []
    assumes: Annotated[list[Annotated[str, Word]], Listed] = []
    stranger: bool = False
    duel: bool = False
    effect: ConsequenceForm | None = None
    choice: list[ConsequenceForm] | None = Field(None, min_length=2, max_length=9)

    @model_validator(mode="before")
    @classmethod
    def _in_their_places(cls, row: dict[str, Any]) -> dict[str, Any]:
        for key in row:
            if key in ConsequenceForm.model_fields:
                raise ValueError(f"`{key}` belongs inside `effect = {{ ... }}` or a `choice`")
            if key == "replace":
                raise ValueError("`replace` belongs at the top of the file, above every prompt")
        return row

    @field_validator("card")
    @classmethod
    def _one_spelling(cls, typed: str) -> str:
        if (card := cards.parse(typed)) is None:
            raise ValueError(f"{typed!r} is no card; write it as 7H or seven of hearts")
        return card

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if self.card and self.when:
            raise ValueError("it has both `card` and `when`. Keep the one that this table uses")
        if self.effect and self.choice:
            raise ValueError("it has both `effect` and `choice`. Keep one")
        if self.choice and not self.on_credit and all(each.coin < 0 for each in self.choice):
            raise ValueError("its choice has no free option. Add one that costs no Coin")
        return self

    def prompt(self) -> Prompt:
        options = self.choice or ([self.effect] if self.effect else [])
        consequences = tuple(option.consequence() for option in options)
        themes = tuple(filter(None, map(theme_name, self.themes)))
        return Prompt(
            self.id,
            self.text,
            consequences,
            themes,
            self.stranger,
            self.duel,
            tuple(self.voices),
            tuple(self.assumes),
        )


class PersonForm(PackForm):
    name: NameText
    pronouns: NameText = "they/them"
    fragment: str = Field("", max_length=LINE_LIMIT)


class _QuickStartForm(PackForm):
    wizards: list[PersonForm] = Field(min_length=1)
    friends: list[PersonForm] = Field(min_length=2)
    foes: list[PersonForm] = Field(min_length=2)
    goals: list[LineText] = Field(min_length=1)
    prefixes: list[NameText] = Field(min_length=1)


class _Manifest(PackForm):
    name: str = ""
    description: str = ""
    overlay: bool = True


@dataclass(frozen=True)
class PackFolder:
    """A pack on disk. An overlay adds to our pack, and replaces the prompts whose ids it shares."""

    path: Path
    name: str
    description: str
    overlay: bool

    @classmethod
    def open(cls, path: Path | None = None) -> "PackFolder":
        """A player's pack, or ours if there is no path."""
        path = path or paths.bundled("prompts")
        if not path.is_dir():
            raise UserError(f"{path} is not a folder. Name the folder that holds the pack's files.")
        file = file_in(path, "pack")
        try:
            manifest = _Manifest.model_validate(read_toml(file) if file.exists() else {})
        except ValidationError as error:
            raise validation_faults(file, error, *_Manifest.model_fields) from error
        return cls(path, manifest.name or path.name, manifest.description, manifest.overlay)

    def file(self, table: str) -> Path:
        return file_in(self.path, table)

    def table(self, name: str) -> Table:
        """A table's prompts by card or occasion. Raises `PackFaults`."""
        table, found = self.read(name)
        if found:
            raise PackFaults(found)
        return table

    def read(self, name: str) -> tuple[Table, list[str]]:
        """The sound prompts of a table, and what is wrong with the rest."""
        file, found = self.file(name), list[str]()
        table: Table = {key: [] for key in TABLES[name]}
        key_name = "card" if name in CARD_TABLES else "when"
        for label, row in self._rows(name, found).items():
            try:
                form = PromptForm.model_validate(row)
            except ValidationError as error:
                inner = any(len(fault["loc"]) > 1 for fault in error.errors())
                keys = (ConsequenceForm if inner else PromptForm).model_fields
                found += validation_faults(f"{file}, prompt {label}", error, *keys).found
                continue
            key = form.card or form.when.lower()
            if key in table:
                table[key].append(form.prompt())
            elif "" in table:
                found.append(f"{file}, prompt {label}: this table has no cards. Remove {key!r}.")
            else:
                wrong = f"{key!r} is not in this table" if key else f"`{key_name}` is missing"
                found.append(f"{file}, prompt {label}: {wrong}. Use one of: {' '.join(table)}.")
        if missing := [key for key, prompts in table.items() if not prompts]:
            what = "prompt" if missing == [""] else f"prompt for {' '.join(missing)}"
            found.append(f"{file}: there is no usable {what}. Write at least one.")
        return table, found

    def quick_start(self) -> QuickStart:
        file = self.file("quick-start")
        lists = read_toml(PackFolder.open().file("quick-start")) if self.overlay else {}
        lists |= self._data("quick-start")
        try:
            form = _QuickStartForm.model_validate(lists)
        except ValidationError as error:
            raise validation_faults(
                file, error, *_QuickStartForm.model_fields, *PersonForm.model_fields
            ) from error
        wizards, friends, foes = (
            tuple(Person(**person.model_dump()) for person in people)
            for people in (form.wizards, form.friends, form.foes)
        )
        return QuickStart(wizards, friends, foes, tuple(form.goals), tuple(form.prefixes))

    def _data(self, name: str) -> dict[str, Any]:
        file = self.file(name)
        if not file.exists() and not self.overlay:
            raise UserError(
                f"{file} is missing. Write it, or put `overlay = true` in pack.toml to use ours."
            )
        return read_toml(file) if file.exists() else {}

    def _rows(self, name: str, found: list[str]) -> dict[str, dict[str, Any]]:
        """A table's prompts as written, by id, over ours if this is an overlay."""
        file, data = self.file(name), self._data(name)
        replaces = data.pop("replace", False)
        if not isinstance(replaces, bool):
            raise PackFaults([f"{file}: `replace` should be true or false, without quotes."])
        own = labelled_rows(file, data.pop("prompt", []))
        for key in data:
            advice = suggest(key, ["prompt", "replace"])
            if key in PromptForm.model_fields:
                advice = "Put a line [[prompt]] above it."
            found.append(f"{file}: `{key}` is an unknown key. {advice}")
        rows = PackFolder.open()._rows(name, found) if self.overlay and not replaces else {}
        seen = set()
        for label, row in own:
            if label in seen:
                found.append(f"{file}, prompt {label}: this id is repeated. Give each its own.")
                continue
            seen.add(label)
            rows[label] = _laid_over(rows.get(label, {}), row)
        return rows


def labelled_rows(file: Path, rows: object) -> list[tuple[str, dict[str, Any]]]:
    """A file's `[[prompt]]` rows, each with what a message calls it."""
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise PackFaults([f"{file}: begin each prompt with [[prompt]], in double brackets."])
    ids = (str(row.get("id", "")).strip() or f"number {n}" for n, row in enumerate(rows, 1))
    return list(zip(ids, rows, strict=True))


def faults_in(error: UserError) -> list[str]:
    return error.found if isinstance(error, PackFaults) else [error.message]


def _laid_over(ours: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A prompt of ours with the player's keys. A choice of bare labels keeps our costs."""
    if "effect" not in own and "choice" not in own:
        return ours | own
    with suppress(KeyError, TypeError, ValueError):
        pairs = list(zip(ours["choice"], own["choice"], strict=True))
        if all(list(new) == ["label"] for _, new in pairs):
            own = own | {"choice": [old | new for old, new in pairs]}
    return {key: ours[key] for key in ours if key not in ("effect", "choice")} | own


def file_in(folder: Path, name: str) -> Path:
    """A file of a pack, whatever its capitals, so that a pack reads alike on every system."""
    file = folder / f"{name}.toml"
    if file.exists():
        return file
    return next((other for other in folder.glob("*") if other.name.lower() == file.name), file)


def validation_faults(where: Path | str, error: ValidationError, *keys: str) -> PackFaults:
    """What pydantic found, as faults at one place.

    `keys` are those to suggest for a misspelt one.
    """
    return PackFaults([f"{where}: {fault}" for fault in faults(error, keys)])
