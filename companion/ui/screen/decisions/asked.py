"""What every decision's panel shows above its answer: the story, what just happened, the prompt."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from companion.rules import cards
from companion.rules.cards import JOKER, Card
from companion.rules.protocol import Decision, Event
from companion.sitting import memory
from companion.sitting.quoting import excerpt
from companion.ui.screen.paint import art
from companion.ui.screen.paint.ink import (
    BLANK,
    Lines,
    at_most,
    beside,
    centred,
    flourish,
    flow,
    ink,
    padded,
    rule,
    stacked,
    suited,
    wrap,
)
from companion.ui.screen.panel import Key, Panel, Window

if TYPE_CHECKING:
    from companion.ui.screen.play import Play

ROOMY = 28  # rows, from which cards are drawn large and lines are spaced out
_UNDER_STORY = 34  # rows that the story always leaves to the decision
_QUOTED = 1500  # characters from the end of an entry: more than the story has room for


def happenings(events: Sequence[Event], width: int, *, apart: bool = False) -> Lines:
    """What a move brought about. Talk is set `apart`, a line to each speaker."""
    said = [event.text for event in events if event.text]
    return wrap(suited(("\n" if apart else " ").join(said), "soft"), width) if said else []


class Asked(Panel):
    table = "glance"

    def __init__(self, play: "Play", decision: Decision) -> None:
        super().__init__(play.desk)
        self.play, self.decision = play, decision
        self.window = Window(from_end=True)
        view = play.table
        self.at_cards = view if view and not view.interlude else None
        self._earlier = memory.earlier_stops(play.sitting) if view and view.stops else []

    def keys(self) -> list[Key]:
        if not self.decision.passable:
            return []
        passing = self.play.sitting.pass_prompt
        return [
            Key("ctrl+p", "Pass", lambda: self.play.move(passing), "Pass this prompt for another")
        ]

    def press(self, key: str) -> bool:
        return self.window.press(key)

    def head(self, width: int, height: int, spare: int) -> Lines:
        """All that stands above the answer, leaving it at least `spare` rows."""
        story = self.story(width, height - max(_UNDER_STORY, spare + 12))
        roomy = height >= ROOMY
        title = [rule(self.decision.title, width, self.aside()), *[BLANK] * roomy]
        title += self._stops(width) + [BLANK] * (roomy and bool(self._stops(width)))
        rows = height - spare - len(story) - len(title)
        body = self.body(width, roomy)
        if not story:
            earlier = self._earlier_in_brief(width)
            fitting = rows - len(body) - 1
            body = stacked((earlier[-fitting:] if fitting > 0 else [], body))
        gap = [BLANK] * (0 < len(body) < rows)
        return story + title + self.window.cut(body, width, rows) + gap

    def aside(self) -> str:
        return ""

    def picture(self, roomy: bool) -> Lines:
        """What is drawn beside the prompt."""
        card = self._card()
        return art.card(card, 7 if roomy else 3) if card else []

    def body(self, width: int, roomy: bool) -> Lines:
        picture = self.picture(roomy)
        taken = picture[0].cell_len if picture else 0
        gap = 2 + roomy
        room = width - (taken + gap) * bool(picture)
        told = happenings(self.play.events, room, apart=not self.at_cards)
        text = stacked((told, self.question(room)), int(roomy or self.decision.prose))
        return beside((picture, taken), (text, room), gap=gap) if picture else text

    def question(self, width: int) -> Lines:
        decision = self.decision
        style = "prompt" if decision.prose or decision.passable else "strong"
        note = wrap(suited(decision.note, "gold"), width) if decision.note else []
        return wrap(suited(decision.prompt, style), width) + note

    def story(self, width: int, rows: int) -> Lines:
        """The end of what has been written, where there is room to keep it in sight."""
        if rows < 6 or not self.at_cards:
            return []
        told = [(entry.heading, excerpt(entry, _QUOTED)) for entry in self._earlier]
        lines: Lines = []
        for heading, prose in reversed(told or self.play.story):
            entry = [suited(heading, "quote"), *wrap(ink(prose[-_QUOTED:], style="soft"), width)]
            if lines and len(lines) + len(entry) >= rows - 1 and not told:
                break
            lines = stacked(
                (at_most(entry, max(3, rows // len(told) - 1), width) if told else entry, lines)
            )
        if not lines:
            return padded(self._title_page(width), rows, middle=True)
        lines = lines[1 - rows :]
        return [*[BLANK] * (rows - 1 - len(lines)), *lines, BLANK]

    def _title_page(self, width: int) -> Lines:
        assert self.at_cards is not None
        wizard = self.at_cards.wizard
        name = wrap(ink(wizard.name, style="title"), width)
        goal = at_most(wrap(ink(wizard.goal, style="quote"), width - 16), 2, width - 16)
        lines = [ink(("The grimoire of", "soft")), *name, BLANK, *goal, BLANK, flourish(width)]
        return centred(lines, width)

    def _card(self) -> Card:
        view = self.at_cards
        if view is None or self.decision.kind == "card":
            return ""
        if view.table == "omen":
            return JOKER
        drawn = [event.data["card"] for event in self.play.events if event.type == "drew"]
        if view.table in ("perform", "discover") and drawn:
            return str(drawn[-1])
        return view.card or (view.spell.face if view.spell else "")

    def _stops(self, width: int) -> Lines:
        view = self.at_cards
        if view is None or not view.stops:
            return []
        stops: list[Text] = [
            ink(("▸", "gold"), art.chip(card)) if card == view.card else suited(cards.sign(card))
            for card in view.stops
        ]
        return beside(([ink(("Stops", "soft"))], 6), (flow(stops, width - 7, " ── "), width - 7))

    def _earlier_in_brief(self, width: int) -> Lines:
        lines = []
        for entry in self._earlier:
            lead = suited(f"{cards.sign(entry.about['card']):<4}")
            lines += at_most(
                wrap(ink(excerpt(entry, width * 2), style="quote"), width, lead), 1, width
            )
        return lines
