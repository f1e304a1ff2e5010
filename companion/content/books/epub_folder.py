"""Zip again an EPUB that Apple Books keeps as a folder, or that was zipped inside its folder."""

import io
import zipfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from companion.base import zips
from companion.content.books.book_text import LIMIT, too_long

CONTAINER = "META-INF/container.xml"
# Apple Books rewrites its .plist files as a book is read.
_NOT_TEXT = (
    *(".plist", ".ds_store", "itunesartwork", ".jpg", ".jpeg", ".png", ".gif", ".webp", ".svg"),
    *(".ttf", ".otf", ".woff", ".woff2", ".mp3", ".mp4", ".m4a", ".m4v"),
)


def is_book(folder: Path) -> bool:
    return (folder / CONTAINER).is_file()


def from_folder(folder: Path) -> io.BytesIO:
    """Links are not followed."""
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    members = {f.relative_to(folder).as_posix(): (f.stat().st_size, f.read_bytes) for f in files}
    return _zipped(members, folder)


def from_archive(archive: zipfile.ZipFile, path: Path) -> io.BytesIO | None:
    """None unless the archive holds one book, in a folder."""
    names = archive.namelist()
    tops = [name.removesuffix(CONTAINER) for name in names if name.endswith(f"/{CONTAINER}")]
    if CONTAINER in names or len(tops) != 1:
        return None

    unpack = partial(zips.unpack, archive)
    members = {
        member.filename.removeprefix(tops[0]): (member.file_size, partial(unpack, member))
        for member in archive.infolist()
        if member.filename.startswith(tops[0]) and not member.is_dir()
    }
    return _zipped(members, path)


def _zipped(members: Mapping[str, tuple[int, Callable[[], bytes]]], path: Path) -> io.BytesIO:
    """`members` gives each file's size, and what reads it. Pictures and fonts are left out."""
    wanted = {name: each for name, each in members.items() if not name.lower().endswith(_NOT_TEXT)}
    if sum(size for size, _ in wanted.values()) > LIMIT:
        raise too_long(path)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, (_, read) in wanted.items():
            archive.writestr(name, read())
    return data
