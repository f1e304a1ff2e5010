"""Making the book."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from companion.base.errors import Trouble
from companion.press.manuscript import PAPERS, Options
from companion.rules.protocol import Refusal
from companion.sitting.sitting import Sitting
from companion.ui.screen.chooser import Choice
from companion.ui.screen.dialogs import Confirm, Listing
from companion.ui.screen.errand import Errand
from companion.ui.screen.paint.ink import Lines, ink, stacked, wrap
from companion.ui.screen.panel import Key, Leaf

if TYPE_CHECKING:
    from companion.sitting.binding import Bound
    from companion.ui.screen.desk import Desk

_FORMATS = {
    "pdf": ("PDF", "to print and bind"),
    "epub": ("EPUB", "for an e-reader"),
    "html": ("Web page", "one file, for any browser"),
    "md": ("Markdown", "plain text, to work on"),
}


class Binding(Listing):
    title = "Make the book"
    about = "Private text, between %% marks, is left out."

    def __init__(self, desk: "Desk", sitting: Sitting) -> None:
        super().__init__(desk)
        self._sitting, self._errand = sitting, Errand(desk)
        self._options = Options()
        self._bound: Bound | None = None

    def choices(self) -> Sequence[Choice]:
        now = self._options
        paper = PAPERS[(PAPERS.index(now.paper) + 1) % len(PAPERS)]
        changes = (
            ("c", "Contents", "the spells alone" if now.spells_only else "the whole journal"),
            ("p", "Prompts", "printed" if now.prompts else "left out"),
            ("m", "Mechanics", "printed" if now.mechanics else "left out"),
            ("s", "Paper size", now.paper.title()),
        )
        changed = (
            replace(now, spells_only=not now.spells_only),
            replace(now, prompts=not now.prompts),
            replace(now, mechanics=not now.mechanics),
            replace(now, paper=paper),
        )
        return [
            Choice(name, note, partial(self.bind, format), str(number))
            for number, (format, (name, note)) in enumerate(_FORMATS.items(), 1)
        ] + [
            Choice(label, f"‹ {note} ›", partial(setattr, self, "_options", options), key)
            for (key, label, note), options in zip(changes, changed, strict=True)
        ]

    def paint(self, width: int, height: int) -> Leaf:
        outcome: Lines = []
        if self._errand.busy:
            outcome = self._errand.paint(width)
        elif bound := self._bound:
            outcome = [ink(("Your book is ready:", "title")), *wrap(ink(str(bound.path)), width)]
            outcome += wrap(ink(" ".join(bound.warnings), style="red"), width)
        return Leaf(stacked((super().paint(width, height - len(outcome) - 1).above, outcome)))

    def keys(self) -> list[Key]:
        if self._errand.busy:  # the press is reading the game, which must stand still
            return [Key("escape", "Back", lambda: self.desk.say("The book is nearly bound."))]
        return super().keys()

    def bind(self, format: str, *, again: bool = False) -> None:
        options = self._options

        def work() -> "Bound":
            from companion.sitting.binding import export

            return export(self._sitting, format, options=options, replace=again)

        def failed(error: Trouble | Refusal) -> None:
            from companion.sitting.binding import Exists

            if not isinstance(error, Exists):
                raise error
            text, yes = f"{error.path} is there already.", partial(self.bind, format, again=True)
            self.desk.open(Confirm(self.desk, "Replace the book?", text, "Yes, replace it", yes))

        if not self._errand.busy:
            self._bound = None
            self._errand.run("Binding the book", work, partial(setattr, self, "_bound"), failed)
