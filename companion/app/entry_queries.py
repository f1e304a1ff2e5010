"""Find particular entries: the last written, those left for later, a spell's own."""

import re

from companion.app.game_reader import GameReader
from companion.app.quoting import quotable, told
from companion.journal.entries import Entry
from companion.rules.view import View


def last_written(session: GameReader) -> tuple[Entry, str] | None:
    """The latest entry with prose, and its last paragraph."""
    written = [entry for entry in told(session.entries()) if not entry.loose]
    if not written:
        return None
    return written[-1], re.split(r"\n\s*\n", quotable(written[-1]))[-1]


def waiting(session: GameReader) -> list[Entry]:
    """The prompts that were left for later, oldest first."""
    return [entry for entry in session.entries() if entry.waiting and not entry.undone]


def earlier_stops(session: GameReader) -> list[Entry]:
    """On a Quest, what has been written for the same spell so far."""
    view = session.view
    if not isinstance(view, View) or not view.stops or view.spell is None:
        return []
    return [
        entry
        for entry in told(session.entries())
        if entry.about.get("spell") == view.spell.number
        and entry.about.get("kind") in ("quest", "research")
    ]


def effect_of(session: GameReader, spell: int) -> Entry | None:
    """The entry that says what a finished spell does."""
    about_it = (e for e in session.entries() if e.about.get("spell") == spell and not e.undone)
    return next((entry for entry in about_it if entry.about.get("kind") == "spell"), None)
