"""Work out which logs a merge writes. A game ends with every line of both sides."""

from collections.abc import Iterator

from companion.journal.merging.changes import FileChange, MergeCounts
from companion.journal.merging.entry_merge import EntryMerge
from companion.journal.merging.journal_copy import lines_digest
from companion.journal.merging.verdicts import Judge

# While several logs of a game arrive, one file has them all, so that no move lacks its parent.
_INTERIM = "restoring"

_Logs = dict[str, list[int]]  # a game's, by name, each as the hashes of its lines


def log_changes(judge: Judge, entries: EntryMerge, counts: MergeCounts) -> Iterator[FileChange]:
    ours, theirs = judge.ours, judge.theirs
    standing = [id for id in ours.logged.keys() | theirs.logged.keys() if entries.stands(id)]
    with_pages = {
        side.logged[id].game for side in (ours, theirs) for id in standing if id in side.logged
    }
    their_logs = _by_our_names(ours.logs, theirs.logs)
    renamed = theirs.logs.keys() - their_logs.keys()
    for game in sorted({*judge.keys("game"), *their_logs} - renamed):
        key, here, there = f"game:{game}", ours.logs.get(game, {}), their_logs.get(game, {})
        verdict = judge.verdict(key)
        # A game counts as deleted only once its pages are gone too.
        if game not in with_pages and (verdict == "left-out" or (verdict == "take" and not there)):
            yield from (FileChange(name, displaces=True) for name in here)
            counts.removed_files += len(here)
            counts.left_out_files += len(there)
            judge.settle(key, None)
            continue
        if changes := _gained(game, here, there):
            (counts.played if here else counts.games).append(game)
        yield from changes
        judge.settle(key, lines_digest(*here.values(), *there.values()) if here or there else None)


def _by_our_names(ours: dict[str, _Logs], theirs: dict[str, _Logs]) -> dict[str, _Logs]:
    """Their games, by the names that they have here. The player may have renamed a folder."""
    by_first_line = {lines[0]: game for game in ours for lines in ours[game].values() if lines}
    found: dict[str, _Logs] = {}
    for game, logs in theirs.items():
        same = (by_first_line.get(lines[0]) for lines in logs.values() if lines)
        name = game if game in ours else next(filter(None, same), game)
        found.setdefault(name, {}).update(logs)
    return found


def _gained(game: str, ours: _Logs, theirs: _Logs) -> list[FileChange]:
    """The changes that give our logs of a game every line of theirs."""
    left_over = [name for name in ours if _is_interim(name)]
    logs = {name: lines for name, lines in ours.items() if name not in left_over}
    known = {line for lines in logs.values() for line in lines}
    changes = []
    for name in sorted(theirs, key=lambda name: (_is_interim(name), name)):
        lines = theirs[name]
        if known.issuperset(lines):
            continue
        usual = f"games/{game}/{name.rpartition('/')[2]}"
        begun = (each for each in (usual, *logs) if _begins(lines, logs.get(each)))
        # Two folders on one machine, or a damaged line, make logs of one name that differ. The
        # copy's name sorts after the other's, so that a machine still knows its own moves.
        stem = f"games/{game}/restored" if _is_interim(name) else usual.removesuffix(".jsonl")
        spare = f"{stem}_{lines_digest(lines)[:8]}.jsonl"
        target = next(begun, spare if usual in logs or _is_interim(name) else usual)
        changes.append(FileChange(target, copies=(name,)))
        logs[target] = lines
        known.update(lines)
    if len(changes) > 1:
        sources = tuple(change.copies[0] for change in changes)
        all_lines = lines_digest(*(theirs[name] for name in sources))
        interim = f"games/{game}/{_INTERIM}-{all_lines[:8]}.jsonl"
        changes = [FileChange(interim, copies=sources), *changes, FileChange(interim)]
    removed = {change.name for change in changes if change.removes}
    spent = [name for name in left_over if known.issuperset(ours[name]) and name not in removed]
    return changes + [FileChange(name) for name in spent]


def _begins(lines: list[int], beginning: list[int] | None) -> bool:
    return beginning is not None and lines[: len(beginning)] == beginning


def _is_interim(name: str) -> bool:
    return name.rpartition("/")[2].startswith(f"{_INTERIM}-")
