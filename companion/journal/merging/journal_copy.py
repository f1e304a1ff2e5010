"""Read one copy of the journals, in a folder or a backup, and keep only digests of it."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import IO, NamedTuple, Protocol

from companion.base import encoding
from companion.base.progress import Progress
from companion.journal.folder_scan import is_page_name
from companion.journal.logs.log import is_log
from companion.journal.logs.log_lines import NewerFormat, Record, decode
from companion.journal.merging.history import digest_of
from companion.journal.merging.page_sections import PageBlock, PageSections, one_of_copies
from companion.journal.pages import page_parser

_IN_A_GAME = re.compile(r"games/([^/]+)/([^/]+)")


class FileSource(Protocol):
    """Files by their names from the journals folder, with `/` between the parts."""

    @property
    def sizes(self) -> Mapping[str, int]: ...

    def open(self, name: str) -> IO[bytes]: ...


class LoggedAmendment(NamedTuple):
    """A late answer or a rewording. They sort as the log has them."""

    n: int
    log: str
    id: str
    amends: str
    replaces: bool


class LoggedBlock(NamedTuple):
    game: str
    night: date
    rank: tuple[int, str, int]  # in the order of writing: its line's `n`, its log, and its place


@dataclass(frozen=True)
class PageOutline:
    ids: tuple[str, ...]  # of its blocks
    own_words: int  # above them


class JournalCopy:
    """A copy's pages, logs and other files. Their text is read again whenever it is wanted."""

    def __init__(self, source: FileSource, doing: str, progress: Progress | None = None) -> None:
        self.source = source
        self.digests: dict[str, str] = {}  # by the keys of a ledger
        self.checksums: dict[str, str] = {}  # the SHA-256 of every file
        self.pages: dict[str, PageOutline] = {}
        self.places: dict[str, list[str]] = {}  # of each block, the pages that have it
        self.words: dict[str, int] = {}  # of each block
        self.logs: dict[str, dict[str, list[int]]] = {}  # by game and name, a hash of each line
        self.logged: dict[str, LoggedBlock] = {}
        self.amendments: dict[str, LoggedAmendment] = {}
        self.newer_log = ""  # one that a later version has written to
        self.sections = lru_cache(maxsize=8)(self._sections)
        done, total = 0, sum(map(weight, source.sizes.values()))
        for name, size in sorted(source.sizes.items()):
            self._read(name, size)
            done += weight(size)
            if progress:
                progress(doing, done / total)
        for id, places in self.places.items():
            if len(places) > 1:
                block = self.block(id)
                self.digests[id], self.words[id] = block.digest, block.words
        for game, logs in self.logs.items():
            self.digests[f"game:{game}"] = lines_digest(*logs.values())

    def block(self, id: str) -> PageBlock:
        pages = map(self.sections, dict.fromkeys(self.places[id]))
        return one_of_copies([each for page in pages for each in page.blocks if each.id == id])

    def bytes_of(self, name: str) -> bytes:
        with self.source.open(name) as file:
            return file.read()

    def log_lines(self, name: str) -> Iterator[bytes]:
        """The lines of a log that are not blank, in ASCII and without their ends."""
        with self.source.open(name) as file:
            wide = file.read(2) in (b"\xff\xfe", b"\xfe\xff")
            file.seek(0)
            if wide:
                lines = iter(
                    encoding.decode(file.read(page_parser.PAGE_LIMIT)).encode().split(b"\n")
                )
            else:
                lines = iter(lambda: file.readline(page_parser.PAGE_LIMIT), b"")
            yield from filter(None, map(bytes.strip, lines))

    def _sections(self, name: str) -> PageSections:
        return PageSections.of(page_parser.text_of(self.bytes_of(name)))

    def _read(self, name: str, size: int) -> None:
        if is_page_name(name) and size <= page_parser.PAGE_LIMIT:
            data = self.bytes_of(name)
            self.checksums[name] = hashlib.sha256(data).hexdigest()
            if not page_parser.is_export(text := page_parser.text_of(data)):
                return self._add_page(name, PageSections.of(text))
        with self.source.open(name) as file:
            self.checksums[name] = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        if game := game_of_log(name):
            return self._add_log(game, name)
        self.digests[f"file:{name}"] = self.checksums[name][:16]

    def _add_page(self, name: str, page: PageSections) -> None:
        self.pages[name] = PageOutline(tuple(each.id for each in page.blocks), page.top.words)
        self.digests[f"page:{name}"] = page.top.digest
        for block in page.blocks:
            self.places.setdefault(block.id, []).append(name)
            self.digests[block.id], self.words[block.id] = block.digest, block.words

    def _add_log(self, game: str, name: str) -> None:
        hashes = self.logs.setdefault(game, {}).setdefault(name, [])
        for raw in self.log_lines(name):
            hashes.append(int.from_bytes(hashlib.blake2b(raw, digest_size=8).digest()))
            with suppress(ValueError):  # a damaged line is carried as it is
                try:
                    line = decode(raw)
                except NewerFormat:
                    self.newer_log = name
                    continue
                for record in line.entries:
                    self._add_record(record, game, line.n, name)

    def _add_record(self, record: Record, game: str, n: int, log: str) -> None:
        self.logged.setdefault(
            record.id, LoggedBlock(game, record.night, (n, log, len(self.logged)))
        )
        if record.amends and not record.remark:
            found = LoggedAmendment(n, log, record.id, record.amends, record.replaces)
            self.amendments.setdefault(record.id, found)


def game_of_log(name: str) -> str:
    """The game whose log has this name, or nothing if it is no log's."""
    found = _IN_A_GAME.fullmatch(name)
    return found[1] if found and is_log(found[2]) else ""


def lines_digest(*logs: list[int]) -> str:
    """A digest of all the lines of a game, whichever files they are in."""
    return digest_of(sorted({line for log in logs for line in log}))


def weight(size: int) -> int:
    """A file's share of the work, for showing progress. Opening one costs as much as some bytes."""
    return size + 200_000
