"""Begin a player's own pack, and keep copies of packs to be found by name."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from companion.base import paths
from companion.base.errors import UserError, cannot_write
from companion.base.files import slug
from companion.base.messages import remedy
from companion.base.toml import suggest
from companion.content.packs import interlude_stock
from companion.content.packs.kept_packs import REMOVED, kept
from companion.content.packs.location_files import MANIFEST, is_location
from companion.content.packs.pack_check import check
from companion.content.packs.pack_files import FILES, PackFaults, PackFolder
from companion.content.packs.storybook import SHARED
from companion.content.packs.storylet_files import STORY_TABLES

_STARTER = Path(__file__).with_name("starter")


def find(name_or_folder: Path) -> Path:
    """The folder that a player means: one that they name, or else a pack that they have added."""
    folder = paths.expanded(name_or_folder).absolute()
    if folder.is_dir():
        return folder
    if folder.exists():
        raise UserError(f"{folder} is a file. Name the folder that holds the pack's files.")
    names, name = [pack.name for pack in kept()], slug(str(name_or_folder), "")
    if name in names:
        return paths.packs_dir() / name
    advice = suggest(name, names) if names else remedy("new-pack")
    raise UserError(f"There is no folder or pack called {str(name_or_folder)!r}.", advice)


def find_valid(name_or_folder: Path) -> Path:
    """As `find`, for a pack that is about to be played. Raises `PackFaults`."""
    folder = find(name_or_folder)
    if found := check(folder):
        raise PackFaults(found)
    return folder


def begin(folder: Path, *, copy: bool = False, location: bool = False) -> list[str]:
    """Write a starter pack or location, or a copy of our prompts. It replaces no file."""
    starter = _STARTER / "location" if location else _STARTER
    sources = {file.name: file for file in sorted(starter.glob("*.toml"))}
    if copy and not location:
        classic = {name: f for name, f in _files(PackFolder.open()).items() if SHARED not in name}
        sources |= classic | {"pack.toml": sources["pack.toml"]}
    if taken := [name for name in sources if (folder / name).exists()]:
        raise UserError(
            f"{folder} already holds {taken[0]}, which is left alone. Name a new folder."
        )
    _copy(sources, folder)
    return list(sources)


def add(source: Path, name: str = "", *, replace: bool = False) -> Path:
    """Keep a copy of a sound pack under a name. Gives the copy's folder."""
    pack = PackFolder.open(find_valid(source))
    folder = paths.packs_dir() / slug(name or pack.path.resolve().name, "pack")
    if folder.exists() and folder.samefile(pack.path):
        (folder / REMOVED).unlink(missing_ok=True)
        return folder
    if folder.exists() and not replace:
        why = "" if folder in kept() else ", for games begun before it was removed"
        raise UserError(
            f"A pack called {folder.name} is already kept in {folder}{why}.", remedy("replace-pack")
        )
    files = _files(pack)
    _copy(files, folder)
    for stale in _files(PackFolder(folder, folder.name, "", pack.overlay)).keys() - files.keys():
        (folder / stale).unlink(missing_ok=True)
    (folder / REMOVED).unlink(missing_ok=True)
    return folder


def remove(name: str) -> Path:
    """Stop offering a pack, and give its folder.

    Its files stay: games read their prompts from them, and they may be the player's only copy.
    """
    packs = {folder.name: folder for folder in kept()}
    folder = packs.get(name) or packs.get(slug(name, ""))
    if not folder:
        advice = suggest(name, list(packs)) if packs else "Only a pack you added can be removed."
        raise UserError(f"You have added no pack called {name!r}.", advice)
    try:
        (folder / REMOVED).touch()
    except OSError as error:
        raise cannot_write(folder, error) from error
    return folder


def _files(pack: PackFolder) -> dict[str, Path]:
    """The files that a game reads, by their usual names."""
    names = (*STORY_TABLES, MANIFEST) if is_location(pack.path) else FILES
    files = {f"{name}.toml": pack.file(name) for name in names}
    for inner in (interlude_stock.FOLDER, SHARED):
        files |= {f"{inner}/{f.name}": f for f in sorted((pack.path / inner).glob("*.toml"))}
    return {name: file for name, file in files.items() if file.exists()}


def _copy(files: Mapping[str, Path], folder: Path) -> None:
    try:
        for name, file in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / name)
    except OSError as error:
        raise cannot_write(folder, error, named=True) from error
