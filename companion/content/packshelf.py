"""A player's own packs: beginning one, and keeping one where `--pack NAME` finds it."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from companion.base import places
from companion.base.errors import Trouble
from companion.base.files import slug
from companion.base.toml import suggest
from companion.content.packcheck import check
from companion.content.tables import FILES, PackFaults, PackFolder

_STARTER = Path(__file__).with_name("starter")


def kept() -> list[Path]:
    return sorted(folder for folder in _shelf().glob("*") if folder.is_dir())


def find(name_or_folder: Path) -> Path:
    """The folder that a player means: one that they name, or else a pack that they have added."""
    folder = name_or_folder.expanduser().absolute()
    if folder.is_dir():
        return folder
    if folder.exists():
        raise Trouble(f"{folder} is a file. Name the folder that holds the pack's files.")
    names, name = [pack.name for pack in kept()], slug(str(name_or_folder), "")
    if name in names:
        return _shelf() / name
    remedy = suggest(name, names) if names else "`grimoire packs new` begins one."
    raise Trouble(f"There is no folder or pack called {str(name_or_folder)!r}. {remedy}")


def sound(name_or_folder: Path) -> Path:
    """As `find`, for a pack that is about to be played. Raises `PackFaults`."""
    folder = find(name_or_folder)
    if found := check(folder):
        raise PackFaults(found)
    return folder


def begin(folder: Path, *, copy: bool = False) -> list[Path]:
    """Write a starter, or a copy of all our prompts to translate. It replaces no file."""
    sources = {file.name: file for file in sorted(_STARTER.glob("*.toml"))}
    if copy:
        ours = PackFolder.open()
        sources |= {f"{name}.toml": ours.file(name) for name in FILES if name != "pack"}
    if taken := [name for name in sources if (folder / name).exists()]:
        raise Trouble(f"{folder} already holds {taken[0]}, which is left alone. Name a new folder.")
    return _copy(sources.values(), folder)


def add(source: Path, name: str = "", *, replace: bool = False) -> Path:
    """Keep a copy of a sound pack under a name. Gives the copy's folder."""
    pack = PackFolder.open(sound(source))
    folder = _shelf() / slug(name or pack.path.resolve().name, "pack")
    if folder.exists() and folder.samefile(pack.path):
        return folder
    if folder.exists() and not replace:
        raise Trouble(
            f"A pack called {folder.name} is already kept in {folder}. "
            "Give --replace to write over it, or another --name."
        )
    files = [file for table in FILES if (file := pack.file(table)).exists()]
    written = _copy(files, folder)
    for table in FILES:
        if (stale := folder / f"{table}.toml") not in written:
            stale.unlink(missing_ok=True)
    return folder


def _shelf() -> Path:
    return places.data_dir() / "packs"


def _copy(files: Iterable[Path], folder: Path) -> list[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return [shutil.copyfile(file, folder / file.name.lower()) for file in files]
    except OSError as error:
        raise Trouble(
            f"{folder} cannot be written ({error.strerror}). Check its name and permissions."
        ) from error
