"""Exports read back, each by a parser that had no part in writing it."""

import re
import struct
import zipfile
import zlib
from html.parser import HTMLParser
from itertools import count

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from pypdf import PdfReader

FORMATS = ("pdf", "epub", "html", "md")


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text, self._counts = [], "", []
        self.feed(re.sub("<style>.*?</style>", "", markup, count=1, flags=re.DOTALL))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag in ("ol", "ul"):
            numbered = tag == "ol" and ("class", "contents") not in attributes
            self._counts.append(count(int(dict(attributes).get("start", 1))) if numbered else None)
        elif tag == "li" and self._counts[-1]:
            self.text += f"{next(self._counts[-1])}. "  # as a browser numbers it

    def handle_endtag(self, tag):
        if tag in ("ol", "ul"):
            self._counts.pop()

    def handle_data(self, data):
        self.text += data

    def addresses(self):
        return [a[key] for _, a in self.tags for key in ("href", "src") if key in a]


def markup_of(path):
    if path.suffix == ".epub":
        with zipfile.ZipFile(path) as archive:
            documents = [name for name in archive.namelist() if name.endswith(".xhtml")]
            return "".join(archive.read(name).decode() for name in documents)
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":  # with raw HTML on, as Obsidian has it
        obsidian = MarkdownIt("commonmark").use(footnote_plugin, inline=False, move_to_end=False)
        return obsidian.enable(["table", "strikethrough"]).render(text)
    return text


def text_of(path):
    """The text, squeezed."""
    if path.suffix == ".pdf":
        return squeezed("".join(page.extract_text() for page in PdfReader(path).pages))
    return squeezed(Page(markup_of(path)).text)


def squeezed(text):
    """Text without what typesetting may change: spaces, hyphens, capitals and curls."""
    return (
        re.sub(r"[\s\u200b\u2060\u2067\u2069\xad-]", "", text)
        .translate(str.maketrans("‘’“”", "''\"\""))
        .casefold()
    )


def png(shade=0, height=8):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 8, height, 8, 0, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress(bytes([0, *[shade] * 8]) * height))
    return b"\x89PNG\r\n\x1a\n" + header + rows + chunk(b"IEND", b"")
