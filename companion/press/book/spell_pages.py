"""What the book shows of a spell: its glyph, its cards, its words and their source."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.base.dates import ordinal
from companion.glyph import svg
from companion.glyph.joins import JOINS
from companion.glyph.sigils import FINIALS, SIGILS
from companion.press.book.book_model import Fact, PrintedCard, PrintedEntry, Section, SpellArt
from companion.press.book.content_converter import ContentConverter
from companion.press.prose.prose_tree import Node, Nodes
from companion.rules.engine import cards
from companion.rules.engine.english import listed
from companion.rules.grimoire.spell import EMBLEMS, ORNAMENTS, PICTURE, Spell, folded_word


def section_id(spell: Spell) -> str:
    return f"spell-{spell.number}"


def has_players_own_work(spell: Spell) -> bool:
    """Whether they have drawn on its glyph, or described an ornament."""
    return bool(spell.drawing or any(ornament.description for ornament in spell.ornaments))


class SpellPages:
    def __init__(
        self, converter: ContentConverter, *, only_mine: bool, mechanics: bool = False
    ) -> None:
        """`only_mine` leaves out every word that the player did not write."""
        self._converter, self._only_mine = converter, only_mine
        self._mechanics = mechanics
        self._line: Callable[[str], str] = converter.line

    def name(self, spell: Spell) -> str:
        unnamed = f"The {cards.name(spell.face)}" if self._mechanics else "A spell with no name"
        return self._line(spell.name) or unnamed

    def section(
        self, spell: Spell, entries: tuple[PrintedEntry, ...], cast_on: Sequence[int]
    ) -> Section:
        """`cast_on` are the numbers of the nights on which it answered a trial."""
        id, name, glyph = section_id(spell), self.name(spell), self.glyph(spell)
        if self._only_mine:
            return Section("spell", id, name, "", entries, (), SpellArt(glyph, (), ""))
        subtitle = self._subtitle(spell)
        shown = (spell.face, *spell.cards) if self._mechanics else ()
        printed_cards = tuple(map(_printed_card, shown))
        spell_art = SpellArt(glyph, printed_cards, self._line(" ".join(spell.kept)))
        return Section("spell", id, name, subtitle, entries, self._facts(spell, cast_on), spell_art)

    def _subtitle(self, spell: Spell) -> str:
        if spell.fate == "complete":
            through = f"{cards.name(spell.face)}, through" if self._mechanics else "Through"
            return f"{through} the lens of {self._line(spell.lens)}"
        verb = "Broken at" if spell.fate == "failed" else "Standing at"
        return f"{verb} {spell.total} of {spell.target}" if self._mechanics else ""

    def glyph(self, spell: Spell, *, small: bool = False) -> str:
        """The name of its file in the book. A `small` one, for a margin, has no lettering."""
        if small:
            spell = replace(spell, name="", picture="")
        if small or self._only_mine:
            spell = replace(spell, words=(), kept=())
        has_picture = spell.centre == PICTURE and spell.picture
        picture = self._converter.picture(spell.picture, None) if has_picture else None
        drawing = self._converter.drawing(spell.drawing)
        # The picture's metadata was removed when it was read.
        drawn = svg.draw(
            spell,
            picture,
            paper=self._converter.glyph_backgrounds,
            drawing=drawing,
        )
        return self._converter.add_file("glyph", drawn.encode(), "svg")

    def _facts(self, spell: Spell, cast_on: Sequence[int]) -> tuple[Fact, ...]:
        facts = [Fact("Nature", (f"It {spell.nature}",))] if spell.nature else []
        if nights := [ordinal(number).lower() for number in cast_on]:
            facts.append(
                Fact("Cast", (f"On the {listed(nights)} night{'s' if nights[1:] else ''}",))
            )
        if spell.words:
            book = Node("em", (self._line(spell.book),))
            source = (book, f", page {spell.page}") if spell.book else ("A book from the shelf",)
            if self._mechanics or not spell.kept:  # or else the incantation is enough
                facts.append(Fact("Words", self._words(spell)))
            facts.append(Fact("From", source))
        if parts := _glyph_description(spell):
            facts.append(Fact("Glyph", (self._line("; ".join(parts)),)))
        if spell.scars and self._mechanics:
            facts.append(Fact("Scars", (cards.signs(spell.scars),)))
        return tuple(facts)

    def _words(self, spell: Spell) -> Nodes:
        """All the words that were drawn, with those that were not kept struck through."""
        unmatched = [folded_word(word) for word in spell.kept or spell.words]
        nodes: list[Node | str] = []
        for word in spell.words:
            kept = folded_word(word) in unmatched
            nodes += [" ", self._line(word) if kept else Node("strike", (self._line(word),))]
            if kept:
                unmatched.remove(folded_word(word))
        return tuple(nodes[1:])


def _printed_card(card: cards.Card) -> PrintedCard:
    suit = cards.suit(card)
    return PrintedCard(card.removesuffix(suit), cards.SUIT_SIGNS[suit], suit in cards.RED)


def _glyph_description(spell: Spell) -> list[str]:
    """A glyph in words, which is also where an ornament of the player's own is described."""
    parts = []
    if spell.cards:
        first = spell.cards[0]
        parts.append(f"{SIGILS[cards.rank(first) - 1].name}, with {FINIALS[cards.suit(first)][0]}")
    if len(spell.cards) > 1:
        parts.append(f"joined by the {JOINS[cards.rank(spell.cards[1]) - 1].noun}")
    parts += [o.description or ORNAMENTS.get(o.kind, o.kind).lower() for o in spell.ornaments]
    if spell.centre in EMBLEMS:
        parts.append(f"{EMBLEMS[spell.centre].lower()} at the centre")
    return parts
