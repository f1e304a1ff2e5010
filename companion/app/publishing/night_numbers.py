"""Number and name a game's nights as its book does, and find the one that a player means."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from companion.app.reading.game_reader import GameReader
from companion.base.dates import night_title
from companion.base.errors import UserError
from companion.base.prose import public
from companion.journal.entries.entry import Entry
from companion.press.book.manuscript import ManuscriptEntry, numbered_nights, story_and_ending


def night_titles(session: GameReader) -> dict[date, str]:
    """The nights of the story, as the book heads them."""
    return _numbered(_outline(session.public_entries()))


def journal_titles(entries: Sequence[Entry]) -> dict[date, str]:
    """A title for every night that has an entry, also for one that the book does not count."""
    outline = _outline(entries)
    return (
        {entry.night: "Between Nights" for entry in outline}
        | {entry.night: "The Wizard" for entry in outline if entry.kind == "wizard"}
        | {entry.night: "The Ending" for entry in story_and_ending(outline)[1]}
        | _numbered(outline)
    )


def night_named(session: GameReader, typed: str) -> date:
    """The night that a player means by a date, by its number in the book, or by `last`."""
    typed = typed.strip().lower()
    with suppress(ValueError):
        return date.fromisoformat(typed if "-" in typed else "")
    entries = _outline(session.public_entries())
    nights = list(numbered_nights(entries))
    written = [entry.night for entry in entries if entry.prose.strip()]
    if typed == "tonight":
        return session.night
    if typed == "last":
        return (written or nights or [session.night])[-1]
    if re.fullmatch(r"\d{1,6}", typed) and 0 < int(typed) <= len(nights):
        return nights[int(typed) - 1]
    numbers = f"a number from 1 to {len(nights)}, " if nights else ""
    raise UserError(
        f"There is no night “{typed[:40]}”. "
        f"Give {numbers}a date such as {session.night}, or “last”."
    )


def _numbered(outline: Sequence[ManuscriptEntry]) -> dict[date, str]:
    return {night: night_title(number) for night, number in numbered_nights(outline).items()}


def _outline(entries: Sequence[Entry]) -> list[ManuscriptEntry]:
    """As much of the manuscript as tells which nights count. It loads no state."""
    return [
        ManuscriptEntry(
            entry.night,
            entry.about.get("kind", ""),
            notes=entry.notes,
            prose=public(entry.prose),
            undone=entry.undone,
            waiting=entry.waiting,
            loose=entry.loose,
        )
        for entry in entries
    ]
