"""Show a search's passage as the journal does: without its signs, and as old if it was reworded."""

import re
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from companion.base.errors import UserError

if TYPE_CHECKING:
    from companion.journal.entries.entry import Entry

_COUNT_WORDINGS = """
SELECT count(DISTINCT prose) FROM passages JOIN texts USING (id) WHERE entry = ? AND prose != ''
"""
# Each stands for the words in its group. None runs past a line, so the lines keep their numbers.
_SIGNED = (
    r"!?\[\[(?:[^\[\]|\n]{0,200}\|)?([^\[\]\n]{1,200})\]\]",
    r"!?\[([^\[\]\n]{0,200})\]\((?:pictures|drawings)/[^)\s]{1,300}\)",
    r"==(?=\S)([^=\n]+)==",
    r"\*\*(?=\S)([^*\n]+)\*\*",
    r"\*(?=\S)([^*\n]+)\*",
    r"(?<!\w)_(?=\S)([^_\n]+)_(?!\w)",
)


def without_signs(prose: str) -> str:
    """Prose less the signs of its marks, names, emphasis and pictures. Those of privacy stay."""
    for pattern in _SIGNED:
        prose = re.sub(pattern, r"\1", prose)
    return prose


class Wordings:
    """Tells an entry's earlier wordings from its present one."""

    def __init__(self, db: sqlite3.Connection, root: Path, games: Mapping[str, str]) -> None:
        self._db, self._root, self._games = db, root, games
        self._entries: dict[str, dict[str, Entry]] = {}  # by the game's tag, then by id

    def is_earlier(self, tag: str, entry: str, prose: str) -> bool:
        """Whether a later wording has replaced this prose. Only then is its game's journal read."""
        if not (entry and prose) or self._db.execute(_COUNT_WORDINGS, (entry,)).fetchone()[0] < 2:
            return False
        if tag not in self._entries:
            self._entries[tag] = self._read(tag)
        now = self._entries[tag].get(entry)
        return bool(now and prose != now.prose and any(prose in each for each in now.earlier))

    def _read(self, tag: str) -> "dict[str, Entry]":
        from companion.journal.folder import Folder
        from companion.journal.journal import Journal

        with suppress(UserError, KeyError):  # a game that cannot be read is searched all the same
            folder = Folder(self._root)
            log = folder.log(self._games[tag])
            head = log.heads[0] if log.heads else log.head()
            entries = Journal(folder.catalogue, log, head, folder.host).entries()
            return {each.id: each for each in entries}
        return {}
