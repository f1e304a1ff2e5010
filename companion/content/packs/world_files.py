"""Keep, change and share the player's own worlds. Each is a location that is one file."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import tomlkit
from tomlkit import TOMLDocument

from companion.base import paths
from companion.base.encoding import with_line_feeds
from companion.base.errors import UserError, cannot_write
from companion.base.files import read_text, slug, write_whole
from companion.base.toml import SIZE_LIMIT, parse_toml
from companion.content.packs import location_files, story_check
from companion.content.packs.kept_packs import REMOVED
from companion.content.packs.location_files import CLASSIC, MANIFEST, OWN, Location
from companion.content.packs.pack_files import PackFaults, file_in
from companion.content.packs.storylet_files import STORY_TABLES
from companion.rules.packs.storylet import WORLD_FACTS

_HEADING = "# A world for GRIMOIRE. To play in it, add this file to your worlds.\n"


def as_text(answers: Mapping[str, str]) -> str:
    return _HEADING + tomlkit.dumps(answers)


def unkept(text: str, source: str = "This world") -> Location:
    """The world in a file's text, with the folder in which `keep` would put it."""
    data = parse_toml(text, source)
    if "voice" not in data:
        raise UserError(f"{source} is not a world. Choose a file that was saved from one.")
    if lacking := [key for key in ("name", "threat", *WORLD_FACTS) if not data.get(key)]:
        raise UserError(f"{source} has no `{lacking[0]}`. Add it, or ask for the whole file again.")
    encoding = sys.getfilesystemencoding()  # which may not hold every letter of the name
    name = slug(str(data["name"]).encode(encoding, "ignore").decode(encoding), "world")
    world = location_files.parse(data, _folder_for(name, text), source)
    if not world.is_world:
        raise UserError(f"{source} is only a part of a world. Ask for the whole file again.")
    if faults := story_check.manifest_faults(world, source):
        raise PackFaults(faults)
    return world


def keep(text: str, source: str = "This world") -> Location:
    """Keep a world. It replaces no other, and one that is already kept is not kept twice."""
    world = unkept(text, source)
    _write(world.folder, text)
    (world.folder / REMOVED).unlink(missing_ok=True)
    return world


def shared_text(world: Location) -> str:
    """The file that is sent to a friend."""
    if more := [table for table in STORY_TABLES if file_in(world.folder, table).exists()]:
        raise UserError(
            f"{world.name} has more files than one, such as {more[0]}.toml. "
            f"Send its whole folder, {world.folder}"
        )
    return _read(world.folder)


@contextmanager
def editing(world: Location) -> Iterator[TOMLDocument]:
    """Its manifest, to change. It is saved if it is still sound, with any comments that it has."""
    text = _read(world.folder)
    parse_toml(text, world.name)
    manifest = tomlkit.parse(text)
    yield manifest
    text = manifest.as_string()
    location_files.parse(parse_toml(text, world.name), world.folder, world.name)
    _write(world.folder, text)


def _read(folder: Path) -> str:
    return with_line_feeds(read_text(file_in(folder, MANIFEST), SIZE_LIMIT))


def _write(folder: Path, text: str) -> None:
    if len(data := text.encode()) > SIZE_LIMIT:
        raise UserError(f"A world can be {SIZE_LIMIT / 1e6:g} MB. Remove some of its prompts.")
    try:
        write_whole(file_in(folder, MANIFEST), data)
    except OSError as error:
        raise cannot_write(folder, error) from error


def _folder_for(name: str, text: str) -> Path:
    """The first folder for this name that is free, or that holds this very world."""

    def will_do(folder: Path) -> bool:
        if (
            folder.name in (CLASSIC, OWN)
            or (location_files.bundled_folder() / folder.name).exists()
        ):
            return False
        return not folder.exists() or (location_files.is_location(folder) and _read(folder) == text)

    names = (name if n == 1 else f"{name[:34].strip('-')}-{n}" for n in count(1))
    return next(filter(will_do, (paths.packs_dir() / each for each in names)))
