"""The player's pictures. Only those inside the journals folder are ever read."""

import hashlib
import os
import re
import unicodedata
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from companion.base.image_types import kind_of
from companion.host.picture_opener import PictureOpener
from companion.host.typesetter import (
    NEEDS_TYPST,
    FontSources,
    Typesetter,
    TypesettingError,
    TypstDocument,
)

LIMIT = 25_000_000  # bytes

# An SVG may refer to one of its own elements, or hold a bitmap whose first bytes are a picture's.
_LINK_WITHIN_THE_FILE = re.compile(
    r"#|data:image/(png|jpeg|gif|webp);base64,(iVBOR|/9j/|R0lG|UklG)"
)
_PAGE_OF_ONE_PICTURE = """
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#image("{name}", width: {width}pt)"""
_DAMAGED = "is damaged. Save it again as PNG or JPEG"
_SVG_WIDTH = 1400  # pixels, of the PNG that takes its place


class UnusablePicture(Exception):
    """Why a picture is left out, as the end of a sentence that begins with its name."""


def file_name(stem: str, data: bytes, kind: str) -> str:
    """A name for a picture in the book. The same picture always gets the same one."""
    return f"{stem}-{hashlib.sha256(data).hexdigest()[:10]}.{kind}"


class PictureStore:
    """Finds and reads the files that entries embed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._cache: dict[Path, bytes] = {}

    def read(
        self,
        address: str,
        beside: Path | None,
        typesetter: Typesetter | None,
        picture_opener: PictureOpener,
    ) -> bytes:
        """A PNG, JPEG, GIF or WebP that is fit to print. Raises `UnusablePicture`."""
        try:
            path = self.find(address, beside)
            if path not in self._cache:
                if path.stat().st_size > LIMIT:
                    raise UnusablePicture(f"is over {LIMIT // 10**6} MB. Save a smaller copy")
                self._cache[path] = _printable(path.read_bytes(), typesetter, picture_opener)
        except (OSError, ValueError, RuntimeError) as error:
            raise UnusablePicture("cannot be read. Check its name and permissions") from error
        return self._cache[path]

    def find(self, address: str, beside: Path | None) -> Path:
        """Look as Obsidian does: in the page's own folder, which is `beside`, then at the top of
        the journals folder, then anywhere in it by the file's name. Raises `UnusablePicture`.
        """
        outside = False
        for spelling in dict.fromkeys((address, unquote(address))):
            name = spelling.replace("\\", "/")
            places = [(beside or self.folder) / name, self.folder / name]
            # Compared as written first: on Windows, merely resolving //host/x asks that host.
            if not any(Path(os.path.normpath(p)).is_relative_to(self.folder) for p in places):
                outside = True
                continue
            for place in places + self._paths_by_name.get(_comparable(name.rpartition("/")[2]), []):
                path = place.resolve()
                if not path.is_relative_to(self.folder):
                    outside = True
                elif path.is_file():
                    return path
        if outside:
            raise UnusablePicture("lies outside the journals folder. Copy it into that folder")
        raise UnusablePicture(
            "is not in the journals folder. Put it there, or correct its name. In Obsidian, set "
            "“Default location for new attachments” to a subfolder under the current folder"
        )

    @cached_property
    def _paths_by_name(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for parent, folders, files in os.walk(self.folder):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in sorted(files):
                found.setdefault(_comparable(name), []).append(Path(parent, name))
        return found


def _comparable(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _printable(data: bytes, typesetter: Typesetter | None, picture_opener: PictureOpener) -> bytes:
    """The picture without its metadata. An SVG comes back as a PNG, which can hold no script."""
    if not kind_of(data):
        _check_self_contained_svg(data)
        if typesetter is None:
            raise UnusablePicture(f"{NEEDS_TYPST}. Save it as PNG")
        return _drawn_by_typst(data, "svg", _SVG_WIDTH, typesetter)
    data = picture_opener.without_metadata(data)
    if not (kind := kind_of(data)):
        raise UnusablePicture(_DAMAGED)
    if typesetter:  # a small trial, since one damaged picture would stop a whole PDF
        _drawn_by_typst(data, kind, 8, typesetter)
    return data


def _drawn_by_typst(data: bytes, kind: str, width: int, typesetter: Typesetter) -> bytes:
    """The picture as a PNG, `width` pixels across."""
    name = f"picture.{kind}"
    main = _PAGE_OF_ONE_PICTURE.format(name=name, width=width).encode()
    fonts = FontSources(system=kind == "svg")  # which may have text in it
    document = TypstDocument({name: data, "main.typ": main}, "main.typ", fonts=fonts)
    try:
        return typesetter.png_pages(document, ppi=72)[0]
    except TypesettingError as error:
        raise UnusablePicture(_DAMAGED) from error


def _check_self_contained_svg(data: bytes) -> None:
    """Raises `UnusablePicture` unless this is an SVG that refers to no other file."""
    from xml.parsers import expat

    tags: list[str] = []

    def refuse(*_: object) -> None:
        raise UnusablePicture("draws on other files. Save it again as PNG")

    def start(tag: str, attributes: dict[str, str]) -> None:
        tags.append(tag.rpartition(":")[2])
        links = (value for key, value in attributes.items() if key.endswith("href"))
        if tags[-1] != "a" and not all(map(_LINK_WITHIN_THE_FILE.match, links)):
            refuse()

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse
    try:
        parser.Parse(data, True)
    except expat.ExpatError:
        tags.clear()
    if tags[:1] != ["svg"]:
        raise UnusablePicture(
            "is not a PNG, JPEG, GIF, WebP or SVG picture. Save it as one of those"
        )
