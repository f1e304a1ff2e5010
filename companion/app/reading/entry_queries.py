"""Find particular entries: the last written, those left for later, a spell's own."""

from companion.app.quoting.muse_mark import without_muse_lines
from companion.app.quoting.quotations import quotable_entries
from companion.app.reading.game_reader import GameReader
from companion.base.prose import parse
from companion.journal.entries.entry import Entry
from companion.rules.grimoire.view import View

FREE_HEADING = "Between turns"


def last_written(session: GameReader) -> tuple[Entry, str] | None:
    """The latest entry with prose, and its last paragraph."""
    for entry in reversed(session.public_entries()):
        if not entry.loose and parse(entry.prose).story:
            prose = parse(entry.prose)
            blocks = (prose.public[b.start : b.end] for b in prose.blocks if b.kind == "paragraph")
            last = next((text for text in reversed([*blocks]) if parse(text).story), prose.story)
            return entry, without_muse_lines(last).strip()
    return None


def waiting(session: GameReader) -> list[Entry]:
    """The prompts that were left for later, oldest first."""
    return [entry for entry in session.entries() if entry.waiting and not entry.undone]


def earlier_stops(session: GameReader) -> list[Entry]:
    """On a Quest, what has been written for the same spell so far."""
    view = session.view
    if not isinstance(view, View) or not view.stops or view.spell is None:
        return []
    about_it = [e for e in session.public_entries() if e.about.get("spell") == view.spell.number]
    return quotable_entries(
        [entry for entry in about_it if entry.about.get("kind") in ("quest", "research")]
    )


def effect_of(session: GameReader, spell: int) -> Entry | None:
    """The entry that says what a finished spell does."""
    about_it = (e for e in session.entries() if e.about.get("spell") == spell and not e.undone)
    return next((entry for entry in about_it if entry.about.get("kind") == "spell"), None)
