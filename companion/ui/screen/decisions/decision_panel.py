"""What every decision's panel shows above its answer: the story, what just happened, the prompt."""

from rich.text import Text

from companion.base.prose import shortened
from companion.rules.engine import cards
from companion.rules.engine.cards import JOKER, Card
from companion.rules.engine.protocol import Decision
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.paint import cards_and_dice
from companion.ui.screen.paint.events import event_lines
from companion.ui.screen.paint.text import (
    BLANK,
    Lines,
    at_most,
    beside,
    blank_if,
    centred,
    flourish,
    flow,
    padded,
    rule,
    stacked,
    styled,
    suited,
    wrap,
)
from companion.ui.screen.panel import Key, Panel, ScrollWindow, TableDetail

ROOMY = 28  # rows, from which cards are drawn large and lines are spaced out
_ROWS_UNDER_STORY = 30  # the story always leaves so many to the decision
_QUOTED_CHARACTERS = 1500  # from the end of an entry: more than the story has room for


class DecisionPanel(Panel):
    """The base of each decision's panel. A subclass paints `head`, and its answer under that."""

    table: TableDetail = "glance"

    def __init__(self, game: GameController, decision: Decision) -> None:
        super().__init__(game.host)
        self.game, self.decision = game, decision
        self.window = ScrollWindow(from_end=True)
        view = game.table
        # The main game's view; None during a brunch or a duel.
        self.main_view = view if view and not view.interlude else None
        self._earlier_stops = game.now.stops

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
        body, stops = self.body(width, roomy), self._quest_route(width)
        wanted = len(body) + len(stops) + spare + 4
        story = self.story(width, height - max(_ROWS_UNDER_STORY, wanted))
        title = [rule(self.decision.title, width, self.aside()), *blank_if(roomy)]
        title += stops + blank_if(roomy and bool(stops))
        rows = height - spare - len(story) - len(title)
        if not story:
            earlier = self._earlier_stops_in_brief(width)
            fitting = rows - len(body) - 1
            body = stacked((earlier[-fitting:] if fitting > 0 else [], body))
        after = blank_if(gap and 0 < len(body) < rows)
        before = blank_if(not roomy and not stops and len(body) + len(after) < rows)
        return story + title + before + self.window.cut(body, width, rows) + after

    def aside(self) -> str:
        """A few words for the right-hand end of the title's line."""
        return ""

    def picture(self, roomy: bool) -> Lines:
        """What is drawn beside the prompt."""
        card = self._card_in_play()
        return cards_and_dice.card(card, 7 if roomy else 3) if card else []

    def body(self, width: int, roomy: bool) -> Lines:
        """The last move's events and the question, with the picture beside them."""
        picture = self.picture(roomy)
        taken = picture[0].cell_len if picture else 0
        gap = 3 if roomy else 2
        room = width - taken - gap if picture else width
        told = event_lines(self.game.events, room, dialogue=not self.main_view)
        text = stacked((told, self.question(room)), 1 if roomy or self.decision.prose else 0)
        return beside((picture, taken), (text, room), gap=gap) if picture else text

    def question(self, width: int) -> Lines:
        """The decision's prompt and its note."""
        decision = self.decision
        style = "prompt" if decision.prose or decision.passable else "strong"
        note = wrap(suited(decision.full_note, "gold"), width) if decision.full_note else []
        return wrap(suited(decision.prompt, style), width) + note

    def story(self, width: int, rows: int) -> Lines:
        """The end of what has been written, where there is room to keep it in sight."""
        if rows < 6 or not self.main_view:
            return []
        lines: Lines = []
        for stop in self._earlier_stops:
            prose = wrap(styled(stop.text, style="soft"), width)
            share = max(2, rows // len(self._earlier_stops) - 2)
            told = [suited(stop.heading, "quote"), *at_most(prose, share, width)]
            lines = stacked((lines, told))
        if not self._earlier_stops:
            for heading, text in reversed(self.game.story):
                if len(lines) < rows:
                    prose = wrap(styled(text[-_QUOTED_CHARACTERS:], style="soft"), width)
                    lines = stacked(([suited(heading, "quote"), *prose], lines))
        if len(lines) + 9 <= rows:
            lines = padded(self._title_page(width), rows - len(lines) - 1, middle=True) + lines
        elif not lines:
            return []
        shown = lines[1 - rows :]
        if len(shown) < len(lines):  # fade the top two lines, to show that more came before
            shown[:2] = [styled(shown[0].plain, style="faint"), styled(shown[1].plain, style="off")]
        return [*[BLANK] * (rows - 1 - len(shown)), *shown, BLANK]

    def _title_page(self, width: int) -> Lines:
        """The wizard's name and goal, to fill the room while little is written."""
        assert self.main_view is not None
        wizard = self.main_view.wizard
        name = wrap(styled(wizard.name, style="title"), width)
        goal = at_most(wrap(styled(wizard.goal, style="quote"), width - 16), 2, width - 16)
        lines = [styled(("The grimoire of", "soft")), *name, BLANK, *goal, BLANK, flourish(width)]
        return centred(lines, width)

    def _card_in_play(self) -> Card:
        """The card that the decision is about, or "" if there is none to show."""
        view = self.main_view
        if view is None or self.decision.kind == "card":
            return ""
        if view.table == "omen":
            return JOKER
        drawn = [event.data["card"] for event in self.game.events if event.type == "drew"]
        if view.table in ("perform", "discover") and drawn:
            return str(drawn[-1])
        return view.card or (view.spell.face if view.spell else "")

    def _quest_route(self, width: int) -> Lines:
        """The cards of a Quest's stops, with the present one marked."""
        view = self.main_view
        if view is None or not view.stops:
            return []
        stops: list[Text] = [
            styled(("▸", "gold"), cards_and_dice.chip(card))
            if at == view.present_stop
            else suited(cards.sign(card))
            for at, card in enumerate(view.stops)
        ]
        return beside(([styled(("Stops", "soft"))], 6), (flow(stops, width - 7, " ── "), width - 7))

    def _earlier_stops_in_brief(self, width: int) -> Lines:
        """A line of what was written at each earlier stop of a Quest."""
        lines = []
        for stop in self._earlier_stops:
            lead = suited(f"{cards.sign(stop.card):<4}")
            lines += at_most(
                wrap(styled(shortened(stop.text, width * 2), style="quote"), width, lead), 1, width
            )
        return lines
