"""Choose the book's format and options, and export it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from companion.app.publishing import book_file
from companion.app.publishing.export import (
    PAPERS,
    ExportExists,
    ExportOptions,
    ExportResult,
    usual_paper,
)
from companion.app.session import Session
from companion.base.errors import CompanionError
from companion.base.messages import joined
from companion.base.printing import one_line
from companion.base.prose import shortened
from companion.ui.screen.background_task import BackgroundTask
from companion.ui.screen.chooser import Choice
from companion.ui.screen.dialogs import AskLine, Confirm, Listing
from companion.ui.screen.paint.text import Lines, stacked, styled, wrap
from companion.ui.screen.panel import Key, Painted, PanelHost

_FORMATS = {
    "pdf": ("PDF", "to print and bind"),
    "epub": ("EPUB", "for an e-reader"),
    "html": ("Web page", "one file, for any browser"),
    "md": ("Markdown", "plain text, to work on"),
    "booklet": ("Booklet", "to fold and sew at home"),
    "print": ("Paperback", "for a printer, with a cover"),
    "vault": ("Linked notes", "for Obsidian"),
}


class ExportView(Listing):
    title = "Make the book"
    about = "Private text, between %% marks, is left out."

    def __init__(self, host: PanelHost, session: Session) -> None:
        super().__init__(host)
        self._session, self._task = session, BackgroundTask(host)
        self._choices = book_file.public_choices(session)
        self._options = ExportOptions(
            paper="", prompts=self._choices.prompts, mechanics=self._choices.mechanics
        )
        self._made: ExportResult | None = None

    def choices(self) -> Sequence[Choice]:
        now = self._options
        paper = PAPERS[(PAPERS.index(now.paper or usual_paper("")) + 1) % len(PAPERS)]
        changes = (
            ("c", "Contents", "the spells alone" if now.spells_only else "the whole journal"),
            ("p", "Prompts", "printed" if now.prompts else "left out"),
            ("m", "Mechanics", "printed" if now.mechanics else "left out"),
            ("s", "Paper size", now.paper.capitalize() or "A5; a paperback 6x9"),
            ("w", "Words", "only your own" if now.only_mine else "yours and the game's"),
            ("a", "Earlier wordings", "in an appendix" if now.appendix else "left out"),
        )
        changed = (
            replace(now, spells_only=not now.spells_only),
            replace(now, prompts=not now.prompts),
            replace(now, mechanics=not now.mechanics),
            replace(now, paper=paper),
            replace(now, only_mine=not now.only_mine),
            replace(now, appendix=not now.appendix),
        )
        formats = [
            Choice(name, note, partial(self.make, format), str(number))
            for number, (format, (name, note)) in enumerate(_FORMATS.items(), 1)
        ]
        settings = [
            Choice(label, f"‹ {note} ›", partial(setattr, self, "_options", options), key)
            for (key, label, note), options in zip(changes, changed, strict=True)
        ]
        fields = [
            Choice(
                what.title(),
                shortened(one_line(text), 40) or "none",
                partial(self._edit_title_page, what, text),
                what[0],
            )
            for what, text in (
                ("title", self._choices.title),
                ("dedication", self._choices.dedication),
            )
        ]
        return [*formats, *settings, *fields]

    def _edit_title_page(self, what: str, text: str) -> None:
        """Ask for a new title or dedication, as `what` says, and remember it for this game."""

        def take(typed: str) -> None:
            if typed != one_line(text):  # else a dedication of several lines would lose them
                book_file.check(book_file.public_choices(self._session, {what: typed}))
                book_file.change(self._session, {what: typed})
                self._choices = book_file.public_choices(self._session)

        about = "It is remembered for this game's books. Leave it empty for none."
        self.host.open(AskLine(self.host, f"The {what}", about, one_line(text), take))

    def paint(self, width: int, height: int) -> Painted:
        outcome: Lines = []
        if self._task.busy:
            outcome = self._task.paint(width)
        elif made := self._made:
            outcome = [
                styled(("Your book is ready:", "title")),
                *wrap(styled(str(made.path)), width),
            ]
            outcome += wrap(styled(made.advice), width) if made.advice else []
            outcome += wrap(styled(joined(*made.warnings), style="red"), width)
        return Painted(stacked((super().paint(width, height - len(outcome) - 1).above, outcome)))

    def keys(self) -> list[Key]:
        if self._task.busy:  # this view alone can say where the book went
            return [Key("escape", "Back", lambda: self.host.say("The book is nearly bound."))]
        return super().keys()

    def make(self, format: str, *, again: bool = False) -> None:
        """Export in the background. `again` replaces an existing file without asking."""
        binding = format if format in ("print", "booklet") else ""
        paper = self._options.paper or usual_paper(binding)
        options = replace(self._options, binding=binding, paper=paper)

        def work() -> ExportResult:
            return self._session.export(
                "pdf" if binding else format, options=options, replace=again
            )

        def failed(error: CompanionError) -> None:
            if not isinstance(error, ExportExists):
                raise error
            text, yes = f"{error.path} is there already.", partial(self.make, format, again=True)
            self.host.open(Confirm(self.host, "Replace the book?", text, "Yes, replace it", yes))

        if not self._task.busy:
            self._made = None
            self._task.run("Binding the book", work, partial(setattr, self, "_made"), failed)
