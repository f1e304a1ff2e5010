"""Reading the journal a night at a time, searching it, and the story so far."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from companion.journal.entries import Entry
from companion.sitting.sitting import Sitting
from companion.ui import wording
from companion.ui.editor import edit_file
from companion.ui.screen.chooser import Choice
from companion.ui.screen.dialogs import AskLine, Listing, Reading
from companion.ui.screen.errand import Errand
from companion.ui.screen.paint.ink import BLANK, Lines, ink, rule, stacked, suited, wrap
from companion.ui.screen.panel import Key, Leaf

if TYPE_CHECKING:
    from companion.journal.index import Hit
    from companion.ui.screen.desk import Desk

_HITS = 50


def _entry(entry: Entry, width: int) -> Lines:
    state = " · undone" if entry.undone else " · left for later" if entry.waiting else ""
    head = (
        wrap(ink(suited(entry.heading, "title"), (state, "soft")), width) if entry.heading else []
    )
    asked = [suited(entry.prompt, "quote")] if entry.prompt else []
    asked += [suited(" ".join(entry.notes), "soft")] if entry.notes else []
    head += [ink(("│ ", "faint"), line) for part in asked for line in wrap(part, width - 2)]
    prose = ink(entry.prose.strip("\n"), style="soft" if entry.undone else "ink")
    return head + (wrap(prose, width) if entry.prose.strip() else [])


class Journal(Reading):
    def __init__(self, desk: "Desk", sitting: Sitting, entry: str | None = None) -> None:
        super().__init__(desk)
        self._sitting, self._sought = sitting, entry
        self._read()
        sought = next((each.night for each in self._entries if each.id == entry), None)
        self._turn_to(self._nights.index(sought) if sought else len(self._nights) - 1)
        self.window.top = 10**9

    def _read(self) -> None:
        self._entries = self._sitting.entries()
        self._nights: list[date] = sorted({entry.night for entry in self._entries})

    def _turn_to(self, at: int) -> None:
        self._at, count = max(0, min(at, len(self._nights) - 1)), len(self._nights)
        self.title = wording.day(self._nights[self._at]) if count else "The journal"
        self.aside = f"night {self._at + 1} of {count}" if count else ""
        self.turn_over()

    def lines(self, width: int) -> Lines:
        if not self._nights:
            return [ink(("Nothing is written yet.", "quote"))]
        lines: Lines = []
        for entry in self._entries:
            if entry.night == self._nights[self._at]:
                if entry.id == self._sought:
                    self.window.top, self._sought = max(0, len(lines) - 1), None
                lines += [*_entry(entry, width), BLANK]
        return lines[:-1]

    def keys(self) -> list[Key]:
        return [
            *super().keys(),
            Key("←→", "Nights", None),
            Key("/ s ctrl+f", "Search", self._search),
            Key("e ctrl+o", "Edit this page", self._edit),
        ]

    def press(self, key: str) -> bool:
        if key not in ("left", "right"):
            return super().press(key)
        self._turn_to(self._at + (1 if key == "right" else -1))
        return True

    def _search(self) -> None:
        def search(query: str) -> None:
            self.desk.open(Found(self.desk, self._sitting, query))

        about = "Every journal in the folder is searched, for entries that hold all of these words."
        self.desk.open(AskLine(self.desk, "Search", about, "", search, verb="Search"))

    def _edit(self) -> None:
        pages = [entry.path for entry in self._entries if entry.night == self._nights[self._at]]
        if not pages:
            self.desk.say("There is no page yet.")
            return
        try:
            with self.desk.app.suspend():
                edit_file(self._sitting.folder.path / pages[-1], self.desk.settings.editor)
        finally:
            self._read()
            self._turn_to(self._at)
            if self.desk.play:
                self.desk.play.read_story()


class Found(Listing):
    verb = "Read"

    def __init__(self, desk: "Desk", sitting: Sitting, query: str) -> None:
        from companion.journal.index import search

        super().__init__(desk)
        self.title = f"Search: {query}"
        self._sitting, self._errand = sitting, Errand(desk)
        self._choices: list[Choice] = []
        self._errand.run(
            "Searching", partial(search, desk.folder.path, query, limit=_HITS), self._found
        )

    def _found(self, hits: list["Hit"]) -> None:
        self.about = "" if hits else "Nothing holds all of those words."
        self._choices = [
            Choice(
                f"{wording.day(hit.night)} · {hit.heading or hit.path.name}",
                hit.excerpt,
                partial(self._read, hit),
                marks=hit.spans,
            )
            for hit in hits
        ]

    def choices(self) -> Sequence[Choice]:
        return self._choices

    def paint(self, width: int, height: int) -> Leaf:
        if self._errand.busy:
            return Leaf([rule(self.title, width), BLANK, *self._errand.paint(width)])
        return super().paint(width, height)

    def _read(self, hit: "Hit") -> None:
        desk, sitting = self.desk, self._sitting
        if not (hit.game and hit.entry):
            desk.say(f"That is at line {hit.line} of {hit.path}.")
            return
        if hit.game != sitting.journal.id:
            sitting = Sitting.open(desk.folder, hit.game, desk.settings)
        desk.open(Journal(desk, sitting, hit.entry))


class Recap(Reading):
    title = "The story so far"

    def __init__(self, desk: "Desk", sitting: Sitting) -> None:
        from companion.sitting.recap import recap

        super().__init__(desk)
        self._recap = recap(sitting)

    def lines(self, width: int) -> Lines:
        told = self._recap
        facts = wrap(ink(("Goal: ", "soft"), told.goal), width)
        facts += [line for fact in told.facts for line in wrap(suited(fact, "soft"), width)]
        story = [
            wrap(suited(f"{wording.day(quote.night)} · {quote.heading}", "gold"), width)
            + wrap(ink(f"“{quote.text}”", style="prompt"), width, "  ")
            for quote in told.story
        ]
        threads = [
            wrap(suited(thread.fact), width)
            + (
                wrap(ink(f"“{thread.quote.text}”", style="quote"), width, "  ")
                if thread.quote
                else []
            )
            for thread in told.threads
        ]
        return stacked((facts, *story, [rule("Open threads", width)] * bool(threads), *threads))
