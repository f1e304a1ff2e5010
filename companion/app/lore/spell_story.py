"""Find the entries that tell of a spell after it was made: its limit, and where it was cast."""

from collections.abc import Sequence

from companion.app.quoting.mentions import last_about
from companion.journal.entries.entry import Entry


def limit_of(spell: int, entries: Sequence[Entry]) -> Entry | None:
    return last_about([e for e in entries if e.about.get("kind") == "limit"], "spell", spell)


def castings(spell: int, entries: Sequence[Entry]) -> list[Entry]:
    """The trials in which the spell with this number was cast, alone or with another."""
    return [entry for entry in entries if spell in spells_cast(entry)]


def spells_cast(entry: Entry) -> tuple[int, ...]:
    numbers = (entry.about.get(key, 0) for key in ("spell", "with"))
    return tuple(filter(None, numbers)) if entry.about.get("kind") == "trial" else ()
