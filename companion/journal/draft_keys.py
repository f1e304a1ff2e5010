"""Work out the key under which a draft is kept.

It is a digest of the answers that led to the draft's decision. So a draft is offered again when
those moves are made again, after an undo or after a sync has rolled the log back, and no change to
the shape of a state can lose it.
"""

import json
import zlib
from collections.abc import Mapping
from typing import Any

from companion.journal.drafts import Drafts
from companion.journal.logs.log import Log
from companion.journal.logs.log_lines import MoveLine


def key_after(key: str, answer: Mapping[str, Any]) -> str:
    """The key that follows from another by one more answer."""
    return f"{zlib.crc32(json.dumps([key, answer], sort_keys=True).encode()):08x}"


def key_at(log: Log, line: MoveLine) -> str:
    """The key for the decision that waits after a line. If it stores none, it is worked out."""
    unkeyed, move = dict[str, MoveLine](), log.in_force(line)
    earlier: MoveLine | None = move
    while earlier and not earlier.draft_key and earlier.id not in unkeyed:
        unkeyed[earlier.id] = earlier
        earlier = log.before(earlier)
    key = earlier.draft_key if earlier else ""
    for each in reversed(unkeyed.values()):
        key = key_after(key, each.answer)
    return key


def migrate_drafts(drafts: Drafts, log: Log, head: MoveLine) -> None:
    """Give today's keys to the drafts of format 1 that could be offered from this head on.

    Format 1 kept a draft under the hash of a state. These are the head's, and those of moves that
    were taken back and may be made again.
    """
    from hashlib import sha256

    if (move := log.in_force(head)).format > 1:
        return
    in_force = log.moves_in_force(head)
    undone = [each for each in log.moves.values() if each.id not in in_force and not each.restores]
    keys = drafts.keys()
    for each in (move, *undone):
        old = sha256(json.dumps(each.state, sort_keys=True).encode()).hexdigest()[:16]
        if old in keys:
            drafts.rekey(old, key_at(log, each))
