"""Making a wizard: a ready-rolled one to accept, roll again or edit."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from companion.rules import cards
from companion.rules.character import Detail, Sheet
from companion.rules.wizard import role
from companion.sitting import whereabouts
from companion.ui.screen import warming
from companion.ui.screen.chooser import Choice
from companion.ui.screen.dialogs import AskLine, Confirm, Listing, Options
from companion.ui.screen.errand import Errand
from companion.ui.screen.paint import art
from companion.ui.screen.paint.ink import (
    BLANK,
    Lines,
    at_most,
    beside,
    centred,
    clickable,
    flourish,
    flow,
    grid,
    ink,
    padded,
    stacked,
    wrap,
)
from companion.ui.screen.panel import Key, Leaf, Panel, Window
from companion.ui.screen.rooms.amending import Details

if TYPE_CHECKING:
    from companion.sitting.beginning import Beginning, Plan
    from companion.ui.screen.desk import Desk

_BANNER = (
    "╭─╮  ┬─╮  ┬  ╭┬╮  ╭─╮  ┬  ┬─╮  ╭─╮",
    "│ ┬  ├┬╯  │  │││  │ │  │  ├┬╯  ├┤ ",
    "╰─╯  ┴╰─  ┴  ┴ ┴  ╰─╯  ┴  ┴╰─  ╰─╯",
)
_CANDLE = (("(", "red"), ("(_)", "gold"), ("╷", "soft"), ("▐█▌", "ink"), ("▐█▌", "ink"))
_PITCH = "Turn cards, take words of power from a book, make spells, and write about it."


class NewWizard(Panel):
    with_game = False

    def __init__(self, desk: "Desk", inherit: str = "") -> None:
        from companion.sitting.beginning import Beginning, Plan

        super().__init__(desk)
        self.plan = Plan()
        # The book is left for later: a player's own may be long to read, or gone.
        self._beginning = Beginning(desk.folder, replace(desk.settings, book=""), self.plan)
        self.sheet = self._rolled = self._beginning.roll()
        self.errand, self._window = Errand(desk), Window()
        self._elsewhere = "" if desk.play else whereabouts.elsewhere(desk.folder)
        if inherit or desk.settings.book:
            self.choose(replace(self.plan, inherit=inherit))
        warming.warm(desk, warming.for_books())

    def choose(self, plan: "Plan") -> None:
        """Check a plan, which may mean reading a book, and keep it if it is sound."""
        from companion.sitting.beginning import Beginning

        def ready(beginning: "Beginning") -> None:
            self.plan, self._beginning = plan, beginning

        work = partial(Beginning, self.desk.folder, self.desk.settings, plan, self.errand.progress)
        self.errand.run("Making ready", work, ready)

    def paint(self, width: int, height: int) -> Leaf:
        wizard, roomy = self.sheet.wizard, height >= 36
        banner = [ink((line, "gold")) for line in _BANNER]
        if roomy:
            pitch = wrap(ink(_PITCH, style="quote"), width)
            banner = stacked(([ink(part) for part in _CANDLE], banner, pitch, [flourish(width)]))
        who = wrap(ink((wizard.name, "title"), (f" ({wizard.pronouns})", "soft")), width)
        who += wrap(ink(("whose goal is ", "soft"), (wizard.goal, "prompt")), width)
        each = (width - 2) // 2
        suits = [self._suit(suit, each, 5 if roomy else 3) for suit in cards.SUITS]
        offers = (
            clickable(ink((key.shown, "key"), f" {key.about}"), key.first) for key in self.keys()
        )
        foot = self.errand.paint(width) if self.errand.busy else flow(offers, width, "    ")
        where = f"Your journal will be kept in {self.desk.folder.path}"
        said = wrap(ink((self._elsewhere, "gold") if self._elsewhere else (where, "soft")), width)
        blocks = [centred(banner, width), centred(who, width), grid(suits, 2, each, 2, 1)]
        foot = centred(foot + [BLANK] * roomy + said, width)
        if len(stacked((*blocks, foot), 1 + roomy)) > height:
            del blocks[0]
        lines = self._window.cut(stacked(blocks, 1 + roomy), width, height - len(foot) - 1)
        return Leaf(padded(stacked((lines, foot), 1 + roomy), height, middle=True))

    def _suit(self, suit: str, width: int, rows: int) -> Lines:
        person, card = self.sheet.slots[suit], art.card(f"A{suit}", rows)
        room = width - card[0].cell_len - 2
        lines = [ink(("You value ", "soft"), (self.sheet.wizard.values[suit], "gold"))]
        if person:
            lines.append(ink((person.name, "strong"), (f", a {role(suit)}", "soft")))
            lines += at_most(wrap(ink(person.fragment, style="quote"), room), 3, room)
        return beside((card, card[0].cell_len), (lines, room), gap=2)

    def keys(self) -> list[Key]:
        desk = self.desk
        return [
            Key("enter", "", self._begin, "Begin"),
            Key("r", "", self._roll_again, "Roll again"),
            Key("e", "", lambda: desk.open(_Edit(self)), "Edit"),
            Key("o", "", lambda: desk.open(_Terms(self)), "Rules, cards and book"),
        ]

    def press(self, key: str) -> bool:
        return self._window.press(key, arrows=True)

    def at_stake(self) -> str:
        return "" if self.sheet == self._rolled else "Your changes to this wizard would be lost."

    def _begin(self) -> None:
        if not self.errand.busy:
            self.desk.sit(self._beginning.begin(self.sheet, self.desk.night))

    def _roll_again(self) -> None:
        def roll() -> None:
            self.sheet = self._rolled = self._beginning.roll()

        if text := self.at_stake():
            self.desk.open(Confirm(self.desk, "Roll another wizard?", text, "Yes, roll", roll))
        else:
            roll()


class _Edit(Details):
    title = "Make it your own"

    def __init__(self, making: NewWizard) -> None:
        super().__init__(making.desk)
        self._making = making

    def details(self) -> Sequence[Detail]:
        return self._making.sheet.details()

    def change(self, detail: Detail, text: str) -> None:
        sheet: Sheet = self._making.sheet
        self._making.sheet = sheet.edited(detail.key, text)


class _Terms(Listing):
    title = "Rules, cards and book"
    verb = "Change"
    with_game = False

    def __init__(self, making: NewWizard) -> None:
        super().__init__(making.desk)
        self._making = making

    def paint(self, width: int, height: int) -> Leaf:
        errand = self._making.errand
        busy = errand.paint(width) if errand.busy else []
        return Leaf(stacked((super().paint(width, height - len(busy) - 1).above, busy)))

    def choices(self) -> Sequence[Choice]:
        plan, settings = self._making.plan, self.desk.settings
        deck = "your own: you type what you draw" if plan.paper else "dealt here"
        book = plan.book or settings.book or "any of the seven"
        return [
            Choice("Rules", plan.rules or settings.rules, self._rules, "r"),
            Choice("Cards", deck, lambda: self._set(paper=not plan.paper), "c"),
            Choice(
                "Book", f"the journal of {plan.inherit}" if plan.inherit else book, self._book, "b"
            ),
        ]

    def _set(self, **changes: str | bool) -> None:
        self._making.choose(replace(self._making.plan, **changes))  # type: ignore[arg-type]

    def _rules(self) -> None:
        from companion.content.rulesets import BUNDLED, load_ruleset

        choices = [
            Choice(name, load_ruleset(name).description, partial(self._set, rules=name))
            for name in BUNDLED
        ]
        self.desk.open(Options(self.desk, "Rules", choices))

    def _book(self) -> None:
        from companion.content.books import shelf

        def take(book: str) -> None:
            self._set(book=book, inherit="")

        about = "The path of a text, Markdown or EPUB file."
        own = AskLine(self.desk, "A book of your own", about, "", take)
        choices = [Choice(b.title, b.author, partial(take, b.id)) for b in shelf.books()]
        if not self.desk.settings.book:
            choices.insert(0, Choice("Any of the seven", "", partial(take, "")))
        choices.append(Choice("A book of your own", "from a file", partial(self.desk.open, own)))
        choices += [
            Choice(
                f"The journal of {g.wizard}", "inherited", partial(self._set, inherit=g.id, book="")
            )
            for g in whereabouts.listing(self.desk.folder)
            if g.kind == "grimoire"
        ]
        self.desk.open(Options(self.desk, "The book that gives the words of power", choices))
