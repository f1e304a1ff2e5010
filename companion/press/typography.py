"""Curl quotation marks, word dates and ordinals, and guess a text's language."""

import re
from datetime import date

_QUOTE = re.compile("['\"]")
_ELISION = re.compile(r"(?:tis|twas|twere|twill|til|em|cause|\d\ds?)\b", re.IGNORECASE)
_CURLS = {"'": "‘’", '"': "“”"}


def curled(text: str, before: str = " ") -> str:
    """Text with a printer's quotation marks. `before` is the character that comes before it."""
    last = before

    def curl(match: re.Match[str]) -> str:
        nonlocal last
        previous = text[match.start() - 1] if match.start() else before
        previous = last if previous in _CURLS else previous
        following = text[match.end() : match.end() + 1]
        after_dash = previous in "—–-" and following.isalnum()
        opens = after_dash or previous.isspace() or previous in "([{“‘«"
        if match[0] == "'" and _ELISION.match(text, match.end()):
            opens = False
        last = _CURLS[match[0]][not opens]
        return last

    return _QUOTE.sub(curl, text)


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


def day(night: date) -> str:
    """`Friday, 25 December 2026`"""
    return f"{night:%A}, {night.day} {night:%B %Y}"


def span(first: date, last: date) -> str:
    """`November – December 2026`"""
    if (first.year, first.month) == (last.year, last.month):
        return f"{last:%B %Y}"
    return f"{first:%B}{f' {first.year}' * (first.year != last.year)} – {last:%B %Y}"


def language_of(text: str) -> str:
    """A language to hyphenate by, guessed from the alphabet alone."""
    alphabets = {"en": "[a-z]", "ru": "[а-я]", "el": "[α-ω]"}
    return max(alphabets, key=lambda code: len(re.findall(alphabets[code], text)))
