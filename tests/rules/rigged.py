"""A game with its cards laid where a test wants them, and a pack with no surprises."""

from dataclasses import replace

from companion.rules import games
from companion.rules.engine.cards import FACES, JOKER, NUMBERS
from companion.rules.grimoire.cast.slots import with_cast
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.packs.consequence import Prompt
from companion.rules.packs.pack import OpenPage, QuickStart
from companion.rules.ruleset import Ruleset
from companion.rules.wizard import Person, Wizard

PAGE = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
VALUES = {"H": "Beauty", "D": "Curiosity", "C": "Fame", "S": "Security"}
CAST = {
    suit: Person(name, id=str(number))
    for number, (suit, name) in enumerate(
        zip("HDCS", ("Pell", "Dov", "Corvin", "Sable"), strict=True), 1
    )
}


class PlainPack:
    """Two prompts a card, with no consequence but where a test gives its own."""

    quick_start = QuickStart(
        (Person("Y"),), (Person("Fen"),), (Person("Grout"),), ("g",), ("Rite of",)
    )

    def __init__(self, own):
        self.own = own

    def prompts(self, table, key=""):
        usual = [Prompt(f"{table}:{key}:{n}", f"{table} {key}".strip()) for n in (1, 2)]
        return self.own.get(f"{table}:{key}", usual)

    def render(self, text, facts):
        return text

    def veiled(self, prompt):
        return False

    def hidden(self, name):
        return False

    def familiar(self, prompt):
        return False

    def open_book(self, lot, count):
        return OpenPage("book", "The Book", 1 + lot % 99, PAGE[:count])

    def split_words(self, text):
        return tuple(text.split())

    def on_page(self, leaf, words):
        return " ".join(words) in " ".join(PAGE)


def _spell(number, held, **more):
    face, *cards = held.split()
    return Spell(face, number, tuple(cards), ("old", "words") if cards else (), **more)


class Rigged:
    def __init__(self, spells=("QD",), top="", discard="", goal="", prompts=None, **changes):
        opened = tuple(_spell(number, held) for number, held in enumerate(spells, 1))
        done = tuple(
            _spell(number, face, fate="complete", name=f"Spell {face}")
            for number, face in enumerate(goal.split(), len(opened) + 1)
        )
        used = [card for spell in opened + done for card in (spell.face, *spell.cards)]
        rest = [*NUMBERS, JOKER, JOKER]
        for card in [c for c in used if c not in FACES] + top.split() + discard.split():
            rest.remove(card)
        state = State(
            Ruleset("standard"),
            Wizard("Ysolde", "she/her", "to mend the moon", VALUES),
            seed=1,
            coin=2,
            deck=(*top.split(), *rest),
            faces=tuple(face for face in FACES if face not in used),
            discard=tuple(discard.split()),
            spells=opened,
            finished=done,
            agenda=(Step("action"),),
        )
        state = with_cast(state, changes.pop("slots", CAST))
        self.state, self.pack, self.events = replace(state, **changes), PlainPack(prompts or {}), []

    @property
    def decision(self):
        return games.pending(self.state)

    def option(self, id):
        return next(option for option in self.decision.options if option.id == id)

    def answer(self, *answers):
        for answer in answers:
            self.state, events = games.apply(self.state, answer, self.pack)
            self.events += events
        return self

    def finish(self, until="action"):
        """Take defaults. Gives each prompt's first line, and the id of each other decision."""
        met = []
        while (decision := self.decision) and decision.id != until:
            met.append(decision.prompt.split("\n")[0] if decision.id == "entry" else decision.id)
            self.answer(decision.default)
        return met
