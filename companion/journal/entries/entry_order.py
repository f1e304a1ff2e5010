"""The one order of a game's entries, which the journal, the recap and the book all keep."""

from collections.abc import Callable, Sequence
from datetime import date

from companion.journal.entries.entry import Entry
from companion.journal.logs.log_lines import Dating


def in_order(written: Sequence[Entry], dating: Callable[[Entry], Dating]) -> list[Entry]:
    """Entries are given in the order of writing, and keep it whatever the clock said.

    Only one whose night the player chose, or may have, moves: it goes under that night.
    """
    nights = [entry.night for entry in written]
    if nights == sorted(nights):
        return list(written)
    runs: dict[date, tuple[date, int]] = {}  # where each night of the clock's comes
    places: list[tuple[date, int] | None] = []
    place, night = (date.min, 0), None
    for entry in written:
        by = dating(entry)
        if by == "clock" or (not by and entry.night >= place[0] and not entry.loose):
            if entry.night != night:
                place, night = (max(place[0], entry.night), place[1] + 1), entry.night
            runs[entry.night] = place
            places.append(place)
        else:
            places.append(None)
    keys = [
        known or runs.get(night, (night, 0)) for known, night in zip(places, nights, strict=True)
    ]
    return [written[at] for at in sorted(range(len(written)), key=keys.__getitem__)]
