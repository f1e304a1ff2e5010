"""Word what a backup holds and what a restore does, for the terminal and the browser alike."""

from companion.app.backup.reports import BackupContents, RestoreReport
from companion.rules.engine.english import listed
from companion.ui.phrases import counted

NO_WAY_BACK = "Nobody can open it without the passphrase, and a forgotten one cannot be reset."


def contents(held: BackupContents) -> str:
    """`2 games, 14 nights and 9,210 words`"""
    games, nights = counted(held.games, "game"), counted(held.nights, "night")
    return f"{games}, {nights} and {counted(held.words, 'word')}"


def changes(report: RestoreReport) -> list[str]:
    """A line for each kind of change. They read the same before a restore and after it."""
    counts = report.counts
    lines = {
        counted(len(counts.games), "new game"): counts.games,
        f"{counted(len(counts.played), 'game')} brought up to date": counts.played,
        f"{_entries(counts.entries, 'new ')}, of {counted(counts.words, 'word')}": counts.entries,
        f"{_entries(counts.reworded)} in the backup’s newer wording": counts.reworded,
        f"{counted(counts.files, 'other file')}, such as glyphs, pictures and drafts": counts.files,
    }
    told = [line for line, count in lines.items() if count]
    if removed := _entries_and_files(counts.removed_entries, counts.removed_files):
        told.append(f"{removed} deleted on the other device, and so set aside here")
    if counts.rivals:
        told.append(
            f"Two wordings of one text, in {_some(counts.rivals)}. Both are kept, and where they "
            "differ they are private until you take the %% marks off"
        )
    if counts.undecided:
        told.append(
            f"Another version of {_some(counts.undecided)}, of which it cannot be told that it is "
            "the newer. Yours stays, and the backup’s is set aside"
        )
    return told or (["Pages and drafts tidied to match the backup"] if report.changes else [])


def left_out(report: RestoreReport) -> str:
    """What the backup has that was deleted here, if anything."""
    counts = report.counts
    some = _entries_and_files(counts.left_out_entries, counts.left_out_files)
    return f"Left out, because deleted here: {some}." if some else ""


def involves_deletions(report: RestoreReport) -> bool:
    """Whether undeleting would make a difference."""
    counts = report.counts
    return bool(left_out(report) or counts.removed_entries or counts.removed_files)


def _entries(count: int, kind: str = "") -> str:
    return counted(count, f"{kind}entry", f"{kind}entries")


def _entries_and_files(entries: int, files: int) -> str:
    parts = {_entries(entries): entries, counted(files, "file"): files}
    return " and ".join(part for part, count in parts.items() if count)


def _some(names: list[str]) -> str:
    return listed(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3:,} more"])
