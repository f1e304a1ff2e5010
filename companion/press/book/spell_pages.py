"""What the book shows of a spell: its glyph, its cards, its words and their source."""

from collections.abc import Callable
from dataclasses import replace

from companion.glyph import svg
from companion.glyph.joins import JOINS
from companion.glyph.sigils import FINIALS, SIGILS
from companion.press.book.book_model import Fact, Plate, PrintedCard, PrintedEntry, Section
from companion.press.book.privacy_filter import PrivacyFilter
from companion.press.prose.prose_tree import Node, Nodes
from companion.rules.engine import cards
from companion.rules.grimoire.spell import EMBLEMS, ORNAMENTS, PICTURE, Spell, folded_word


def spell_id(spell: Spell) -> str:
    return f"spell-{spell.number}"


class SpellPages:
    def __init__(self, privacy: PrivacyFilter, *, bare: bool) -> None:
        """`bare` leaves out the game's words."""
        self._privacy, self._bare = privacy, bare
        self._line: Callable[[str], str] = privacy.line

    def name(self, spell: Spell) -> str:
        return self._line(spell.name) or f"The {cards.name(spell.face)}"

    def section(self, spell: Spell, passages: tuple[PrintedEntry, ...]) -> Section:
        id, name, glyph = spell_id(spell), self.name(spell), self.glyph(spell)
        if self._bare:
            return Section("spell", id, name, "", passages, (), Plate(glyph, (), ""))
        if spell.fate == "complete":
            subtitle = f"{cards.name(spell.face)}, through the lens of {self._line(spell.lens)}"
        else:
            verb = "Broken at" if spell.fate == "failed" else "Standing at"
            subtitle = f"{verb} {spell.total} of {spell.target}"
        held = tuple(map(_printed_card, (spell.face, *spell.cards)))
        plate = Plate(glyph, held, self._line(" ".join(spell.kept)))
        return Section("spell", id, name, subtitle, passages, self._facts(spell), plate)

    def glyph(self, spell: Spell, *, small: bool = False) -> str:
        if small:
            spell = replace(spell, name="", picture="")
        if small or self._bare:
            spell = replace(spell, words=(), kept=())
        wanted = spell.centre == PICTURE and spell.picture
        picture = self._privacy.picture(spell.picture, None) if wanted else None
        own = self._privacy.drawing(spell.drawing)
        # The picture's metadata was removed when it was read.
        drawn = svg.draw(
            spell, picture, paper=self._privacy.glyph_backgrounds, drawing=own, strip_metadata=False
        )
        return self._privacy.keep("glyph", drawn.encode(), "svg")

    def _facts(self, spell: Spell) -> tuple[Fact, ...]:
        facts = []
        if spell.words:
            book = Node("em", (self._line(spell.book),))
            source = (book, f", page {spell.page}") if spell.book else ("A book from the shelf",)
            facts += [Fact("Words", self._words(spell)), Fact("From", source)]
        if parts := _parts(spell):
            facts.append(Fact("Glyph", (self._line("; ".join(parts)),)))
        if spell.scars:
            facts.append(Fact("Scars", (cards.signs(spell.scars),)))
        return tuple(facts)

    def _words(self, spell: Spell) -> Nodes:
        left = [folded_word(word) for word in spell.kept or spell.words]
        nodes: list[Node | str] = []
        for word in spell.words:
            kept = folded_word(word) in left
            nodes += [" ", self._line(word) if kept else Node("strike", (self._line(word),))]
            if kept:
                left.remove(folded_word(word))
        return tuple(nodes[1:])


def _printed_card(card: cards.Card) -> PrintedCard:
    suit = cards.suit(card)
    return PrintedCard(card.removesuffix(suit), cards.SUIT_SIGNS[suit], suit in cards.RED)


def _parts(spell: Spell) -> list[str]:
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
