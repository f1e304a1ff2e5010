"""Which night a moment, or a file, belongs to."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from pathlib import Path


def night_of(moment: datetime, turns_at: time = time(4)) -> date:
    """The date on which this night began, by the clock on the player's wall."""
    small_hours = moment.time() < turns_at.replace(tzinfo=None)
    return moment.date() - timedelta(days=1 if small_hours else 0)


def night_in_name(path: Path) -> date | None:
    """The date in a file's name, if it has one."""
    if found := re.search(r"\d{4}-\d\d-\d\d", path.name):
        with suppress(ValueError):
            return date.fromisoformat(found[0])
    return None


def night_of_file(path: Path) -> date:
    """The date in a file's name, or else the night on which it was last changed."""
    with suppress(OSError, ValueError, OverflowError):
        return night_in_name(path) or night_of(datetime.fromtimestamp(path.stat().st_mtime))
    return date.today()
