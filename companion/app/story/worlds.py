"""The player's own worlds: keep, change, share and remove them, and add and strike out prompts."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from companion.app.story import locations, world_maker
from companion.app.story.locations import LocationSummary
from companion.app.story.world_maker import INITIAL, WorldMaker
from companion.base import paths
from companion.base.encoding import decode, with_line_feeds
from companion.base.errors import UserError, cannot_write
from companion.base.files import read_text, slug
from companion.base.toml import SIZE_LIMIT, suggest
from companion.content.packs import location_files, pack_store, templating, world_files
from companion.content.packs.carried_packs import where_now
from companion.content.packs.kept_packs import kept
from companion.content.packs.location_files import OWN_TABLES, Location, OwnPrompt
from companion.content.packs.storybook import shared_prompts
from companion.rules.engine.protocol import QUOTE, Refusal
from companion.rules.grimoire.story_state import Setting
from companion.rules.packs.pack import Facts
from companion.rules.wizard import Person, Wizard, one_line

PROMPT_LIMIT = 1000
# When a prompt of the player's own may be dealt.
OCCASIONS = dict(
    zip(
        OWN_TABLES,
        ("Research", "On a Quest", "Discover", "Perform", "Heal"),
        strict=True,
    )
)


@dataclass(frozen=True)
class World:
    summary: LocationSummary
    answers: Mapping[str, str]  # to the questions that made it
    prompts: tuple[OwnPrompt, ...]
    struck: tuple[str, ...]  # the ids of the shared prompts that it is never dealt

    @property
    def id(self) -> str:
        return self.summary.id

    @property
    def name(self) -> str:
        return self.summary.name

    @property
    def file_name(self) -> str:
        return f"{self.id}.world.toml"


def listing() -> list[World]:
    return [_world(each) for each in locations.readable() if each.is_world]


def find(name: str) -> World:
    return _world(_location(name))


def keep(maker: WorldMaker) -> World:
    return _world(world_files.keep(maker.text))


def add(data: bytes, file_name: str) -> World:
    """Keep a world that a friend has sent."""
    if len(data) > SIZE_LIMIT:
        raise UserError(f"{file_name} is over the limit of {SIZE_LIMIT / 1e6:g} MB for a world.")
    return _added(decode(data), file_name)


def add_file(file: Path) -> World:
    return _added(read_text(paths.expanded(file), SIZE_LIMIT), str(file))


def _added(text: str, source: str) -> World:
    return _world(world_files.keep(with_line_feeds(text), source))


def as_file(name: str) -> bytes:
    """All that a friend needs to play it. It holds nothing from any journal."""
    return world_files.shared_text(_location(name)).encode()


def save(name: str, file: Path | None = None) -> Path:
    """Write a world's file: by default in the working folder. It replaces no other file."""
    path, data = paths.expanded(file or Path()).absolute(), as_file(name)
    path = path / find(name).file_name if path.is_dir() else path
    try:
        with path.open("xb") as new:
            new.write(data)
    except FileExistsError as error:
        raise UserError(f"{path} is already there, and is left alone. Name a new file.") from error
    except OSError as error:
        raise cannot_write(path, error, named=True) from error
    return path


def remove(name: str) -> Path:
    """Stop offering a world. Its file stays in the folder that is given."""
    return pack_store.remove(_location(name).folder.name)


def change(name: str, answers: Mapping[str, str]) -> World:
    """Give some of its questions new answers. An empty one changes nothing."""
    given = {key: world_maker.checked(key, text) for key, text in answers.items() if text.strip()}
    with world_files.editing(_location(name)) as manifest:
        manifest.update({key: world_maker.stored(key, text) for key, text in given.items()})
    return find(name)


def add_prompt(name: str, text: str, table: str = "research") -> None:
    """The text is dealt as it is typed: it is no template."""
    text = one_line(text, "A prompt", PROMPT_LIMIT)
    if "%%" in text:
        raise Refusal("A prompt has no private text, since it is printed. Leave out the %%.")
    if table not in OCCASIONS:
        raise Refusal(f"A prompt cannot be dealt in “{table[:40]}”. {suggest(table, OCCASIONS)}")
    world = _location(name)
    if (prompt := OwnPrompt(text, table)) in world.prompts:
        restore(name, prompt.id)
    else:
        with world_files.editing(world) as manifest:
            manifest.setdefault("prompt", tomlkit.aot()).append({"table": table, "text": text})


def strike(name: str, prompt: str) -> None:
    """Never deal the prompt with this id again. One of the player's own is kept, to restore."""
    world = _location(name)
    if prompt not in world.struck:
        with world_files.editing(world) as manifest:
            manifest["struck"] = [*world.struck, prompt]


def restore(name: str, prompt: str) -> None:
    world = _location(name)
    with world_files.editing(world) as manifest:
        manifest["struck"] = [each for each in world.struck if each != prompt]


def struck_texts(world: World) -> dict[str, str]:
    """How each struck prompt reads in this world, by its id."""
    setting = _location(world.id).setting
    named = {**setting.facts, "threat": setting.threat, "location": setting.name}
    story: dict[str, str | Person] = dict.fromkeys(templating.STORY_FACTS, "…")
    story |= named | {key: Person(named[key], each) for key, each in setting.pronouns.items()}
    friend, foe = Person("your friend"), Person("your foe")
    facts = Facts(Wizard("you", "", "…", {}), "…", friend, foe, "…", "your spell", "…", story)
    texts = {each.id: each.text for each in world.prompts} | {
        each.id: templating.render(each.text, facts).replace(QUOTE, "…")
        for each in shared_prompts()
        if each.id in world.struck
    }
    return {id: texts[id] for id in world.struck if id in texts}


def of_setting(setting: Setting) -> World | None:
    """The world in which a game is set, if it is one of the player's and is still kept."""
    folder = where_now(setting.folder)
    is_kept = setting.folder and folder in kept() and location_files.holds_a_world(folder)
    return _world(location_files.read(folder)) if is_kept else None


def _location(name: str) -> Location:
    worlds = [each for each in locations.readable() if each.is_world]
    by_name = {slug(each.name, ""): each for each in reversed(worlds)}
    known = by_name | {each.id: each for each in worlds}
    if (wanted := slug(name, "")) and wanted in known:
        return known[wanted]
    advice = suggest(name, [each.id for each in worlds]) if worlds else "Make one first."
    raise UserError(f"You have no world called {name[:60]!r}.", advice)


def _world(location: Location) -> World:
    answers = {
        "voice": location.voice,
        "name": location.name,
        "description": location.description,
        "threat": location.threat,
        **location.facts,
        "emblem": location.emblem or INITIAL,
    }
    answers = {key: answers[key] for key in world_maker.KEYS}
    return World(locations.summary(location), answers, location.prompts, location.struck)
