"""List a game's nights and entries, for a player who is choosing what goes into their book."""

from dataclasses import dataclass
from datetime import date

from companion.app.publishing.night_numbers import journal_titles, night_titles
from companion.app.reading.game_reader import GameReader
from companion.base.printing import one_line
from companion.base.prose import parse, shortened
from companion.journal.entries.entry import Entry
from companion.press.book.scenes import INTERLUDES

_OPENING = 90  # characters
_PRINTED_WITHOUT_PROSE = (*INTERLUDES, "meeting", "naming")  # kinds of entry


@dataclass(frozen=True)
class OutlineEntry:
    id: str
    opening: str  # of its prose, or else its heading
    prompt: str  # the opening of that; empty if none is printed


@dataclass(frozen=True)
class OutlineNight:
    date: date
    usual_title: str
    takes_title: bool  # it is a night of the story, and not only of the ending
    entries: tuple[OutlineEntry, ...]


def outline(session: GameReader) -> list[OutlineNight]:
    """Each night that has something to print, with only its public words."""
    entries = session.public_entries()
    titles, numbered = journal_titles(entries), night_titles(session)
    by_night: dict[date, list[OutlineEntry]] = {}
    for entry in filter(_is_printed, entries):
        opening = parse(entry.prose).line or entry.heading or "A picture"
        prompt = one_line(entry.prompt) if entry.prose.strip() or entry.waiting else ""
        by_night.setdefault(entry.night, []).append(
            OutlineEntry(entry.id, shortened(opening, _OPENING), shortened(prompt, _OPENING))
        )
    return [
        OutlineNight(night, titles[night], night in numbered, tuple(listed))
        for night, listed in by_night.items()
    ]


def _is_printed(entry: Entry) -> bool:
    always = entry.about.get("kind") in _PRINTED_WITHOUT_PROSE
    return bool(entry.prose.strip() or entry.waiting or always)
