"""Small books of every kind that players bring, made for the tests."""

import zipfile
from itertools import count
from pathlib import Path

from companion.content.books import shelf
from companion.content.books.words import split_words
from tests.support import grimoire

STORY = """\
The ferryman kept a jar of green lightning under his bench, and on windless
nights he let a little of it out to frighten the eels. Nobody in the drowned
village thought this strange.

When the frost came he sold the jar to a widow, who buried it beneath her
quince tree and waited, with great patience, for the fruit to glow.
"""
LICENCE = """\
You may copy this work and give it away, provided that you pay the royalties
set out below and hold the trustees harmless from every claim and warranty.
"""


def added(content, name="book.txt", encoding="utf-8"):
    """Add a file with the player's command, and give the book's id."""
    if content is not None:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return grimoire("books", "add", name, "--json").json[0]["id"]


def page_of(book, number):
    """`book` is a book, or the id of one on the shelf."""
    return shelf.page(shelf.find(book) if isinstance(book, str) else book, number)


def pages_of(book):
    for number in count(1):
        if (page := page_of(book, number)) is None:
            return
        yield page


def words_of(book):
    return " ".join(word for page in pages_of(book) for word in page.words)


def plain(text):
    return " ".join(split_words(text))


def runs_of(book, length):
    """Every run that could ever be suggested."""
    return {
        " ".join(page.run(run.start, length))
        for page in pages_of(book)
        for run in page.ranked(length)
    }


def paragraphs(text):
    return "".join(f"<p>{part}</p>" for part in text.split("\n\n"))


def epub(documents, *, version=3, extra=None, guide="", name="book.epub"):
    """`documents` maps file names to bodies, in spine order. They are stored in reverse."""
    items = "".join(
        f'<item id="d{n}" href="{file.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for n, file in enumerate(documents)
    )
    spine = "".join(f'<itemref idref="d{n}"/>' for n in range(len(documents)))
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("mimetype", "application/epub+zip")
        archive.writestr(
            "META-INF/container.xml",
            '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
            '<rootfile full-path="OPS/book.opf"/></rootfiles></container>',
        )
        archive.writestr(
            "OPS/book.opf",
            f'<package xmlns="http://www.idpf.org/2007/opf" version="{version}.0">'
            '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>The Jar</dc:title>'
            f"<dc:creator>Anon</dc:creator></metadata><manifest>{items}</manifest>"
            f"<spine>{spine}</spine><guide>{guide}</guide></package>",
        )
        for file, body in reversed(documents.items()):
            head = "<head><title>Running title</title><style>p {color: red}</style></head>"
            archive.writestr(f"OPS/{file}", f"<html>{head}<body>{body}</body></html>")
        for file, content in (extra or {}).items():
            archive.writestr(file, content)
    return name
