"""The player's pictures. Only those inside the journals folder are ever read."""

import hashlib
import os
import re
import unicodedata
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from companion.base.image_types import kind_of
from companion.base.picture_metadata import without_metadata
from companion.base.temporary import temporary_folder
from companion.press import typst_support

LIMIT = 25_000_000

_EMBEDDED = re.compile(r"#|data:image/(png|jpeg|gif|webp);base64,(iVBOR|/9j/|R0lG|UklG)")
_PROOF = '#set page(width: auto, height: auto, margin: 0pt, fill: none)\n#image("{}", width: {}pt)'


class UnusablePicture(Exception):
    """Why a picture is left out, as the end of a sentence that begins with its name."""


def file_name(stem: str, data: bytes, kind: str) -> str:
    """A name for a picture in the book. The same picture always gets the same one."""
    return f"{stem}-{hashlib.sha256(data).hexdigest()[:10]}.{kind}"


class PictureStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._read: dict[Path, bytes] = {}

    def read(self, address: str, beside: Path | None = None) -> bytes:
        """A sound picture of a kind in MEDIA, looked for as Obsidian does. Raises Unusable."""
        try:
            path = self.find(address, beside)
            if path not in self._read:
                if path.stat().st_size > LIMIT:
                    raise UnusablePicture(f"is over {LIMIT // 10**6} MB. Save a smaller copy")
                self._read[path] = _proved(without_metadata(path.read_bytes()))
        except (OSError, ValueError, RuntimeError) as error:
            raise UnusablePicture("cannot be read. Check its name and permissions") from error
        return self._read[path]

    def find(self, address: str, beside: Path | None) -> Path:
        outside = False
        for spelling in dict.fromkeys((address, unquote(address))):
            name = spelling.replace("\\", "/")
            places = [(beside or self.folder) / name, self.folder / name]
            # Compared as written first: on Windows, merely resolving //host/x asks that host.
            if not any(Path(os.path.normpath(p)).is_relative_to(self.folder) for p in places):
                outside = True
                continue
            for place in places + self._by_name.get(_folded(name.rpartition("/")[2]), []):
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
    def _by_name(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for parent, folders, files in os.walk(self.folder):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in sorted(files):
                found.setdefault(_folded(name), []).append(Path(parent, name))
        return found


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _proved(data: bytes) -> bytes:
    """A picture that Typst has decoded. An SVG comes back as a PNG, which can hold no script."""
    kind = kind_of(data) or _self_contained_svg(data)
    if not typst_support.installed():
        if kind == "svg":
            raise UnusablePicture(f"{typst_support.LACKING}. Save it as PNG")
        return data
    import typst

    with temporary_folder() as root:
        (root / f"p.{kind}").write_bytes(data)
        (root / "p.typ").write_text(_PROOF.format(f"p.{kind}", 1400 if kind == "svg" else 8))
        try:
            proof = typst.compile(
                root / "p.typ", root=root, format="png", ppi=72, ignore_system_fonts=kind != "svg"
            )
        except RuntimeError as error:
            raise UnusablePicture("is damaged. Save it again as PNG or JPEG") from error
    return proof if kind == "svg" and isinstance(proof, bytes) else data


def _self_contained_svg(data: bytes) -> str:
    from xml.parsers import expat

    tags: list[str] = []

    def refuse(*_: object) -> None:
        raise UnusablePicture("draws on other files. Save it again as PNG")

    def start(tag: str, attributes: dict[str, str]) -> None:
        tags.append(tag.rpartition(":")[2])
        links = (value for key, value in attributes.items() if key.endswith("href"))
        if tags[-1] != "a" and not all(map(_EMBEDDED.match, links)):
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
    return "svg"
