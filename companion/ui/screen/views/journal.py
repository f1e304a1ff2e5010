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
from companion.ui.screen.paint.text import BLANK, Lines, rule, stacked, styled, suited, wrap
from companion.ui.screen.panel import Key, Painted, PanelHost

if TYPE_CHECKING:
    from companion.app.writing.search import Hit

_MOST_HITS = 50


def _entry_lines(entry: Entry, width: int) -> Lines:
    state = " · undone" if entry.undone else " · left for later" if entry.waiting else ""
    head = (
        wrap(styled(suited(entry.heading, "title"), (state, "soft")), width)
        if entry.heading
        else []
    )
    asked = [suited(entry.prompt, "quote")] if entry.prompt else []
    asked += [suited(" ".join(entry.notes), "soft")] if entry.notes else []
    head += [styled(("│ ", "faint"), line) for part in asked for line in wrap(part, width - 2)]
    prose = styled(entry.prose.strip("\n"), style="soft" if entry.undone else "ink")
    return head + (wrap(prose, width) if entry.prose.strip() else [])


class JournalView(TextView):
    """Shows one night's entries: the night of the `entry` with this id, or else the last."""

    def __init__(self, host: PanelHost, session: Session, entry: str | None = None) -> None:
        super().__init__(host)
        self._session, self._scroll_to_entry = session, entry
        self._load_entries()
        sought = next((each.night for each in self._entries if each.id == entry), None)
        self._show_night(self._nights.index(sought) if sought else len(self._nights) - 1)
        self.window.top = 10**9  # scrolled to the end

    def _load_entries(self) -> None:
        self._entries = self._session.entries()
        self._nights: list[date] = list(dict.fromkeys(entry.night for entry in self._entries))

    def _show_night(self, at: int) -> None:
        self._at, count = max(0, min(at, len(self._nights) - 1)), len(self._nights)
        self.title = phrases.day(self._nights[self._at]) if count else "The journal"
        self.aside = f"night {self._at + 1} of {count}" if count else ""
        self.reset()

    def lines(self, width: int) -> Lines:
        if not self._nights:
            return [styled(("Nothing is written yet.", "quote"))]
        lines: Lines = []
        for entry in self._entries:
            if entry.night == self._nights[self._at]:
                if entry.id == self._scroll_to_entry:
                    self.window.top, self._scroll_to_entry = max(0, len(lines) - 1), None
                lines += [*_entry_lines(entry, width), BLANK]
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
        self._show_night(self._at + (1 if key == "right" else -1))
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
            self._load_entries()
            self._show_night(self._at)
            self.host.pages_changed()


class SearchResults(Listing):
    verb = "Read"

    def __init__(self, host: PanelHost, session: Session, query: str) -> None:
        super().__init__(host)
        self.title = f"Search: {query}"
        self._session, self._task = session, BackgroundTask(host)
        self._choices: list[Choice] = []
        self._task.run(
            "Searching", partial(host.library.search, query, limit=_MOST_HITS), self._found
        )

    def _found(self, hits: list["Hit"]) -> None:
        self.about = "" if hits else "Nothing holds all of those words."
        self._choices = [
            Choice(
                f"{phrases.day(hit.night)} · {hit.heading or hit.path.name}",
                hit.excerpt,
                partial(self._open_hit, hit),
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

    def _open_hit(self, hit: "Hit") -> None:
        host, session = self.host, self._session
        if not (hit.game and hit.entry):
            host.say(f"That is at line {hit.line} of {hit.path}.")
            return
        if hit.game != session.id:
            session = host.library.open(hit.game)
        host.open(JournalView(host, session, hit.entry))


def _captioned_quote(about: str, words: str, width: int) -> Lines:
    quoted = wrap(styled(in_quotes(words), style="prompt"), width, "  ") if words else []
    return wrap(suited(about, "gold"), width) + quoted


class RecapView(TextView):
    title = "The story so far"

    def __init__(self, host: PanelHost, session: Session) -> None:
        super().__init__(host)
        self._recap = session.recap()

    def lines(self, width: int) -> Lines:
        recap = self._recap
        facts = wrap(styled(("Goal: ", "soft"), recap.goal), width) if recap.goal else []
        facts += [line for fact in recap.facts for line in wrap(suited(fact, "soft"), width)]
        story, act = [], 0
        for quote in recap.story:
            if act < quote.act <= len(recap.acts):
                act = quote.act
                story.append([rule(recap.acts[act - 1], width)])
            story.append(
                _captioned_quote(f"{phrases.day(quote.night)} · {quote.heading}", quote.text, width)
            )
        if recap.arcs:
            story.append([rule("Friends and foes", width)])
        story += [
            _captioned_quote(
                f"{arc.name}: {phrases.arc(arc)}", arc.quote.text if arc.quote else "", width
            )
            for arc in recap.arcs
        ]
        if recap.lore:
            story.append([rule("Lore", width)])
        story += [
            _captioned_quote(f"{c.name} ({phrases.lore(c)})", c.sentence, width) for c in recap.lore
        ]
        threads = [[rule("Open threads", width)]] if recap.threads else []
        for thread in recap.threads:
            lines = wrap(suited(thread.fact), width)
            if thread.quote:
                lines += wrap(styled(in_quotes(thread.quote.text), style="quote"), width, "  ")
            threads.append(lines)
        warnings = [wrap(styled((worded(each), "soft")), width) for each in recap.warnings]
        return stacked((facts, *warnings, *story, *threads))
