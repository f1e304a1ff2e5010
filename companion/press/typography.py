"""Word dates and ordinals."""

from datetime import date

_SMALL = (
    "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth Thirteenth "
    "Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth"
)
_TENS = ("Twent", "Thirt", "Fort", "Fift", "Sixt", "Sevent", "Eight", "Ninet")


def ordinal(number: int) -> str:
    """`Twenty-first`; from 100 on, `100th`."""
    tens, units = divmod(number, 10)
    if number < 20:
        return _SMALL.split()[number - 1]
    if number < 100:
        return _TENS[tens - 2] + (f"y-{ordinal(units).lower()}" if units else "ieth")
    ending = "th" if tens % 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(units, "th")
    return f"{number}{ending}"


def night_title(number: int) -> str:
    return f"The {ordinal(number)} Night"


def day(night: date) -> str:
    """`Friday, 25 December 2026`"""
    return f"{night:%A}, {night.day} {night:%B %Y}"


def span(first: date, last: date) -> str:
    """`November – December 2026`"""
    if (first.year, first.month) == (last.year, last.month):
        return f"{last:%B %Y}"
    return f"{first:%B}{f' {first.year}' * (first.year != last.year)} – {last:%B %Y}"
