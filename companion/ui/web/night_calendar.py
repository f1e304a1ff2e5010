"""Lay the journal's nights out as a month of a calendar."""

from calendar import Calendar
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from companion.app.publishing.journal_html import Night

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


@dataclass(frozen=True)
class Month:
    title: str
    weeks: list[list[int]]  # the number of each day, with 0 for those of other months
    nights: dict[int, Night]  # by that number
    before: Night | None  # the nearest that lie in other months
    after: Night | None


def month_of(day: date, nights: Sequence[Night]) -> Month:
    """The month that holds a day. `nights` are all the journal's, oldest first."""
    first = day.replace(day=1)
    return Month(
        f"{day:%B %Y}",
        Calendar().monthdayscalendar(day.year, day.month),
        {each.date.day: each for each in nights if each.date.replace(day=1) == first},
        next((each for each in reversed(nights) if each.date < first), None),
        next((each for each in nights if each.date.replace(day=1) > first), None),
    )
