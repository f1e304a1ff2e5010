"""Choose tonight's page, name a new one, and append entries to it."""

import codecs
from collections.abc import Sequence
from datetime import date
from itertools import count
from pathlib import Path

from companion.base.files import slug, write_whole
from companion.journal import disk
from companion.journal.folder_scan import TAG, native_name
from companion.journal.logs.log import Log
from companion.journal.logs.log_lines import Record
from companion.journal.pages import entry_format, escaping, page_parser
from companion.journal.pages.entry_format import Block
from companion.journal.pages.page_catalogue import Catalogue


class PageWriter:
    """One game's pages, for writing."""

    def __init__(self, catalogue: Catalogue, log: Log) -> None:
        self.catalogue, self.log, self.tag = catalogue, log, log.tag
        self.root = catalogue.root

    def of_night(self, night: date, *, writable: bool = False) -> str | None:
        """The name of the page that holds a night's latest entry, wherever it has been moved.

        With `writable`, it is None if that page is full or is not UTF-8.
        """
        records = self.log.nights.get(night)
        if not records:
            return None
        name = records[-1].page
        if (data := self._bytes(name)).rfind(f"\n<!-- entry {records[-1].id}".encode()) >= 0:
            return name if not writable or _appendable(data) else None
        ids = {record.id: index for index, record in enumerate(records)}
        if not self._positions_held(name, ids):
            self.catalogue.refresh(thoroughly=True)
            found = [
                (max(held), -len(each), each)
                for each in self.catalogue.pages(self.tag)
                if (held := self._positions_held(each, ids))
            ]
            if not found:
                return name if not writable and self._bytes(name) else None
            name = max(found)[2]
        return name if not writable or _appendable(self._bytes(name)) else None

    def choose(self, night: date, title: str) -> str:
        """The page to add to: the night's own, or a new one if that is full or not UTF-8."""
        if own := self.of_night(night, writable=True):
            return own
        for number in count(1):
            name = f"{night}-{native_name(slug(title))}{f'-{number}' if number > 1 else ''}.md"
            if not (self.root / name).exists():
                break
            data = self._bytes(name)
            text = page_parser.text_of(data)
            tags = {each[:TAG] for each in page_parser.marker_ids(text)}
            free = (self.root / name).is_file() and not page_parser.is_export(text)
            if free and tags <= {self.tag} and _appendable(data):
                break
        return name

    def write(self, name: str, title: str, blocks: Sequence[tuple[Record, Block]]) -> None:
        """Add blocks to a page, in its own line ends, after their glyphs."""
        old = self._bytes(name)
        text = self._markdown(name, blocks)
        if not old.removeprefix(codecs.BOM_UTF8):
            lead = self._opening(title, blocks[0][0].night)
        else:
            page = page_parser.text_of(old[max(old.rfind(b"\n<!-- entry "), 0) :])
            last = max(page.rfind("\n<!-- entry "), 0)
            lead = ("" if page.endswith("\n") else "\n") + escaping.closers(page[last:]) + "\n"
        disk.append(self.root / name, in_line_ends_of(old, lead + text))

    def complete(self, title: str, blocks: Sequence[tuple[Record, Block]]) -> bool:
        """Finish a write that a crash cut short, if the page still ends with its beginning."""
        first = blocks[0][0]
        old = self._bytes(first.page)
        text = self._markdown(first.page, blocks) if old else ""
        data = in_line_ends_of(old, text)
        opening = self._opening(title, first.night).encode() + data
        bare = f"{entry_format.title_of(title, first.night)}\n\n".encode() + data  # release 1.0's
        start = old.rfind(f"<!-- entry {first.id}".encode())
        tail = old[start if start >= 0 else old.rfind(b"\n") + 1 :]
        for whole, begun in ((opening, old), (bare, old), (data, tail)):
            if begun and whole.startswith(begun):
                disk.append(self.root / first.page, whole[len(begun) :])
                return True
        return False

    def _opening(self, title: str, night: date) -> str:
        """The front matter and the title of a new page."""
        before = max((each for each in self.log.nights if each < night), default=None)
        previous = self.of_night(before) if before else None
        properties = entry_format.properties_of(self.log.folder.name, night, previous or "")
        return f"{properties}\n{entry_format.title_of(title, night)}\n\n"

    def _markdown(self, name: str, blocks: Sequence[tuple[Record, Block]]) -> str:
        texts = []
        for record, block in blocks:
            glyph = None
            if block.glyph:
                glyph = entry_format.glyph_path(self.root, self.log.folder.name, block.glyph)
                if not glyph.exists():
                    glyph.parent.mkdir(exist_ok=True)  # fails if the journals have been moved
                    write_whole(glyph, block.glyph)
            logged = self.log.records.get(record.id, record)  # a saved copy lacks its `about`
            texts.append(
                entry_format.markdown(
                    block, logged, self.root / name, glyph, self._page_and_night_of
                )
            )
        return "\n".join(texts)

    def _page_and_night_of(self, entry: str) -> tuple[Path, date] | None:
        if not (record := self.log.records.get(entry)):
            return None
        return self.root / (self.of_night(record.night) or record.page), record.night

    def _positions_held(self, name: str, ids: dict[str, int]) -> list[int]:
        """For each marker on a page that is among `ids`, the position that `ids` gives it."""
        found = page_parser.marker_ids(page_parser.text_of(self._bytes(name)))
        return [ids[each] for each in found if each in ids]

    def _bytes(self, name: str) -> bytes:
        """A page's bytes; or none, if it is missing or lies outside the journals folder."""
        path = self.root / name
        inside = not Path(name).anchor and ".." not in Path(name).parts  # a log may say anything
        return page_parser.read(path) if inside and path.is_file() else b""


def _appendable(data: bytes) -> bool:
    """Whether a page is UTF-8, and has room for another entry."""
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    room = len(data) < page_parser.PAGE_LIMIT * 0.9  # for the longest entry, however it is escaped
    return room and not (b"\0" in data and b"<\0!\0-\0-" in data)


def in_line_ends_of(old: bytes, text: str) -> bytes:
    """Text as UTF-8, with the line ends that most of a page has."""
    if b"\r" not in old:
        return text.encode()
    if old.count(b"\r\n") * 2 > old.count(b"\n"):
        text = text.replace("\n", "\r\n")
    elif b"\n" not in old:
        text = text.replace("\n", "\r")
    return text.encode()
