"""What every decision's panel shows above its answer: the story, what just happened, the prompt."""

from rich.text import Text

from companion.base.prose import shortened
from companion.rules.engine import cards
from companion.rules.engine.cards import JOKER, Card
from companion.rules.engine.protocol import Decision
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.paint import cards_and_dice
from companion.ui.screen.paint.events import happenings
from companion.ui.screen.paint.text import (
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
from companion.ui.screen.panel import Key, Panel, ScrollWindow, Showing

ROOMY = 28  # rows, from which cards are drawn large and lines are spaced out
_UNDER_STORY = 30  # rows that the story always leaves to the decision
_QUOTED = 1500  # characters from the end of an entry: more than the story has room for


class DecisionPanel(Panel):
    table: Showing = "glance"

    def __init__(self, game: GameController, decision: Decision) -> None:
        super().__init__(game.host)
        self.game, self.decision = game, decision
        self.window = ScrollWindow(from_end=True)
        view = game.table
        self.at_cards = view if view and not view.interlude else None
        self._earlier = game.now.stops

    def keys(self) -> list[Key]:
        if not self.decision.passable:
            return []
        passing = self.game.session.pass_prompt
        return [
            Key("ctrl+p", "Pass", lambda: self.game.move(passing), "Pass this prompt for another")
        ]

    def press(self, key: str) -> bool:
        return self.window.press(key)

    def head(self, width: int, height: int, spare: int, *, gap: bool = True) -> Lines:
        """All that stands above the answer, leaving it at least `spare` rows."""
        roomy = height >= ROOMY
        body, stops = self.body(width, roomy), self._stops(width)
        wanted = len(body) + len(stops) + spare + 4
        story = self.story(width, height - max(_UNDER_STORY, wanted))
        title = [rule(self.decision.title, width, self.aside()), *[BLANK] * roomy]
        title += stops + [BLANK] * (roomy and bool(stops))
        rows = height - spare - len(story) - len(title)
        if not story:
            earlier = self._earlier_in_brief(width)
            fitting = rows - len(body) - 1
            body = stacked((earlier[-fitting:] if fitting > 0 else [], body))
        after = [BLANK] * (gap and 0 < len(body) < rows)
        before = [BLANK] * (not roomy and not stops and len(body) + len(after) < rows)
        return story + title + before + self.window.cut(body, width, rows) + after

    def aside(self) -> str:
        return ""

    def picture(self, roomy: bool) -> Lines:
        """What is drawn beside the prompt."""
        card = self._card()
        return cards_and_dice.card(card, 7 if roomy else 3) if card else []

    def body(self, width: int, roomy: bool) -> Lines:
        picture = self.picture(roomy)
        taken = picture[0].cell_len if picture else 0
        gap = 2 + roomy
        room = width - (taken + gap) * bool(picture)
        told = happenings(self.game.events, room, apart=not self.at_cards)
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
        lines: Lines = []
        for stop in self._earlier:
            prose = wrap(ink(stop.text, style="soft"), width)
            share = max(2, rows // len(self._earlier) - 2)
            told = [suited(stop.heading, "quote"), *at_most(prose, share, width)]
            lines = stacked((lines, told))
        for heading, text in () if self._earlier else reversed(self.game.story):
            if len(lines) < rows:
                prose = wrap(ink(text[-_QUOTED:], style="soft"), width)
                lines = stacked(([suited(heading, "quote"), *prose], lines))
        if len(lines) + 9 <= rows:
            lines = padded(self._title_page(width), rows - len(lines) - 1, middle=True) + lines
        elif not lines:
            return []
        shown = lines[1 - rows :]
        if len(shown) < len(lines):  # the oldest lines pass out of the light
            shown[:2] = [ink(shown[0].plain, style="faint"), ink(shown[1].plain, style="off")]
        return [*[BLANK] * (rows - 1 - len(shown)), *shown, BLANK]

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
        drawn = [event.data["card"] for event in self.game.events if event.type == "drew"]
        if view.table in ("perform", "discover") and drawn:
            return str(drawn[-1])
        return view.card or (view.spell.face if view.spell else "")

    def _stops(self, width: int) -> Lines:
        view = self.at_cards
        if view is None or not view.stops:
            return []
        stops: list[Text] = [
            ink(("▸", "gold"), cards_and_dice.chip(card))
            if at == view.present_stop
            else suited(cards.sign(card))
            for at, card in enumerate(view.stops)
        ]
        return beside(([ink(("Stops", "soft"))], 6), (flow(stops, width - 7, " ── "), width - 7))

    def _earlier_in_brief(self, width: int) -> Lines:
        lines = []
        for stop in self._earlier:
            lead = suited(f"{cards.sign(stop.card):<4}")
            lines += at_most(
                wrap(ink(shortened(stop.text, width * 2), style="quote"), width, lead), 1, width
            )
        return lines
