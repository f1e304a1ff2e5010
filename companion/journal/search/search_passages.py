"""Cut a Markdown file into the passages that a search can find."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from companion.base.errors import UserError
from companion.base.files import slug
from companion.journal.folder_scan import TAG
from companion.journal.logs.log import Log
from companion.journal.logs.log_lines import Record
from companion.journal.night import night_in_name, night_of_file
from companion.journal.pages import escaping, page_parser, page_properties, quote_links

# The properties that every page is given, which would match too often.
_GIVEN = re.compile(f"(?m)^(?:{page_properties.GIVEN})\n")


@dataclass(frozen=True)
class SearchPassage:
    """An entry, or text outside any."""

    entry: str  # of an amendment, the entry that it amends
    tag: str
    night: date
    line: int
    heading: str
    prompt: str
    prose: str


class PassageReader:
    """Reads the files of one journals folder."""

    def __init__(self, root: Path, games: Mapping[str, str]) -> None:
        self.root, self.games = root, games
        self._records: dict[str, Mapping[str, Record]] = {}

    def of(self, name: str) -> Iterator[SearchPassage]:
        """A file's passages. An export has none, nor has a file that `check` says is unreadable."""
        path = self.root / name
        try:
            text = page_parser.text_of(page_parser.read(path))
        except (OSError, UserError):
            return
        found = page_parser.scan(text)
        if found.export:
            return
        last = next((piece.id for piece in found.pieces if piece.id), "")
        named = night_in_name(path)
        for piece in found.pieces:
            last = piece.id or last
            parts = page_parser.parts(piece)
            prompt = "\n".join((quote_links.TOKEN.sub("…", parts.prompt), *parts.notes))
            prose, line = parts.prose, piece.line
            if not piece.id and piece.head is None:
                rows = ["" if self._is_title(row, last, name) else row for row in piece.body]
                line += next((index for index, row in enumerate(rows) if row.strip()), 0)
                prompt, prose = (
                    _GIVEN.sub("", found.front).strip("-\n "),
                    escaping.unprotect(escaping.trim(rows)),
                )
            if parts.heading or prompt.strip() or prose:
                night = self._night(piece.amends) or named or self._night(last)
                night = night or night_of_file(path)
                yield SearchPassage(
                    piece.amends or piece.id,
                    last[:TAG],
                    night,
                    line,
                    parts.heading,
                    prompt.strip(),
                    prose,
                )

    def _is_title(self, line: str, entry: str, name: str) -> bool:
        """Whether this is the title that the page was given, which would match too often."""
        title = page_parser.TITLE.fullmatch(line) if entry else None
        return bool(title and slug(title[1]) in f"{name} {self.games.get(entry[:TAG])}")

    def _night(self, entry: str) -> date | None:
        """The night of an entry by its log: for its amendments, or a page with no date."""
        tag = entry[:TAG]
        if tag in self.games and tag not in self._records:
            log = Log(self.root / "games" / self.games[tag])
            with suppress(UserError):
                log.read()
            self._records[tag] = log.records
        record = self._records.get(tag, {}).get(entry)
        return record.night if record else None
