"""Choose words of power by sliding a selection over a page of the book."""

from dataclasses import replace

from rich.text import Text

from companion.app.reading.snapshot import WordChoice
from companion.rules.engine import cards
from companion.rules.engine.protocol import Decision
from companion.ui import phrases
from companion.ui.screen.decisions.decision_panel import ROOMY, DecisionPanel
from companion.ui.screen.dialogs import AskLine
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.paint.events import event_lines
from companion.ui.screen.paint.text import (
    BLANK,
    Lines,
    at_most,
    beside,
    blank_if,
    boxed,
    centred,
    click_style,
    clickable,
    fit,
    flow,
    rule,
    styled,
    suited,
    wrap,
)
from companion.ui.screen.panel import Key, Painted, ScrollWindow


class WordPicker(DecisionPanel):
    """A page of the book, on which a run of words is selected from the word at `_start`."""

    table = "none"

    def __init__(self, game: GameController, decision: Decision, words: WordChoice) -> None:
        super().__init__(game, replace(decision, note=""))
        self._source = decision.note
        self._words = words
        self._page, self._count, self._suggested = words.page, words.count, words.starts
        self._start = self._suggested[0] if self._suggested else 0
        self._positions: list[tuple[int, int]] = []  # each word's row and column, as last painted
        self._scroll = ScrollWindow()

    @property
    def _selected_words(self) -> str:
        return self._words.run(self._start)

    def paint(self, width: int, height: int) -> Painted:
        roomy = height >= ROOMY
        head = [rule(self.decision.title, width, self._source)]
        if roomy:
            head += [BLANK, *self.body(width, roomy), BLANK]
        else:
            card = cards.sign(self.main_view.card) if self.main_view else "card"
            words = phrases.counted(self._count, "word")
            gives = f"The {card} gives {words} of power. Slide along the page to choose."
            head += at_most(event_lines(self.game.events, width), 1, width)
            head += wrap(suited(gives, "strong"), width)
        runs = [
            clickable(
                styled((f"{n} ", "key"), (self._words.run(start), "soft")),
                str(n),
            )
            for n, start in enumerate(self._suggested, 1)
        ]
        foot = centred(wrap(styled(f"“{self._selected_words}”", style="title"), width), width)
        listed = [fit(run, min(width, max(r.cell_len for r in runs))) for run in runs]
        if roomy or self._count < 4:
            foot += centred([BLANK, *listed] if roomy else flow(runs, width, "   "), width)
        foot = blank_if(roomy) + foot
        rows = height - len(head) - len(foot) - 2
        return Painted([*head, *self._page_box(width, rows), *foot])

    def _page_box(self, width: int, rows: int) -> Lines:
        """The page in a frame, scrolled to the selection; or whole, if it fits in two columns."""
        inner, text = width - 4, self._highlighted_page()
        lines, half = self._wrap_and_locate_words(text, inner), (inner - 3) // 2
        longest = max(line.cell_len for line in lines)
        if len(lines) > rows and longest <= half and len(lines) <= rows * 2:
            cut = (len(lines) + 1) // 2
            return boxed(beside((lines[:cut], half), (lines[cut:], half), gap=3), width)
        first = self._positions[self._start][0]
        last = self._positions[min(self._start + self._count, len(self._positions)) - 1][0]
        self._scroll.top = max(0, min(max(self._scroll.top, last + 2 - rows), first - 1))
        margin = Text(" " * ((inner - longest) // 2))
        shown = self._scroll.cut([margin + line for line in lines], inner, rows)
        return boxed([fit(line, inner) for line in shown], width)

    def _highlighted_page(self) -> Text:
        """The page's text, with each word clickable, and the selection and suggestions marked."""
        page, text = self._page, styled(self._page.text, style="ink")
        for at, span in enumerate(page.spans):
            text.stylize(click_style(f"word:{at}"), *span)
        for start in (*self._suggested, self._start):
            spans = page.spans[start : start + self._count]
            text.stylize("chosen" if start == self._start else "hinted", spans[0][0], spans[-1][1])
        return text

    def _wrap_and_locate_words(self, text: Text, width: int) -> Lines:
        """Wrap the page, and record where each word lands, for the arrow keys."""
        lines, starts, at = wrap(text, width), [], 0
        for line in lines:
            starts.append(at := max(at, text.plain.find(line.plain, at)))
            at += len(line)
        self._positions = []
        for begins, _ in self._page.spans:
            row = max(row for row, start in enumerate(starts) if start <= begins)
            self._positions.append((row, begins - starts[row]))
        return lines

    def keys(self) -> list[Key]:
        turn = self.game.session.turn_page
        return [
            Key("enter", "Take", lambda: self.game.answer(self._selected_words)),
            Key("←→↑↓", "Slide", None),
            Key("tab", "Suggest", self._next_suggestion),
            Key(
                "n ctrl+p",
                "New page",
                lambda: self.game.move(turn),
                "Open the book at another page",
            ),
            Key("o", "Own", self._own_words, "Type words from a book of your own"),
        ]

    def press(self, key: str) -> bool:
        numbered = {str(n): start for n, start in enumerate(self._suggested, 1)}
        rows = {"up": -1, "down": 1, "wheel_up": -1, "wheel_down": 1, "pageup": -8, "pagedown": 8}
        if key in numbered:
            start = numbered[key]
        elif key in ("left", "right"):
            start = self._start + (1 if key == "right" else -1)
        elif key in ("home", "end"):
            start = 0 if key == "home" else len(self._page.words)
        elif key in rows:
            start = self._word_rows_away(rows[key])
        elif key.startswith("word:"):
            start = int(key.removeprefix("word:"))
        else:
            return False
        self._start = max(0, min(start, len(self._page.words) - self._count))
        return True

    def _word_rows_away(self, rows: int) -> int:
        """The index of the word nearest to so many rows below the selection, or above it."""
        row, column = self._positions[self._start]
        beyond = [at for at, place in enumerate(self._positions) if (place[0] - row) * rows > 0]

        def distance(at: int) -> tuple[int, int]:
            return abs(self._positions[at][0] - row - rows), abs(self._positions[at][1] - column)

        return min(beyond, key=distance, default=self._start)

    def _next_suggestion(self) -> None:
        runs = self._suggested or (self._start,)
        following = runs.index(self._start) + 1 if self._start in runs else 0
        self._start = runs[following % len(runs)]

    def _own_words(self) -> None:
        words = "one word" if self._count == 1 else f"{self._count} words that stand together"
        about = f"Open any book, and type {words}."
        self.host.open(AskLine(self.host, self.decision.title, about, "", self.game.answer))
