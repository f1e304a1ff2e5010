"""Say what kind of move an undo has taken back."""

from collections.abc import Mapping
from typing import Any

# By the key under which the log keeps a move that answered no decision.
_SAID = {
    "pass": "The pass is taken back, and the first prompt returns.",
    "turn_page": "The book is turned back to the page before.",
    "drawing": "The last change to the glyph is taken back.",
    "amend": "The last correction is taken back.",
    "lore": "The last correction is taken back.",
}


def taken_back(answer: Mapping[str, Any]) -> str:
    """The sentence for a move, from its `answer` in the log."""
    return next(
        (_SAID[key] for key in answer if key in _SAID),
        "The last move is taken back. Your writing stays.",
    )
