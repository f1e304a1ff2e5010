"""Write dates and the titles of nights in English words."""

from datetime import date

_FIRST_TO_NINETEENTH = (
    "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth Thirteenth "
    "Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth"
)
_STEMS_OF_TENS = ("Twent", "Thirt", "Fort", "Fift", "Sixt", "Sevent", "Eight", "Ninet")


def ordinal(number: int) -> str:
    """`Twenty-first`; from 100 on, `100th`."""
    tens, units = divmod(number, 10)
    if number < 20:
        return _FIRST_TO_NINETEENTH.split()[number - 1]
    if number < 100:
        return _STEMS_OF_TENS[tens - 2] + (f"y-{ordinal(units).lower()}" if units else "ieth")
    ending = "th" if tens % 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(units, "th")
    return f"{number}{ending}"


def night_title(number: int) -> str:
    return f"The {ordinal(number)} Night"


def day(night: date) -> str:
    """`Friday, 25 December 2026`"""
    return f"{night:%A}, {day_month_year(night)}"


def day_month_year(night: date, *, after_day: str = " ") -> str:
    """`25 December 2026`. `after_day` may be a space that does not break."""
    return f"{night.day}{after_day}{night:%B %Y}"


def day_and_month(night: date) -> str:
    """`25 December`"""
    return f"{night.day} {night:%B}"
