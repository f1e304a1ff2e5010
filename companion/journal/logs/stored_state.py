"""Store the state after a move: whole now and then, and otherwise as a patch.

A patch is on the state of the move above it in the same file, so each machine's log can be read by
itself. It also repeats that move's patch, so that a damaged line costs no move but its own.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from companion.journal.logs.state_patch import Patch, difference, patched, without_overwritten

JsonState = dict[str, Any]

# A state is stored whole again once the patches since the last whole one are this many times its
# size. That bounds both what reading a state costs, and the share of a log that whole ones take.
_PATCHES_PER_WHOLE = 8


def compact(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode("ascii")


class StoredState:
    """A state as a log holds it: JSON text, whole or a patch.

    It is parsed only when it is wanted: states are most of a log, and few ever are.
    """

    def __init__(self, text: bytes, bases: Sequence[str] = ()) -> None:
        """With `bases`, the ids of the two moves above it, the text is a patch."""
        self.text, self.bases = text, tuple(bases)
        self._value: JsonState | None = None
        self._base: StoredState | None = None
        self._skips_a_move = False
        self._patch_bytes = 0  # since the last whole state, its own included

    @classmethod
    def whole(cls, state: JsonState) -> "StoredState":
        stored = cls(compact(state))
        stored._value = state
        return stored

    @classmethod
    def after(cls, above: Mapping[str, "StoredState"], whole: "StoredState") -> "StoredState":
        """How to store a state after the last two of a file, given by their moves' ids."""
        if len(above) < 2:
            return whole
        (older_id, older), (last_id, last) = above.items()
        changes = difference(last.value, whole.value)
        repeated = without_overwritten(difference(older.value, last.value), changes)
        text = compact({"changes": changes, "before": repeated})
        is_due = last._patch_bytes + len(text) > len(whole.text) * _PATCHES_PER_WHOLE
        return whole if is_due else cls(text, (last_id, older_id))

    def link(self, above: Mapping[str, "StoredState"]) -> bool:
        """Find the base of a patch among the moves above it. Says whether the state can be had."""
        base_id = next((each for each in self.bases if each in above), None)
        if base_id is None:
            return not self.bases
        self._base, self._skips_a_move = above[base_id], base_id != self.bases[0]
        self._patch_bytes = self._base._patch_bytes + len(self.text)
        return True

    @property
    def value(self) -> JsonState:
        """The state itself. It shares parts with other states, and must not be modified."""
        unread, stored = [], self
        while stored._value is None and stored._base:
            unread.append(stored)
            stored = stored._base
        if stored._value is None:
            stored._value = json.loads(stored.text)
        value: JsonState = stored._value
        for stored in reversed(unread):
            stored._value = value = patched(value, stored._patch())
        return value

    def _patch(self) -> Patch:
        parts: dict[str, Patch] = json.loads(self.text)
        return parts["before"] + parts["changes"] if self._skips_a_move else parts["changes"]
