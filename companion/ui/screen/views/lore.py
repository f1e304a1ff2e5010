"""List the lore and edit it; choose someone for a scene; ask the oracle."""

from collections.abc import Sequence
from functools import partial

from companion.app.lore.lore_list import LoreCard
from companion.app.story import noticing
from companion.app.writing.editor_drafts import at_scene
from companion.base.prose import in_quotes
from companion.rules.engine.protocol import Event
from companion.rules.grimoire import conditions
from companion.rules.grimoire.entity import LORE_KINDS
from companion.rules.grimoire.story.lore_edits import LoreChange, LoreEdit
from companion.rules.grimoire.story.oracle import ODDS
from companion.ui import phrases
from companion.ui.screen.chooser import KEYS, Choice
from companion.ui.screen.dialogs import AskLine, Listing, OptionList
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.paint.text import stacked, styled, wrap
from companion.ui.screen.panel import Painted
from companion.ui.screen.views.free_writing import FreeWriting


class LoreView(Listing):
    title = "Lore"
    about = "What the story brings back. A name in [[double brackets]] becomes lore too."
    verb = "Edit"

    def __init__(self, game: GameController) -> None:
        super().__init__(game.host)
        self._game, self._lore = game, game.session.lore()
        self._noticed = noticing.offers(game.session)

    def choices(self) -> Sequence[Choice]:
        listed = [
            Choice(
                card.name,
                phrases.lore(card) + (f" · {in_quotes(card.sentence)}" if card.sentence else ""),
                partial(self._open_edit_menu, card),
                struck=card.lost,
            )
            for card in self._lore
        ]
        noticed = [
            Choice(each.question, in_quotes(each.quote), partial(self._accept, each))
            for each in self._noticed
        ]
        view = self._game.session.table
        in_prompt = [
            Choice(
                f"No longer true of {each.name}",
                "another prompt is dealt",
                partial(self._choose_condition, each.name, each.kind),
            )
            for each in view.callbacks
        ]
        cast = [
            Choice(each.name, "of the cast", partial(self._choose_condition, each.name, each.kind))
            for each in view.cast
            if not each.is_lore
        ]
        return [Choice("Add lore", "", self._add, "a"), *noticed, *in_prompt, *cast, *listed]

    def _accept(self, offer: noticing.Offer) -> None:
        if not offer.standings:
            self._make(offer.change)
            return
        labels = conditions.labels("person")
        choices = [
            Choice(
                labels[word],
                "as you seem to say" if word == offer.change.condition else "",
                partial(self._make, offer.standing(word)),
            )
            for word in offer.standings
        ]
        title = f"How do things stand with {offer.change.name}?"
        self.host.open(OptionList(self.host, title, choices, in_quotes(offer.quote)))

    def _choose_condition(self, name: str, kind: str) -> None:
        choices = [
            Choice(label, "", partial(self._change, "condition", name, word))
            for word, label in conditions.labels(kind).items()
        ]
        self.host.open(OptionList(self.host, f"What has become of {name}?", choices))

    def _add(self) -> None:
        def named(name: str) -> None:
            self._choose_kind("add", name)

        self.host.open(AskLine(self.host, "Add lore", "What is it called?", "", named))

    def _choose_kind(self, edit: LoreEdit, name: str) -> None:
        kinds = [Choice(k.title(), "", partial(self._change, edit, name, k)) for k in LORE_KINDS]
        self.host.open(OptionList(self.host, f"What is {name}?", kinds))

    def _open_edit_menu(self, card: LoreCard) -> None:
        host, name = self.host, card.name
        rename = AskLine(host, "Rename", "", name, partial(self._change, "rename", name))
        others = [
            Choice(each.name, "", partial(self._change, "join", name, each.name))
            for each in self._lore
            if each != card
        ]
        join = OptionList(host, f"{name} is the same as", others)
        pin: LoreEdit = "unpin" if card.pinned else "pin"
        retire: LoreEdit = "restore" if card.retired else "retire"
        choices = [
            Choice("Write a scene", "uses no turn", partial(open_scene, self._game, name)),
            Choice("Rename", "", partial(host.open, rename)),
            Choice("Kind", card.kind, partial(self._choose_kind, "kind", name)),
            Choice("Join", "it is another name for something here", partial(host.open, join)),
            Choice(pin.title(), "pinned lore comes back first", partial(self._change, pin, name)),
            Choice(
                retire.title(), "retired lore never comes back", partial(self._change, retire, name)
            ),
            Choice(
                "What became of it",
                card.condition,
                partial(self._choose_condition, name, card.kind),
            ),
        ]
        if card.kind == "person":
            asked = AskLine(
                host, "Pronouns", "", card.pronouns, partial(self._change, "pronouns", name)
            )
            choices.append(Choice("Pronouns", card.pronouns, partial(host.open, asked)))
        host.open(OptionList(host, name, choices, card.sentence and in_quotes(card.sentence)))

    def _change(self, edit: LoreEdit, name: str, to: str = "") -> None:
        self._make(LoreChange(edit, name, to))

    def _make(self, wanted: LoreChange) -> None:
        def change() -> list[Event]:
            events = self._game.session.change_lore(wanted)
            self.host.say(events[0].text)
            return events

        self._game.move(change, aside=True)
        self._lore = self._game.session.lore()
        self._noticed = noticing.offers(self._game.session)


def open_scene(game: GameController, who: str) -> None:
    scene = game.session.scene_with(who)
    save = partial(game.session.write_scene, scene)
    game.host.open(FreeWriting(game, at_scene(scene.who), scene.heading, scene.prompt, save))


def scene_partners(game: GameController) -> OptionList:
    partners = game.session.scene_partners().items()
    choices = [Choice(name, kind, partial(open_scene, game, name)) for name, kind in partners]
    return OptionList(game.host, "A scene with", choices, "It uses no turn.")


class OracleView(Listing):
    title = "The oracle"
    about = "Think of a question, and choose the odds of a yes."
    verb = "Ask"

    def __init__(self, game: GameController) -> None:
        super().__init__(game.host)
        self._game, self._answers = game, list[str]()

    def choices(self) -> Sequence[Choice]:
        labels = {odds: odds.replace("-", " ").capitalize() for odds in ODDS}
        labels |= {"words": "Two words from the book", "name": "A name"}
        return [
            Choice(label, "", partial(self._ask, question), KEYS[at])
            for at, (question, label) in enumerate(labels.items())
        ]

    def _ask(self, question: str) -> None:
        self._answers = [self._game.session.oracle(question).text, *self._answers[:2]]

    def paint(self, width: int, height: int) -> Painted:
        styles = zip(self._answers, ("title", "soft", "off"), strict=False)
        said = [line for text, style in styles for line in wrap(styled(text, style=style), width)]
        return Painted(stacked((super().paint(width, height - 4).above, said)))
