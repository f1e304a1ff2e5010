"""Add a book or a pack that arrives as bytes. Its file's name is only ever a label."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath

from companion.app.shelf.books import Book, Bookshelf
from companion.app.shelf.packs import PackShelf, PackSummary
from companion.app.writing.attachments import Attachment
from companion.base import zips
from companion.base.errors import UserError
from companion.base.files import slug
from companion.base.progress import Progress
from companion.base.temporary import temporary_folder
from companion.content.books import book_text, catalogue
from companion.content.packs.interlude_stock import FOLDER
from companion.content.packs.storybook import SHARED

BOOK_LIMIT = book_text.LIMIT
PACK_LIMIT = 5_000_000  # bytes, packed or unpacked
_PACK_FILES = 200
_MANIFESTS = ("pack.toml", "location.toml")


def add_book(file: Attachment, title: str = "", progress: Progress | None = None) -> Book:
    with _scratch() as folder:
        path = folder / _safe_name(file.name)
        path.write_bytes(file.data)
        book = Bookshelf().add(path, title, progress)
        return catalogue.describe(replace(book, source="")) if book.source == str(path) else book


def add_pack(files: Sequence[Attachment], name: str = "", *, replace: bool = False) -> PackSummary:
    """A pack as a zip of its folder, or as its TOML files. A fault in any is refused."""
    with _scratch() as scratch:
        zipped = [file for file in files if file.data.startswith(b"PK")]
        tables = _unzipped(zipped[0]) if zipped else {_safe_name(f.name): f.data for f in files}
        tables = {path: data for path, data in tables.items() if path.lower().endswith(".toml")}
        if not tables:
            raise UserError(
                "That holds no file ending in .toml. Choose a pack's files, or a zip of its folder."
            )
        if not any(data.strip() for data in tables.values()):
            raise UserError(f"{next(iter(tables))} is empty. Save it again, with its prompts.")
        name = name.strip() or PurePosixPath(_safe_name((zipped or files)[0].name)).stem
        folder = scratch / slug(name, "pack")
        for path, data in tables.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        if faults := PackShelf().check(folder).faults:
            more = f" And {len(faults) - 5} more." if len(faults) > 5 else ""
            raise UserError(" ".join(faults[:5]) + more, "Mend the pack, and add it again.")
        return PackShelf().add(folder, name, replace=replace)


def starter_pack() -> bytes:
    """A pack to begin from, as a zip."""
    out = io.BytesIO()
    with _scratch() as folder, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in PackShelf().begin(folder):
            archive.write(folder / name, f"my-pack/{name}")
    return out.getvalue()


def _unzipped(file: Attachment) -> dict[str, bytes]:
    """A zip's tables, by the names that they have inside a pack, wherever the zip keeps them."""
    found: dict[str, bytes] = {}
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            members = [
                (PurePosixPath(member.filename.replace("\\", "/")), member)
                for member in archive.infolist()
                if member.filename.lower().endswith(".toml")
            ]
            if len(members) > _PACK_FILES or zips.unpacked_size(m for _, m in members) > PACK_LIMIT:
                raise UserError(
                    f"{_safe_name(file.name)} unpacks to over {PACK_LIMIT // 10**6} MB or "
                    f"{_PACK_FILES} files, which is the limit. Zip the pack's folder alone."
                )
            tops = {path.parent for path, _ in members if path.name.lower() in _MANIFESTS}
            for path, member in members:
                if path.name.startswith("."):
                    continue
                within = path.parent.name in (FOLDER, SHARED) and path.parent not in tops
                name = (f"{path.parent.name}/" if within else "") + _safe_name(path.name)
                if name in found:
                    raise UserError(
                        f"{_safe_name(file.name)} holds {name} twice. Zip one pack's folder alone."
                    )
                found[name] = zips.unpack(archive, member)
    except zips.UNREADABLE as error:
        raise UserError(
            f"{_safe_name(file.name)} cannot be unpacked. Zip the folder again, with no password."
        ) from error
    return found


def _safe_name(name: str) -> str:
    """A file's name without its folders, and with nothing that any system would refuse."""
    last = re.split(r"[/\\]", name)[-1]
    return re.sub(r'[\x00-\x1f<>:"|?*]', " ", last)[-60:].strip(". ") or "file"


@contextmanager
def _scratch() -> Iterator[Path]:
    """A folder that is gone afterwards, and that no message names."""
    with temporary_folder() as folder:
        try:
            yield folder
        except UserError as error:
            said = re.sub(re.escape(str(folder)) + r"[/\\]?", "", error.message)
            raise UserError(error.message.part(said)) from error
        except OSError as error:
            raise UserError(
                f"The file cannot be taken in ({error.strerror}). Free some space and try again."
            ) from error
