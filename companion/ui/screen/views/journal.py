"""Reading the journal a night at a time, searching it, and the story so far."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from companion.app.reading.snapshot import Entry
from companion.app.session import Session
from companion.base.prose import in_quotes
from companion.ui import phrases
from companion.ui.external_editor import edit_file
from companion.ui.remedies import worded
from companion.ui.screen.background_task import BackgroundTask
from companion.ui.screen.chooser import Choice
from companion.ui.screen.dialogs import AskLine, Listing, TextView
from companion.ui.screen.paint.text import BLANK, Lines, ink, rule, stacked, suited, wrap
from companion.ui.screen.panel import Key, Painted, PanelHost

if TYPE_CHECKING:
    from companion.app.writing.search import Hit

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


class JournalView(TextView):
    def __init__(self, host: PanelHost, session: Session, entry: str | None = None) -> None:
        super().__init__(host)
        self._session, self._sought = session, entry
        self._read()
        sought = next((each.night for each in self._entries if each.id == entry), None)
        self._turn_to(self._nights.index(sought) if sought else len(self._nights) - 1)
        self.window.top = 10**9

    def _read(self) -> None:
        self._entries = self._session.entries()
        self._nights: list[date] = list(dict.fromkeys(entry.night for entry in self._entries))

    def _turn_to(self, at: int) -> None:
        self._at, count = max(0, min(at, len(self._nights) - 1)), len(self._nights)
        self.title = phrases.day(self._nights[self._at]) if count else "The journal"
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
            self.host.open(SearchResults(self.host, self._session, query))

        about = "Every journal in the folder is searched, for entries that hold all of these words."
        self.host.open(AskLine(self.host, "Search", about, "", search, verb="Search"))

    def _edit(self) -> None:
        page = self._session.page_file(self._nights[self._at]) if self._nights else None
        if page is None:
            self.host.say("There is no page yet.")
            return
        try:
            with self.host.app.suspend():
                edit_file(page, self.host.settings.editor)
        finally:
            self._read()
            self._turn_to(self._at)
            self.host.pages_changed()


class SearchResults(Listing):
    verb = "Read"

    def __init__(self, host: PanelHost, session: Session, query: str) -> None:

        super().__init__(host)
        self.title = f"Search: {query}"
        self._session, self._task = session, BackgroundTask(host)
        self._choices: list[Choice] = []
        self._task.run("Searching", partial(host.library.search, query, limit=_HITS), self._found)

    def _found(self, hits: list["Hit"]) -> None:
        self.about = "" if hits else "Nothing holds all of those words."
        self._choices = [
            Choice(
                f"{phrases.day(hit.night)} · {hit.heading or hit.path.name}",
                hit.excerpt,
                partial(self._read, hit),
                marks=hit.spans,
            )
            for hit in hits
        ]

    def choices(self) -> Sequence[Choice]:
        return self._choices

    def paint(self, width: int, height: int) -> Painted:
        if self._task.busy:
            return Painted([rule(self.title, width), BLANK, *self._task.paint(width)])
        return super().paint(width, height)

    def _read(self, hit: "Hit") -> None:
        host, session = self.host, self._session
        if not (hit.game and hit.entry):
            host.say(f"That is at line {hit.line} of {hit.path}.")
            return
        if hit.game != session.id:
            session = host.library.open(hit.game)
        host.open(JournalView(host, session, hit.entry))


def _said(about: str, words: str, width: int) -> Lines:
    quoted = wrap(ink(in_quotes(words), style="prompt"), width, "  ") if words else []
    return wrap(suited(about, "gold"), width) + quoted


class RecapView(TextView):
    title = "The story so far"

    def __init__(self, host: PanelHost, session: Session) -> None:

        super().__init__(host)
        self._recap = session.recap()

    def lines(self, width: int) -> Lines:
        told = self._recap
        facts = wrap(ink(("Goal: ", "soft"), told.goal), width) if told.goal else []
        facts += [line for fact in told.facts for line in wrap(suited(fact, "soft"), width)]
        story, act = [], 0
        for quote in told.story:
            if quote.act > act and told.acts[quote.act - 1 :]:
                act = quote.act
                story.append([rule(told.acts[act - 1], width)])
            story.append(_said(f"{phrases.day(quote.night)} · {quote.heading}", quote.text, width))
        story += [[rule("Friends and foes", width)]] * bool(told.arcs)
        story += [
            _said(f"{arc.name}: {phrases.arc(arc)}", arc.quote.text if arc.quote else "", width)
            for arc in told.arcs
        ]
        story += [[rule("Lore", width)]] * bool(told.lore)
        story += [_said(f"{c.name} ({phrases.lore(c)})", c.sentence, width) for c in told.lore]
        threads = [
            wrap(suited(thread.fact), width)
            + (
                wrap(ink(in_quotes(thread.quote.text), style="quote"), width, "  ")
                if thread.quote
                else []
            )
            for thread in told.threads
        ]
        lacking = [wrap(ink((worded(each), "soft")), width) for each in told.warnings]
        return stacked(
            (facts, *lacking, *story, [rule("Open threads", width)] * bool(threads), *threads)
        )
