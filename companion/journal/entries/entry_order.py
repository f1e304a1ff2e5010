"""The one order of a game's entries, which the journal, the recap and the book all keep."""

from collections.abc import Callable, Sequence
from datetime import date

from companion.journal.entries.entry import Entry
from companion.journal.logs.log_lines import Dating


def in_order(written: Sequence[Entry], dating: Callable[[Entry], Dating]) -> list[Entry]:
    """Sort entries, which are given in the order of writing, into the order of reading.

    They keep their order whatever the clock said. Only one whose night the player chose, or may
    have, moves: it goes under that night. `dating` says who chose an entry's night.
    """
    nights = [entry.night for entry in written]
    if nights == sorted(nights):
        return list(written)
    # Entries that the clock dated come in runs of one night. A run's sort key is the latest night
    # so far and a count, so it never goes down. Any other entry takes the key of its night's run.
    runs: dict[date, tuple[date, int]] = {}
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
