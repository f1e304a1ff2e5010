"""What a backup holds, and what a restore does, as data for a front end to word."""

from dataclasses import dataclass, field
from pathlib import Path

from companion.journal.merging.changes import MergeCounts
from companion.journal.merging.journal_copy import JournalCopy


@dataclass(frozen=True)
class BackupContents:
    games: int
    nights: int
    words: int  # of the player's own, on the pages


@dataclass(frozen=True)
class BackupReport:
    """A backup that has been read back, and found whole."""

    path: Path
    size: int  # in bytes
    encrypted: bool
    contents: BackupContents
    warnings: tuple[str, ...] = ()
    digests: frozenset[str] = field(default=frozenset(), repr=False)  # of the wordings in it


@dataclass(frozen=True)
class RestoreReport:
    """What a restore would do, or has done."""

    contents: BackupContents
    counts: MergeCounts
    changes: bool  # whether any page, log or other file is written or removed
    forks: tuple[str, ...] = ()  # afterwards: the games that wait for a branch to be chosen
    set_aside: Path | None = None  # afterwards: where what it replaced or removed is kept


def contents_of(copy: JournalCopy) -> BackupContents:
    nights = {block.night for id, block in copy.logged.items() if id in copy.places}
    words = sum(copy.words.values()) + sum(page.own_words for page in copy.pages.values())
    return BackupContents(len(copy.logs), len(nights), words)


def wording_digests(copy: JournalCopy) -> frozenset[str]:
    """The digest of every block and every page's top, and of each copy of a block that has more."""
    digests = {each for key, each in copy.digests.items() if not key.startswith(("file:", "game:"))}
    doubled = {page for pages in copy.places.values() if len(pages) > 1 for page in pages}
    blocks = (block for page in doubled for block in copy.sections(page).blocks)
    return frozenset(digests | {block.digest for block in blocks})
