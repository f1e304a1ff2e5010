"""EPUB 2 and 3: the documents of the spine, in order."""

import hashlib
import posixpath
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from companion.base import zips
from companion.base.encoding import decode
from companion.base.errors import UserError
from companion.content.books import epub_folder
from companion.content.books.book_text import LIMIT, BookText, damaged, too_long
from companion.content.books.html_to_text import from_html

_PACKAGE_LIMIT = 5_000_000
# Documents that are apparatus from end to end, by their file's name or their type in the guide.
_APPARATUS = re.compile(
    r"(?:\d*[-_]?)(?:cover|(?:half-?)?title[-_]?page|toc|contents|nav|imprint|colophon|loi|lot"
    r"|(?:un)?copyright(?:[-_]?page)?|licen[cs]e|(?:end|foot)?notes|acknowledge?ments)",
    re.IGNORECASE,
)


def fingerprint(path: Path) -> str:
    """A hash of the archive's own checksums, so that a book full of pictures is known at once."""
    with _archive(path) as archive:
        members = sorted((m.filename, m.CRC, m.file_size) for m in archive.infolist())
    return hashlib.sha256(ascii(members).encode()).hexdigest()


def read(path: Path) -> BookText:
    with _archive(path) as archive:
        if epub_folder.CONTAINER not in archive.namelist():
            office = {"content.xml", "Index/Document.iwa"} & set(archive.namelist())
            what = "a word processor's document" if office else "a zip archive and not an EPUB"
            remedy = "Save it as Word (.docx) or plain text" if office else "Unpack it"
            raise UserError(f"{path.name} is {what}. {remedy}, and use that.")
        container = _xml(archive, epub_folder.CONTAINER, path)
        rootfile = container.findall(".//{*}rootfile")[0].attrib["full-path"]
        package = _xml(archive, rootfile, path)
        spine = _spine(package, posixpath.dirname(rootfile))
        members = {member.filename.lower(): member for member in archive.infolist()}
        documents = [members[name.lower()] for name in spine if name.lower() in members]
        if not documents:
            raise LookupError("the spine names no document that is there")
        if zips.unpacked_size(documents) > LIMIT:
            raise too_long(path)
        if _has_drm(archive, documents, path):
            raise UserError(
                f"{path.name} is locked with DRM, so its words cannot be read. "
                "Use a copy without DRM."
            )
        texts = [from_html(decode(zips.unpack(archive, each))) for each in documents]
    title, author = (package.findtext(f".//{{*}}{tag}") or "" for tag in ("title", "creator"))
    return BookText(title, author, "\n\n\f\n\n".join(texts))


@contextmanager
def _archive(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(epub_folder.from_folder(path) if path.is_dir() else path) as archive:
            inner = epub_folder.from_archive(archive, path)
            yield zipfile.ZipFile(inner) if inner else archive
    except (*zips.UNREADABLE, ElementTree.ParseError, LookupError) as error:
        raise damaged(path, "EPUB") from error


def _xml(archive: zipfile.ZipFile, name: str, path: Path) -> ElementTree.Element:
    member = archive.getinfo(name)
    if member.flag_bits & 1:
        raise UserError(f"{path.name} is locked with a password or DRM. Use an unlocked copy.")
    if member.file_size > LIMIT:
        raise too_long(path)
    if member.file_size > _PACKAGE_LIMIT:
        raise ValueError(f"{name} is too long")
    return ElementTree.fromstring(decode(zips.unpack(archive, member)).strip())


def _spine(package: ElementTree.Element, folder: str) -> list[str]:
    """The names of the story's documents in order, without the cover, notes and the like."""

    def located(href: str) -> str:
        return posixpath.normpath(posixpath.join(folder, unquote(href.partition("#")[0])))

    items = {item.get("id"): item for item in package.findall(".//{*}item")}
    guided = {
        located(reference.get("href", ""))
        for reference in package.findall(".//{*}reference")
        if _APPARATUS.fullmatch(reference.get("type", "")) and "#" not in reference.get("href", "")
    }
    everything, story = [], []
    for reference in package.findall(".//{*}itemref"):
        item = items.get(reference.get("idref"))
        if item is None or item.get("media-type", "").startswith("image/"):
            continue
        name = located(item.attrib["href"])
        everything.append(name)
        if not (
            reference.get("linear") == "no"
            or "nav" in item.get("properties", "").split()
            or name in guided
            or _APPARATUS.fullmatch(posixpath.basename(name).partition(".")[0])
        ):
            story.append(name)
    return list(dict.fromkeys(story or everything))


def _has_drm(archive: zipfile.ZipFile, documents: list[zipfile.ZipInfo], path: Path) -> bool:
    """Whether the text is encrypted.

    Free books list their scrambled fonts in encryption.xml too.
    """
    names = set(archive.namelist())
    encrypted = set()
    if "META-INF/encryption.xml" in names:
        listed = _xml(archive, "META-INF/encryption.xml", path).findall(".//{*}CipherReference")
        encrypted = {unquote(cipher.get("URI", "")).lstrip("/") for cipher in listed}
    if any(member.filename in encrypted or member.flag_bits & 1 for member in documents):
        return True
    licensed = names & {"rights.xml", "META-INF/rights.xml", "META-INF/sinf.xml"}
    return bool(licensed) and any(
        "</" not in decode(zips.unpack(archive, d)) for d in documents[:3]
    )
