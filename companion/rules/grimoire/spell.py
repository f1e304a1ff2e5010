"""A spell: a face card, the number cards added to it, its words and its glyph."""

from dataclasses import dataclass
from typing import Literal

from companion.rules.engine.cards import Card, rank

# [House] What a third or later card may add to a glyph. `OWN` is one that the player describes.
ORNAMENTS = {
    "ring": "A binding ring",
    "rays": "Rays",
    "stars": "Stars",
    "thorns": "Thorns",
    "moons": "Moons",
    "waves": "Waves",
    "beads": "A string of beads",
    "leaves": "Leaves",
}
OWN = "own"
OWN_MARK = "a mark of my own"  # its description, when the player gives none

# [House] What the centre of a finished glyph may hold, if it is not left free for the pen.
EMBLEMS = {
    "eye": "An eye",
    "flame": "A flame",
    "key": "A key",
    "tree": "A tree",
    "hourglass": "An hourglass",
    "spiral": "A spiral",
}
FREE = "free"
PICTURE = "picture"

# [House] In a located game a finished spell has one of these natures.
NATURES = {
    "reveals": "shows, finds or tells",
    "hides": "conceals or deceives",
    "moves": "carries, opens or sends",
    "mends": "heals, feeds or restores",
    "binds": "holds, compels or persuades",
    "wards": "shields or keeps off",
    "harms": "breaks, burns or frightens",
    "changes": "makes one thing another",
}


@dataclass(frozen=True)
class Ornament:
    card: Card
    kind: str  # a key of ORNAMENTS, or OWN
    description: str = ""


@dataclass(frozen=True)
class Spell:
    face: Card
    number: int = 1  # its place among the spells opened in a game; a failed face can come again
    cards: tuple[Card, ...] = ()
    words: tuple[str, ...] = ()
    book: str = ""  # the title of the book that gave the words; empty for one on the shelf
    page: int = 0
    ornaments: tuple[Ornament, ...] = ()  # of cards now in the spell; the first two show none
    scars: tuple[Card, ...] = ()  # the cards that it has lost
    kept: tuple[str, ...] = ()  # the words as the player arranged them, without the dropped ones
    lens: str = ""
    name: str = ""
    centre: str = FREE  # FREE, a key of EMBLEMS, or PICTURE
    picture: str = ""  # a path inside the journals folder
    fate: Literal["open", "complete", "failed"] = "open"
    drawing: str = ""  # the player's own, as a path like `picture`
    # In a located game
    nature: str = ""  # a key of NATURES
    limited: bool = False  # the player has written what it cannot do
    serves_goal: bool = False  # what they wrote that it does is plainly about the goal
    moved: int = 0  # points by which the last working moved a card's worth
    given_up: bool = False  # as a price in the last working

    @property
    def target(self) -> int:
        return rank(self.face)

    @property
    def total(self) -> int:
        return sum(map(rank, self.cards)) + self.moved

    @property
    def needs(self) -> int:
        return self.target - self.total

    def shortfall(self, card: Card) -> int:
        """How poorly a card fits: 0 if it completes the spell, and most if it would fail it."""
        left = self.needs - rank(card)
        return left if left >= 0 else 100

    def finishers(self, pile: tuple[Card, ...]) -> tuple[Card, ...]:
        """The cards of a pile that would bring it to its exact total."""
        needs = self.needs
        return tuple(card for card in pile if rank(card) == needs)


def folded_word(word: str) -> str:
    """A word of power, as it is matched with those that were kept."""
    return word.casefold().replace("’", "'")
