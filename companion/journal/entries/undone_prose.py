"""Find the prose to offer again at a prompt whose answer was taken back."""

from collections.abc import Callable

from companion.journal.entries.entry import PageContents
from companion.journal.logs.log import Log
from companion.journal.logs.log_lines import MoveLine
from companion.journal.pages.entry_format import Block


def undone_prose(
    log: Log, head: MoveLine, prompt: str, lost: dict[str, Block], read: Callable[[], PageContents]
) -> str:
    """The prose last written at this state, or for this prompt, and then taken back.

    `lost` holds the blocks saved at this state by moves that a rolled-back log has forgotten.
    """
    moves, in_force = log.moves, log.moves_in_force(head)
    gone = moves.keys() - in_force.keys() if len(moves) > len(in_force) else ()
    undone = [moves[each] for each in gone if moves[each].entries]
    here = {
        record.id
        for line in undone
        if any(record.words or record.wanted for record in line.entries)
        and (before := log.before(line))
        and before.state == head.state
        for record in line.entries
    }
    if not (here or lost or (undone and prompt)):
        return ""
    entries, asked = read().entries, prompt.split()
    found = (
        [e for e in entries if e.prose and (e.id in here or e.id in lost)] if here or lost else []
    )
    last = log.before(head)  # of several, the one just taken back
    found.sort(key=lambda e: last is not None and log.made_by.get(e.id) == last.id)
    if not found and asked and any(e.undone and e.prompt.split() == asked for e in entries):
        same = [entry for entry in entries if entry.prose and entry.prompt.split() == asked]
        found = [entry for entry in same[-1:] if entry.undone]
    forgotten = log.noted("forgotten")
    kept = [block.prose for name, block in lost.items() if block.prose and name not in forgotten]
    if found:
        return found[-1].prose
    return kept[-1] if kept else ""
