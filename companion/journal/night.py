"""Which night a moment belongs to."""

from datetime import date, datetime, time, timedelta


def night_of(moment: datetime, turns_at: time = time(4)) -> date:
    """The date on which this night began, by the clock on the player's wall."""
    small_hours = moment.time() < turns_at.replace(tzinfo=None)
    return moment.date() - timedelta(days=1 if small_hours else 0)
