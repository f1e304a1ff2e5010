"""Read a player's file as a title and a clean text, or say why it cannot be a book.

A clean text has a line for each paragraph or line of verse, a blank line between paragraphs, and
two blank lines wherever something was left out. No run crosses those.
"""

import hashlib
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from companion.base.encoding import decode, detect
from companion.base.errors import UserError, cannot_read
from companion.base.prose import public
from companion.content.books import epub_folder
from companion.content.books.book_text import LIMIT, BookText, damaged, too_long
from companion.content.books.words import is_too_short, tidy

_PDF_LIMIT = 500_000_000  # bytes, most of which are pictures
_KINDS = "plain text, Markdown, EPUB, Word (.docx) or PDF"
_MARKDOWN = (".md", ".markdown", ".mdown", ".mkd")
_HTML = (".html", ".htm", ".xhtml")
_SAVE_AS = f"Save or convert it as {_KINDS}, and use that."
_PHOTO = f"Words cannot be read from a picture; use a book in {_KINDS}."
_NOT_BOOKS = (
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*", "an image", _PHOTO),
    (rb"BM....\x00\x00\x00\x00|....ftyp(?:hei[cx]|avif|mif1)", "an image", _PHOTO),
    (rb"(?:<\?xml[^>]*>\s*)?(?:<!DOCTYPE svg|<svg)", "an image", _PHOTO),
    (rb"\{\\rtf|\xd0\xcf\x11\xe0", "an old or locked word processor's document", _SAVE_AS),
    (rb".{60}BOOKMOBI", "a Kindle book", _SAVE_AS),
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a", "an archive", "Unpack it first."),
)
_BINARY = re.compile("[\x00-\x08\x0e-\x19\ue000-\uf8ff\ufffd]")


def fingerprint(path: Path) -> str:
    """A hash of the file's content. What is plainly no book is refused here, before it is read."""
    with _opening(path):
        kind = _kind(path)
        if kind in ("epub", "docx"):
            from companion.content.books import epub

            return epub.fingerprint(path)
        if kind == "pdf" and path.stat().st_size > _PDF_LIMIT:
            raise UserError(
                f"{path.name} is over the limit of {_PDF_LIMIT // 1_000_000} MB for a PDF. "
                "Use a part of it."
            )
        if kind != "pdf" and path.stat().st_size > LIMIT:
            raise too_long(path)
        with path.open("rb") as file:
            return hashlib.file_digest(file, lambda: hashlib.sha256(kind.encode())).hexdigest()


def read(path: Path) -> BookText:
    from companion.content.books import boilerplate, cleanup, html_to_text

    with _opening(path):
        kind = _kind(path)
        title, author, text, *_ = _unpacked(path, kind)
    has_private_text = "%%" in text
    if kind == "markdown":
        title, author, text, *_ = html_to_text.from_markdown_file(text)
    else:
        text = html_to_text.from_html(text) if kind == "html" else text
        if text.count("%%") > 1:  # one stray mark should not hide a whole book
            text = public(text.replace("%%", "\f%%"))
    text = tidy(re.sub("\xad[ \t]*\n[ \t]*", "", text))
    named, credited = boilerplate.credits(text)
    body = boilerplate.unwrap(text)
    wrapped = kind in ("text", "markdown", "pdf")
    front, clean, back = cleanup.remove(body, title or named, wrapped=wrapped)
    if is_too_short(clean):
        if not is_too_short(text):
            condition = ", once its licence, headings and notes are set aside"
        elif has_private_text:
            condition = " outside its %% marks"
        else:
            condition = ""
        raise UserError(f"{path.name} has fewer than ten words{condition}. Use a longer book.")
    stem = " ".join(re.split(r"[\s_-]+", path.stem))
    title = label((title or named).strip("_* ")) or label(stem[:1].upper() + stem[1:]) or "Untitled"
    return BookText(title, label(author or credited), clean, front, back)


def own_writing(title: str, markdown: str) -> str:
    """A journal's Markdown as a clean text. No edition has added to it, so all its prose stays."""
    from companion.content.books import html_to_text, line_joining

    markdown = re.sub(r"(?s)<!--.{0,2000}?-->", "\f", markdown)
    parts = (tidy(html_to_text.from_markdown(part, html=False)) for part in markdown.split("\f"))
    text = re.sub(r"(?m)^# .*", "\f", "\f".join(parts))
    clean = line_joining.assemble(text.split("\n\n"), wrapped=True)
    if is_too_short(clean):
        raise UserError(
            f"{title} has fewer than ten words that are not private, too few for a book. "
            "Write more in it, or choose another."
        )
    return clean


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise cannot_read(path, error) from error


def _kind(path: Path) -> str:
    if path.is_dir() and epub_folder.is_book(path):
        return "epub"
    if not stat.S_ISREG(path.stat().st_mode):
        what = "a folder" if path.is_dir() else "not an ordinary file"
        raise UserError(f"{path} is {what}. Name a file in {_KINDS}.")
    with path.open("rb") as file:
        head = file.read(512)
    if not head:
        raise UserError(f"{path.name} is empty. Use a book of at least ten words.")
    for signature, what, remedy in _NOT_BOOKS:
        if re.match(signature, head, re.DOTALL):
            raise UserError(f"{path.name} is {what}. {remedy}")
    suffix = path.suffix.lower()
    if re.match(rb"\s{0,9}%PDF-", head):
        return "pdf"
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")) or suffix in (".epub", ".docx"):
        return "docx" if _is_word(path) else "epub"
    if suffix in _HTML or re.match(rb"(?i)\W{0,9}<(?:!doctype html|html)", head):
        return "html"
    return "markdown" if suffix in _MARKDOWN else "text"


def _is_word(path: Path) -> bool:
    import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            return any(name.startswith("word/") for name in archive.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        if path.suffix.lower() != ".docx":
            return False
    raise damaged(path, "Word document")


def _unpacked(path: Path, kind: str) -> BookText:
    """The text of a file of this kind. Its reader is slow to import, so only that one is."""
    if kind == "epub":
        from companion.content.books import epub

        return epub.read(path)
    if kind == "docx":
        from companion.content.books import docx_reader

        return docx_reader.read(path)
    if kind == "pdf":
        from companion.content.books import pdf_reader

        return pdf_reader.read(path)
    return BookText("", "", _text_of(path))


def _text_of(path: Path) -> str:
    data = path.read_bytes()
    text = decode(data, detect(data))
    sample = text[:40_000].rstrip("\x00")
    if len(_BINARY.findall(sample)) > 2 + len(sample) / 25:
        raise UserError(f"{path.name} is not text. Use a book in {_KINDS}.")
    if not text.strip():
        raise UserError(f"{path.name} is empty. Use a book of at least ten words.")
    text = text.replace("\x00", "")  # padding
    text = re.sub(r"\x1b\[[\d;]*m", "", text)  # a terminal's colours
    return re.sub("[\v\f\x85\u2028]", "\n", text).replace("\u2029", "\n\n")


def label(text: str) -> str:
    """A title or an author's name, on one short line."""
    return " ".join(tidy(text).split())[:100]
