"""Making a wizard: a ready-rolled one to accept, roll again or edit."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from companion.app.play.plans import GamePlan
from companion.app.play.preload import for_books
from companion.rules.engine import cards
from companion.rules.engine.grammar import opening_name
from companion.rules.grimoire.cast.wizard_sheet import Detail, Sheet
from companion.rules.wizard import role
from companion.ui import phrases
from companion.ui.screen import preload
from companion.ui.screen.background_task import BackgroundTask
from companion.ui.screen.chooser import Choice
from companion.ui.screen.dialogs import AskLine, Confirm, Listing, OptionList
from companion.ui.screen.paint import cards_and_dice
from companion.ui.screen.paint.text import (
    Lines,
    at_most,
    beside,
    blank_if,
    centred,
    clickable,
    flourish,
    flow,
    grid,
    padded,
    stacked,
    styled,
    wrap,
)
from companion.ui.screen.panel import Key, Painted, Panel, PanelHost, ScrollWindow
from companion.ui.screen.views.corrections import DetailList
from companion.ui.screen.views.new_world import make_world

if TYPE_CHECKING:
    from companion.app.play.new_game import NewGame

_BANNER = (
    "╭─╮  ┬─╮  ┬  ╭┬╮  ╭─╮  ┬  ┬─╮  ╭─╮",
    "│ ┬  ├┬╯  │  │││  │ │  │  ├┬╯  ├┤ ",
    "╰─╯  ┴╰─  ┴  ┴ ┴  ╰─╯  ┴  ┴╰─  ╰─╯",
)
_CANDLE = (("(", "red"), ("(_)", "gold"), ("╷", "soft"), ("▐█▌", "ink"), ("▐█▌", "ink"))
_PITCH = "Turn cards, take words of power from a book, make spells, and write about it."


class NewWizard(Panel):
    """The opening screen of a new game. `inherit` is the game whose journal is to be its book."""

    with_game = False

    def __init__(self, host: PanelHost, inherit: str = "") -> None:
        super().__init__(host)
        self.plan = GamePlan(location=host.library.offered_location(inherit))
        # The book is left for later: a player's own may be long to read, or gone.
        self._new_game = host.library.new_game(self.plan, usual_book=False)
        self.maker = self._new_game.wizard()
        self.task, self._window = BackgroundTask(host), ScrollWindow()
        self._elsewhere = "" if host.session else host.library.elsewhere()
        if inherit or host.settings.book:
            self.choose(replace(self.plan, inherit=inherit))
        preload.start(host, for_books())

    @property
    def sheet(self) -> Sheet:
        return self.maker.sheet

    @property
    def suggested_book(self) -> str:
        return self._new_game.location.book if self._new_game.location else ""

    def choose(self, plan: GamePlan) -> None:
        """Check a plan, which may mean reading a book, and keep it if it is sound."""

        def ready(new_game: "NewGame") -> None:
            if plan.location != self.plan.location:
                self.maker = new_game.wizard(after=self.maker)
            self.plan, self._new_game = plan, new_game

        work = partial(self.host.library.new_game, plan, self.task.progress)
        self.task.run("Making ready", work, ready)

    def paint(self, width: int, height: int) -> Painted:
        wizard, roomy = self.sheet.wizard, height >= 36
        banner = [styled((line, "gold")) for line in _BANNER]
        if roomy:
            pitch = wrap(styled(_PITCH, style="quote"), width)
            banner = stacked(([styled(part) for part in _CANDLE], banner, pitch, [flourish(width)]))
        who = wrap(styled((wizard.name, "title"), (f" ({wizard.pronouns})", "soft")), width)
        who += wrap(styled(("whose goal is ", "soft"), (wizard.goal, "prompt")), width)
        if place := self._new_game.location:
            where = styled(
                (f"{opening_name(place.name)}. ", "gold"), (phrases.location(place), "soft")
            )
            who += [*blank_if(roomy), *wrap(where, width)]
        each = (width - 2) // 2
        suits = [self._suit_block(suit, each, 5 if roomy else 3) for suit in cards.SUITS]
        offers = (
            clickable(styled((key.shown, "key"), f" {key.about}"), key.first) for key in self.keys()
        )
        foot = self.task.paint(width) if self.task.busy else flow(offers, width, "    ")
        kept = f"Your journal will be kept in {self.host.library.path}"
        said = wrap(styled((self._elsewhere, "gold") if self._elsewhere else (kept, "soft")), width)
        blocks = [centred(banner, width), centred(who, width), grid(suits, 2, each, 2, 1)]
        foot = centred(foot + blank_if(roomy) + said, width)
        gap = 2 if roomy else 1
        if len(stacked((*blocks, foot), gap)) > height:
            del blocks[0]  # no room for the banner
        lines = self._window.cut(stacked(blocks, gap), width, height - len(foot) - 1)
        return Painted(padded(stacked((lines, foot), gap), height, middle=True))

    def _suit_block(self, suit: str, width: int, rows: int) -> Lines:
        """A suit's ace, beside the value and the friend or foe that go with that suit."""
        person, card = self.sheet.slots[suit], cards_and_dice.card(f"A{suit}", rows)
        room = width - card[0].cell_len - 2
        lines = [styled(("You value ", "soft"), (self.sheet.wizard.values[suit], "gold"))]
        if person:
            lines.append(styled((person.name, "strong"), (f", a {role(suit)}", "soft")))
            lines += at_most(wrap(styled(person.fragment, style="quote"), room), 3, room)
        return beside((card, card[0].cell_len), (lines, room), gap=2)

    def keys(self) -> list[Key]:
        host = self.host
        return [
            Key("enter", "", self._begin, "Begin"),
            Key("r", "", self._roll_again, "Roll again"),
            Key("e", "", lambda: host.open(_EditWizard(self)), "Edit"),
            Key("l", "", self._choose_location, "Location"),
            Key("o", "", lambda: host.open(_GameOptions(self)), "Rules, cards and book"),
        ]

    def press(self, key: str) -> bool:
        return self._window.press(key, arrows=True)

    def unsaved_warning(self) -> str:
        return "Your changes to this wizard would be lost." if self.maker.edited else ""

    def _choose_location(self) -> None:
        places = {p.id: (p.name, phrases.location(p)) for p in self.host.library.locations()}
        choices = [
            Choice(name, about, partial(self._set_in, id))
            for id, (name, about) in (places | {"classic": phrases.CLASSIC}).items()
        ]
        choices.insert(-1, Choice(*phrases.OWN, partial(make_world, self.host, self._set_in)))
        self.host.open(OptionList(self.host, "Where is it set?", choices))

    def _set_in(self, location: str) -> None:
        self.choose(replace(self.plan, location=location))

    def _begin(self) -> None:
        if not self.task.busy:
            self.host.play(self._new_game.begin(self.sheet))

    def _roll_again(self) -> None:
        roll = self.maker.roll_again
        if self.maker.edited:
            text = "The lines that you changed stay. All the rest is rolled again."
            self.host.open(Confirm(self.host, "Roll another wizard?", text, "Yes, roll", roll))
        else:
            roll()


class _EditWizard(DetailList):
    title = "Make it your own"

    def __init__(self, new_wizard: NewWizard) -> None:
        super().__init__(new_wizard.host)
        self._new_wizard = new_wizard

    def details(self) -> Sequence[Detail]:
        return self._new_wizard.sheet.details()

    def change(self, detail: Detail, text: str) -> None:
        self._new_wizard.maker.edit(detail.key, text)


class _GameOptions(Listing):
    title = "Rules, cards and book"
    verb = "Change"
    with_game = False

    def __init__(self, new_wizard: NewWizard) -> None:
        super().__init__(new_wizard.host)
        self._new_wizard = new_wizard

    def paint(self, width: int, height: int) -> Painted:
        task = self._new_wizard.task
        busy = task.paint(width) if task.busy else []
        return Painted(stacked((super().paint(width, height - len(busy) - 1).above, busy)))

    def choices(self) -> Sequence[Choice]:
        plan, settings = self._new_wizard.plan, self.host.settings
        deck = "your own: you type what you draw" if plan.paper else "dealt here"
        book = plan.book or settings.book or self._new_wizard.suggested_book or "any of the seven"
        return [
            Choice("Rules", plan.rules or settings.rules, self._choose_rules, "r"),
            Choice("Cards", deck, lambda: self._change_plan(paper=not plan.paper), "c"),
            Choice(
                "Book",
                f"the journal of {plan.inherit}" if plan.inherit else book,
                self._choose_book,
                "b",
            ),
        ]

    def _change_plan(self, **changes: str | bool) -> None:
        self._new_wizard.choose(replace(self._new_wizard.plan, **changes))  # type: ignore[arg-type]

    def _choose_rules(self) -> None:
        choices = [
            Choice(rules.name, rules.description, partial(self._change_plan, rules=rules.name))
            for rules in self.host.library.packs.rulesets()
        ]
        self.host.open(OptionList(self.host, "Rules", choices))

    def _choose_book(self) -> None:

        def take(book: str) -> None:
            self._change_plan(book=book, inherit="")

        about = "The path of a text, Markdown, EPUB, Word or PDF file."
        own = AskLine(self.host, "A book of your own", about, "", take)
        choices = [
            Choice(b.label, b.author, partial(take, b.id)) for b in self.host.library.books.all()
        ]
        if not self.host.settings.book:
            usual = "The location's own" if self._new_wizard.suggested_book else "Any of the seven"
            choices.insert(0, Choice(usual, "", partial(take, "")))
        choices.append(Choice("A book of your own", "from a file", partial(self.host.open, own)))
        choices += [
            Choice(
                f"The journal of {g.wizard}",
                "inherited",
                partial(self._change_plan, inherit=g.id, book=""),
            )
            for g in self.host.library.games()
            if g.kind == "grimoire"
        ]
        self.host.open(OptionList(self.host, "The book that gives the words of power", choices))
