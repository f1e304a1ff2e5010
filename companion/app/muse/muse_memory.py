"""Keep a game's public passages ready for recall, as its pages now stand."""

import threading
from collections.abc import Sequence
from functools import partial
from operator import is_not
from typing import TYPE_CHECKING

from companion.app.quoting.mentions import mentions
from companion.app.reading.game_reader import GameReader
from companion.base import paths
from companion.base.files import slug
from companion.base.prose import parse
from companion.journal.entries.entry import Entry
from companion.journal.folder import Folder
from companion.journal.search import search_index
from companion.muse.calls import Call
from companion.muse.models.backends import Backends
from companion.muse.recall.recall_index import Passage, QuotableEntry, RecallIndex, passages

if TYPE_CHECKING:
    from companion.muse.recall.embeddings import Embeddings


class JournalMemory:
    """Finds a game's earlier passages. It has its own reader, so as not to hold the game's lock."""

    def __init__(self, session: GameReader, backends: Backends) -> None:
        self._session, self._backends = session, backends
        self._lock = threading.Lock()
        self._reader: GameReader | None = None
        self._written: dict[str, tuple[Entry, QuotableEntry]] = {}
        self._index: tuple[list[Entry], RecallIndex] = ([], RecallIndex([]))
        self._embeddings: Embeddings | None = None

    def entries(self, call: Call) -> list[Entry]:
        """The public entries that have prose, oldest first."""
        with call.holding(self._lock):
            written = self._current().written
            return [self._written[each.entry][0] for each in written]

    def recall(self, wordings: Sequence[str], call: Call, skip: str = "") -> list[Passage]:
        """`wordings` are one query, with each name by which its subject has gone."""
        game = self._session.journal.id
        holding = partial(search_index.holding, self._session.folder.path, game=game)
        with call.holding(self._lock):
            index, embeddings = self._current(), None
            if index.written and self._backends.can_recall():
                cache = paths.cache_dir() / "recall" / f"{slug(game[-40:])}.2.sqlite"
                embeddings = self._embeddings = self._embeddings or self._backends.embeddings(
                    cache, "Reading the journal"
                )
            return index.recall(wordings, holding, embeddings, call, skip)

    def unwritten_names(self, query: str, call: Call) -> list[str]:
        with call.holding(self._lock):
            return self._current().unwritten_names(query)

    def about(self, names: Sequence[str], call: Call, *, person: bool) -> list[Passage]:
        """Every sentence that names it, in the order written: a passage for each entry."""
        return [
            Passage(entry.id, entry.night, entry.heading, " ".join(said), 1)
            for entry, said in mentions(names, self.entries(call), person=person)
        ]

    def _current(self) -> RecallIndex:
        """The index of the public entries, made again if any has changed."""
        if self._reader is None:
            folder = Folder(self._session.folder.path, self._session.host)
            self._reader = GameReader(folder, folder.open(self._session.id), self._session.settings)
        self._reader.refresh()
        entries = self._reader.public_entries()
        if len(entries) != len(self._index[0]) or any(map(is_not, entries, self._index[0])):
            on_pages = {entry.id: entry for entry in self._reader.journal.entries()}
            written = {}
            for entry in entries:
                old = self._written.get(entry.id)
                if old and old[0] is entry:
                    written[entry.id] = old
                else:
                    written[entry.id] = _with_quotable(entry, on_pages.get(entry.id))
            self._written = written
            self._index = (entries, RecallIndex([each for _, each in self._written.values()]))
        return self._index[1]


def _with_quotable(entry: Entry, on_page: Entry | None) -> tuple[Entry, QuotableEntry]:
    story = parse(entry.prose).story
    whole = on_page is not None and not on_page.earlier and story.split() == on_page.prose.split()
    return entry, QuotableEntry(
        entry.id, entry.night, entry.heading, entry.prompt, passages(story), whole, entry.loose
    )
