"""What a returning player needs to be reminded of."""

import re

from companion.journal.entries import Entry
from companion.rules.view import View
from companion.sitting.quoting import quotable, told
from companion.sitting.sitting import Sitting


def last_written(sitting: Sitting) -> tuple[Entry, str] | None:
    """The latest entry with prose, and its last paragraph."""
    written = [entry for entry in told(sitting.entries()) if not entry.loose]
    if not written:
        return None
    return written[-1], re.split(r"\n\s*\n", quotable(written[-1]))[-1]


def waiting(sitting: Sitting) -> list[Entry]:
    """The prompts that were left for later, oldest first."""
    return [entry for entry in sitting.entries() if entry.waiting and not entry.undone]


def earlier_stops(sitting: Sitting) -> list[Entry]:
    """On a Quest, what has been written for the same spell so far."""
    view = sitting.view
    if not isinstance(view, View) or not view.stops or view.spell is None:
        return []
    return [
        entry
        for entry in told(sitting.entries())
        if entry.about.get("spell") == view.spell.number
        and entry.about.get("kind") in ("quest", "research")
    ]


def effect_of(sitting: Sitting, spell: int) -> Entry | None:
    """The entry that says what a finished spell does."""
    about_it = (e for e in sitting.entries() if e.about.get("spell") == spell and not e.undone)
    return next((entry for entry in about_it if entry.about.get("kind") == "spell"), None)
