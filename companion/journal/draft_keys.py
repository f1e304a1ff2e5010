"""Work out the key under which a draft is kept: the id of the move after which it was typed."""

import json

from companion.journal.drafts import Drafts
from companion.journal.logs.log import Log
from companion.journal.logs.log_lines import MoveLine


def gather_drafts(drafts: Drafts, log: Log, head: MoveLine) -> str:
    """Return the key of the drafts for a head, first moving to it any typed in the same state.

    A move that is taken back and made again has a new id. This lets it still find what was typed
    after it.
    """
    move = log.in_force(head)
    if move.format == 1:
        drafts.rekey(_format_1_key(move), move.id)
    in_force = log.moves_in_force(head)
    if len(log.moves) > len(in_force):
        for key in {draft.key for draft in drafts.all("md", "saving")}:
            undone = None if key in in_force else log.moves.get(key)
            if undone and undone.state == move.state:
                drafts.rekey(key, move.id)
    return move.id


def _format_1_key(move: MoveLine) -> str:
    """Format 1 kept a draft under the hash of a state."""
    from hashlib import sha256

    return sha256(json.dumps(move.state, sort_keys=True).encode()).hexdigest()[:16]
