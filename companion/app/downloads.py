"""Make the files that a player takes away: the book as one file, and a card."""

import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from companion.app.library import Library
from companion.app.publishing import sharing
from companion.app.publishing.export import ExportOptions
from companion.base.errors import UserError
from companion.host.interface import Host


@dataclass(frozen=True)
class Download:
    path: Path
    warnings: tuple[str, ...] = ()
    advice: str = ""
    delivered: Callable[[], None] | None = None  # called once all of it has been sent


def book(
    host: Host, journals: Path, game: str, format: str, options: ExportOptions, into: Path
) -> Download:
    """The book in an empty folder. One that is several files is zipped."""
    made = Library(journals, host=host).open(game).export(format, into, options=options)
    if len(files := list(_files(into))) == 1:
        return Download(made.path, made.warnings, made.advice)
    zipped = _zipped(files, into, made.path.with_suffix(".zip"))
    return Download(zipped, made.warnings, made.advice)


def card(
    host: Host, journals: Path, game: str, kind: str, which: str, options: ExportOptions, into: Path
) -> Download:
    """A spell or an entry as a PNG card, in a folder. `kind` is `spell` or `entry`."""
    session = Library(journals, host=host).open(game)
    made = (sharing.spell_card if kind == "spell" else sharing.entry_card)(session, which, options)
    return Download(sharing.save(session, made, into).path, made.warnings)


def _files(folder: Path) -> Iterator[Path]:
    """Every file under a folder, but for hidden ones and links, which could lead anywhere."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.is_file() and not path.is_symlink())


def _zipped(files: Iterable[Path], root: Path, path: Path) -> Path:
    try:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in files:
                archive.write(file, file.relative_to(root).as_posix())
    except OSError as error:
        raise UserError(
            f"The zip cannot be made ({error.strerror}: {error.filename}). "
            "Check that file, and that the disk has room."
        ) from error
    return path
