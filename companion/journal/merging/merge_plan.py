"""Put the parts of a merge together."""

from dataclasses import dataclass

from companion.journal.merging.changes import FileChange, MergeCounts
from companion.journal.merging.entry_merge import EntryMerge
from companion.journal.merging.file_merge import file_changes
from companion.journal.merging.ledger import Ledger
from companion.journal.merging.log_merge import log_changes
from companion.journal.merging.page_merge import PageMerge
from companion.journal.merging.verdicts import Judge


@dataclass(frozen=True)
class MergePlan:
    """The changes in the order to make them, and the ledger to save once all are made."""

    changes: list[FileChange]
    ledger: Ledger
    counts: MergeCounts


def plan_merge(judge: Judge) -> MergePlan:
    """Pages come before logs: an entry that is in a log and on no page counts as deleted."""
    counts = MergeCounts()
    entries = EntryMerge(judge, counts)
    pages = PageMerge(judge, entries, counts).changes()
    files = list(file_changes(judge, counts))
    logs = list(log_changes(judge, entries, counts))
    arriving = [change for change in files if not change.removes]
    going = [change for change in files if change.removes]
    return MergePlan([*arriving, *pages, *logs, *going], judge.ledger, counts)
