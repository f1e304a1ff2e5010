"""Say how many words are in no backup yet."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from companion.base.errors import UserError
from companion.base.files import write_whole
from companion.journal import disk
from companion.journal.folder_scan import cache_file, walk
from companion.journal.merging import ledger
from companion.journal.merging.page_sections import PageSections
from companion.journal.pages import page_parser

_Counted = dict[str, tuple[str, dict[str, int]]]  # of each page, its stamp and its words by digest


@dataclass(frozen=True)
class BackupStatus:
    words: int  # in the entries and notes that no backup has in their present wording
    last: datetime | None  # when this device last made one


def backup_status(root: Path) -> BackupStatus:
    """It reads only the pages that have changed since it was last asked."""
    last, kept = _read_note(root)
    words = {digest: count for _, page in _counted(root).values() for digest, count in page.items()}
    return BackupStatus(sum(count for digest, count in words.items() if digest not in kept), last)


def note_backed_up(root: Path, digests: Iterable[str]) -> None:
    """Record that the player now has a backup with these wordings."""
    _write_note(root, datetime.now().astimezone(), set(digests))


def note_restored(root: Path, digests: Iterable[str]) -> None:
    """Record that these wordings are in a backup too, which was made elsewhere or earlier."""
    last, kept = _read_note(root)
    if not kept.issuperset(digests):
        _write_note(root, last, kept.union(digests))


def _note_file(root: Path) -> Path:
    return root / ledger.FOLDER / f"{disk.machine_id()}.backed-up"


def _read_note(root: Path) -> tuple[datetime | None, set[str]]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        note = json.loads(_note_file(root).read_bytes())
        return datetime.fromisoformat(note["last"]) if note["last"] else None, set(note["digests"])
    return None, set()


def _write_note(root: Path, last: datetime | None, digests: set[str]) -> None:
    note = {"last": last and last.isoformat(), "digests": sorted(digests)}
    with suppress(OSError):  # the count is then too high, which does no harm
        write_whole(_note_file(root), json.dumps(note).encode())


def _counted(root: Path) -> _Counted:
    cache, known = cache_file(root, ".words.json"), _Counted()
    with suppress(OSError, ValueError, TypeError, AttributeError):
        stored = json.loads(cache.read_bytes()).items()
        known = {name: (stamp, dict(words)) for name, (stamp, words) in stored}
    now: _Counted = {}
    for name, stamp in walk(root)[0].items():
        unchanged = name in known and known[name][0] == stamp
        now[name] = known[name] if unchanged else (stamp, _words_on(root / name))
    if now != known:
        with suppress(OSError):
            write_whole(cache, json.dumps(now).encode(), private=True)
    return now


def _words_on(path: Path) -> dict[str, int]:
    with suppress(OSError, UserError):
        if not page_parser.is_export(text := page_parser.text_of(page_parser.read(path))):
            page = PageSections.of(text)
            words = {block.digest: block.words for block in page.blocks}
            words[page.top.digest] = page.top.words
            return {digest: count for digest, count in words.items() if count}
    return {}
