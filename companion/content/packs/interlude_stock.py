"""Read the stock lines, schools and variants in a pack's `interludes` folder."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from companion.base import paths
from companion.base.errors import UserError
from companion.base.toml import faults, read_toml, suggest
from companion.content.packs import templating
from companion.rules.interlude.seats import TEMPERS
from companion.rules.packs.interlude_stock import Invention, School, Variant
from companion.rules.wizard import Person

T = TypeVar("T", School, Variant)

FOLDER = "interludes"
_FILES = ("bluff.toml", "duel.toml", "inventions.toml", "schools.toml", "variants.toml")
_MOST_DICE, _SIDES = 10, range(4, 101)  # many smaller dice would tie almost for ever
_COMMON = "common"  # the lines of a school or voice that has none of its own

# A pack that was written for release 1.1 may have lines on these topics. They are passed over.
_RETIRED = {
    "bluff": (
        *("youngest", "own-spell", "claim", "doubt", "show", "true", "false", "out"),
        *("meanwhile", "won", "interrupted"),
    ),
    "duel": ("setting", "friendly", "declined", "deadly", "hit", "beaten", "killed"),
}

_PEOPLE = ("speaker", "other", "victims")

# The names that a topic's lines may use, where they are not `speaker` and `other`.
_NAMES = {
    **dict.fromkeys(("bluff.schools", "bluff.setting", "bluff.mishap", "duel.tie"), ""),
    **dict.fromkeys(("duel.advantage", "duel.upset"), "school counter"),
    "bluff.boast": "speaker victims",
    "bluff.school-boast": "speaker victims school",
    "bluff.their-spell": "speaker other victims spell",
    "bluff.retort": "speaker other victims",
    "bluff.outdo": "speaker other victims words",
    **dict.fromkeys(("bluff.scoff", "bluff.sting", "bluff.crow"), "speaker other words"),
    **{
        f"duel.ask-{when}": "speaker other spell counter"
        for when in ("ahead", "behind", "won", "hurt", "armed")
    },
    "duel.unveil": "speaker other spell",
    "duel.meeting": "spell counter",
    "duel.stripped": "speaker other school",
}


class LoadedStock:
    """A `Stock` from our files, a location's and a player's. Each is read when first needed."""

    def __init__(self, *packs: Path | None) -> None:
        """Each of `packs` is laid over ours and over those before it."""
        folders = dict.fromkeys((paths.bundled("prompts"), *filter(None, packs)))
        self._folders = [folder / FOLDER for folder in folders]
        self._topics: dict[str, dict[str, list[str]]] = {}
        self._themes: dict[str, tuple[str, ...]] = {}

    @cached_property
    def schools(self) -> Mapping[str, School]:
        schools = {
            id: self._validated(School, "schools", id, row) for id, row in self._rows("schools")
        }
        for school in schools.values():
            self._check_schools_exist(school.beats, schools, "schools", school.id)
            if mutual := [other for other in school.beats if school.id in schools[other].beats]:
                fault = f"it and {mutual[0]} beat each other. Let only one have the advantage."
                raise self._fault("schools", school.id, fault)
        if not any(school.usual for school in schools.values()):
            raise self._fault("schools", "every school", "none is `usual`. Make at least one so.")
        return schools

    @cached_property
    def variants(self) -> Mapping[str, Variant]:
        variants = {}
        for id, row in self._rows("variants"):
            variant = variants[id] = self._validated(Variant, "variants", id, row)
            self._check_schools_exist((*variant.only, *variant.adds), self.schools, "variants", id)
            dice = (*variant.extra, *variant.speciality, variant.die or 6, variant.first_die or 6)
            if len(dice) > _MOST_DICE or not all(sides in _SIDES for sides in dice):
                fault = f"give it at most {_MOST_DICE} dice, of {_SIDES[0]} to {_SIDES[-1]} sides."
                raise self._fault("variants", id, fault)
            if variant.knows < (1 if variant.speciality else 0):
                raise self._fault("variants", id, "`knows` is too low. Give a number of schools.")
        return variants

    def inventions(self, school: str) -> Sequence[Invention]:
        spells = self._inventions.get(school, {})
        return [Invention(name, text) for name, text in spells.items()]

    def lines(self, topic: str) -> Sequence[str]:
        game, _, key = topic.partition(".")
        topics = self._lines_of(game)
        return topics.get(key) or topics[f"{key.partition('.')[0]}.{_COMMON}"]

    def themes(self, line: str) -> tuple[str, ...]:
        return self._themes.get(line, ())

    def fill(self, line: str, names: Mapping[str, str | Person]) -> str:
        facts = {
            key: name if isinstance(name, str) else templating.someone(name.name, name.pronouns)
            for key, name in names.items()
        }
        try:
            return templating.fill(line, facts)
        except templating.BadTemplate as error:
            raise UserError(
                f"The line “{line[:60]}” in {self._folders[-1]} cannot be filled in: {error}. "
                f"It may use: {', '.join(names) or 'no names'}. Mend it, and play on."
            ) from error

    def templates(self) -> Iterator[tuple[str, str]]:
        """Every line, with its topic."""
        for game in ("bluff", "duel"):
            for topic, lines in self._lines_of(game).items():
                yield from ((f"{game}.{topic}", line) for line in lines)
        for spells in self._inventions.values():
            yield from (("inventions", text) for text in spells.values())

    @cached_property
    def _inventions(self) -> dict[str, dict[str, str]]:
        inventions = dict(self._rows("inventions"))
        for school, spells in inventions.items():
            spells |= {
                name: self._text(text, "inventions", school) for name, text in spells.items()
            }
            if not all(isinstance(text, str) for text in spells.values()):
                raise self._fault("inventions", school, 'write each spell as "Name" = "Text".')
        return inventions

    def _lines_of(self, game: str) -> dict[str, list[str]]:
        """A game's lines by topic. A player's list takes the place of ours on that topic."""
        if game not in self._topics:
            topics: dict[str, list[str]] = {}
            for data in self._files(game):
                known = {topic.partition(".")[0] for topic in topics}
                for topic, lines in _flat(data).items():
                    if topic in _RETIRED[game]:
                        continue
                    if known and topic.partition(".")[0] not in known:
                        remedy = suggest(topic, sorted(known))
                        raise self._fault(game, topic, f"there is no such topic. {remedy}")
                    if isinstance(lines, list):
                        lines = [self._text(line, game, topic) for line in lines]
                    if not lines or not isinstance(lines, list) or {*map(type, lines)} != {str}:
                        raise self._fault(game, topic, 'write a list of lines, as ["A.", "B."].')
                    topics[topic] = lines
            self._topics[game] = topics
        return self._topics[game]

    def _text(self, line: Any, file: str, where: str) -> Any:
        """The text of a line. One written as a table has themes, which are noted."""
        if not isinstance(line, dict):
            return line
        text, themes = line.get("text"), line.get("themes", [])
        themes = [themes] if isinstance(themes, str) else themes
        sound = isinstance(themes, list) and all(isinstance(each, str) for each in (text, *themes))
        if not sound or line.keys() - {"text", "themes"}:
            fault = 'write a line with themes as { text = "A.", themes = ["death"] }.'
            raise self._fault(file, where, fault)
        self._themes[str(text)] = tuple(theme.strip().lower() for theme in themes)
        return text

    def _files(self, name: str) -> list[dict[str, Any]]:
        files = [folder / f"{name}.toml" for folder in self._folders]
        return [read_toml(file) for file in files if file.exists()]

    def _rows(self, name: str) -> list[tuple[str, dict[str, Any]]]:
        """The tables of a file by id. A player's table need hold only what differs from ours."""
        rows: dict[str, dict[str, Any]] = {}
        for data in self._files(name):
            for id, row in data.items():
                if not isinstance(row, dict):
                    raise self._fault(name, id, "it stands alone. Put it under a [heading].")
                rows[id] = rows.get(id, {}) | row
        return list(rows.items())

    def _validated(self, kind: type[T], file: str, id: str, row: dict[str, Any]) -> T:
        keys = list(kind.__dataclass_fields__)
        for key in row.keys() - keys:
            raise self._fault(file, id, f"`{key}` is an unknown key. {suggest(key, keys)}")
        try:
            return _ADAPTERS[kind].validate_python(row | {"id": id})  # type: ignore[no-any-return]
        except ValidationError as error:
            raise self._fault(file, id, " ".join(faults(error, keys))) from error

    def _check_schools_exist(
        self, ids: Sequence[str], schools: Mapping[str, School], file: str, id: str
    ) -> None:
        for school in ids:
            if school not in schools:
                raise self._fault(file, id, f"`{school}` is no school. {suggest(school, schools)}")

    def _fault(self, file: str, where: str, fault: str) -> UserError:
        return UserError(f"{self._folders[-1] / f'{file}.toml'}, {where}: {fault}")


_ADAPTERS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in (School, Variant)}


def check(pack: Path) -> list[str]:
    """A sentence for each fault in a pack's own stock."""
    folder, found = pack / FOLDER, list[str]()
    if not folder.is_dir():
        return found
    for file in sorted(folder.glob("*.toml")):
        if file.name not in _FILES:
            found.append(f"{file}: it is not read under this name. {suggest(file.name, _FILES)}")
    stock = LoadedStock(pack)
    try:
        _ = stock.variants
        templates = list(stock.templates())
    except UserError as error:
        return [*found, str(error)]
    voices = [_COMMON, *TEMPERS, *stock.schools, *(v.voice for v in stock.variants.values())]
    for topic in dict.fromkeys(topic for topic, _ in templates if topic.count(".") == 2):
        game, table, voice = topic.split(".")
        if voice not in voices:
            remedy = suggest(voice, filter(None, voices))
            found.append(f"{folder / game}.toml, {table}: `{voice}` is an unknown key. {remedy}")
    for topic, line in templates:
        names = _NAMES.get(".".join(topic.split(".")[:2]), "speaker other").split()
        try:
            stock.fill(line, {name: Person("Ash") if name in _PEOPLE else name for name in names})
        except UserError as error:
            found.append(str(error))
    return found


def _flat(data: Mapping[str, Any]) -> dict[str, Any]:
    """`[injury]` with `fire = [...]` is the topic `injury.fire`."""
    flat: dict[str, Any] = {}
    for key, value in data.items():
        inner = value.items() if isinstance(value, dict) else [("", value)]
        flat |= {f"{key}.{name}".rstrip("."): lines for name, lines in inner}
    return flat
